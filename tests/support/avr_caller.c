/* Calls each of FUNCTIONS with the same input at many addresses, under a storm of interrupts after
 * the first time, and notes what goes wrong. An entry is {function, bytes at its first argument,
 * bytes at its second, or 0 to pass the number 8}. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <stdbool.h>
#include <string.h>

void mb_cipher_init(void), mb_cipher_encrypt(void), mb_cipher_decrypt(void);
void mb_permute(void), ghash_init(void), ghash_multiply(void), ascon_permute(void);

typedef struct {
    void *function;
    uint16_t first_size, second_size;
} callee;

enum { GAP = 16, AREA = 3 * GAP + 512 + 16, KEPT = 18 };

static uint8_t memory[256 + AREA], before[AREA], expected[AREA];
uint8_t kept[KEPT + 1]; /* r2 to r17 and Y after a call, then r1 */
uint8_t changed_registers, strayed, differed, interrupted, finished;

ISR(TIMER2_COMP_vect) {
    volatile uint8_t scribble[8];
    for (uint8_t i = 0; i < sizeof scribble; i++) scribble[i] = TCNT2;
    interrupted = 1;
}

#define EACH_KEPT(text) ".irp n,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,28,29\n" text "\n.endr\n"

/* (first, second, function), with 0x80 + n in each register n that must be kept. */
void call_marked(void *, void *, void *);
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

static void call_at(const callee *each, uint8_t *area) {
    uint16_t second = 2 * GAP + each->first_size;
    memcpy(area, before, AREA);
    call_marked(area + GAP, each->second_size ? area + second : (void *)8, each->function);
    check_registers();
    for (uint16_t i = 0; i < AREA; i++) {
        bool owned = i - GAP < each->first_size || i - second < each->second_size;
        strayed |= !owned && area[i] != before[i];
    }
}

int main(void) {
    static const callee callees[] = {FUNCTIONS};
    for (uint16_t i = 0; i < AREA; i++) before[i] = (uint8_t)(i * 0x9E37 >> 7);
    TCCR2 = 1 << WGM21 | 1 << CS20;
    TIMSK = 1 << OCIE2;
    for (uint8_t i = 0; i < sizeof callees / sizeof *callees; i++) {
        call_at(&callees[i], memory);
        memcpy(expected, memory, AREA);
        for (uint16_t place = 0; place < 256; place += 15) {
            OCR2 = 255 - place / 4;
            sei();
            call_at(&callees[i], memory + place);
            cli();
            differed |= memcmp(expected, memory + place, AREA) != 0;
        }
    }
    finished = 1;
    __asm__("break");
}
