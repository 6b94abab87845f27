/* The AVR's part of caller.c. */
#include <avr/interrupt.h>
#include <avr/io.h>

enum { KEPT = 18, PLACE_STEP = 15 };

uint8_t kept[KEPT + 1]; /* r2 to r17 and Y after a call, then r1 */

ISR(TIMER2_COMP_vect) { scribble_on_stack(TCNT2); }

#define EACH_KEPT(text) ".irp n,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,28,29\n" text "\n.endr\n"

/* With 0x80 + n in each register n that must be kept. */
__asm__(
    ".text\ncall_marked:\n"                                             //
    EACH_KEPT("push \\n\n ldi r18, 0x80 + \\n\n mov \\n, r18")          //
    "movw r30, r20\n icall\n ldi r30, lo8(kept)\n ldi r31, hi8(kept)\n" //
    EACH_KEPT(
        "st Z+, \\n") "st Z, r1\n clr r1\n"                                                     //
                      ".irp n,29,28,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2\n pop \\n\n.endr\n" //
                      "ret\n");

static void check_registers(void) {
    for (uint8_t i = 0; i < KEPT; i++) changed_registers |= kept[i] != 0x80 + i + (i < 16 ? 2 : 12);
    changed_registers |= kept[KEPT] != 0;
}

static void start_interrupts(uint8_t period) {
    TCCR2 = 1 << WGM21 | 1 << CS20;
    TIMSK = 1 << OCIE2;
    OCR2 = period;
    sei();
}

static void stop_interrupts(void) { cli(); }

static void halt(void) { __asm__("break"); }
