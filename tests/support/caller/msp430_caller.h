/* The MSP430's part of caller.c. */
#include <msp430f1611.h>

enum { KEPT = 7, PLACE_STEP = 30 };

uint16_t kept[KEPT]; /* r4 to r10 after a call */

__attribute__((interrupt(0), section(".text"))) void on_timer_a0(void) { scribble_on_stack(TAR); }

#define EACH_KEPT(text) ".irp n,4,5,6,7,8,9,10\n" text "\n.endr\n"

/* With 0x8080 + n in each register n that must be kept. */
__asm__(".text\ncall_marked:\n"                        //
        EACH_KEPT("push r\\n\n mov #0x8080+\\n, r\\n") //
        "call r14\n"                                   //
        EACH_KEPT("mov r\\n, &kept+2*\\n-8")           //
        ".irp n,10,9,8,7,6,5,4\n pop r\\n\n.endr\nret\n");

static void check_registers(void) {
    for (uint8_t i = 0; i < KEPT; i++) changed_registers |= kept[i] != 0x8084 + i;
}

static void start_interrupts(uint8_t period) {
    TACTL = TASSEL_2 | MC_1 | TACLR;
    TACCR0 = period;
    TACCTL0 = CCIE;
    __asm__ volatile("eint");
}

static void stop_interrupts(void) { __asm__ volatile("dint\n nop"); }

static void halt(void) {} /* start.S does, after main */
