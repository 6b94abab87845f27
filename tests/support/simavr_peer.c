/* Runs an ATmega128 image on libsimavr until it turns interrupts off and sleeps.
   Usage: peer IMAGE [trace]. Writes binary records to standard output: with `trace` one after
   each instruction, then the last one, then all of the data space. */
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <unistd.h>

enum { DATA_SIZE = 0x1100, MOST_CYCLES = 2000000000 };

static void write_record(const avr_t *avr, FILE *out) {
    uint8_t status = 0;
    for (int bit = 0; bit < 8; bit++) status |= !!avr->sreg[bit] << bit;
    fwrite(&avr->cycle, sizeof avr->cycle, 1, out);
    fwrite(avr->data, 32, 1, out);
    fwrite(avr->data + R_SPL, 2, 1, out);
    fputc(status, out);
}

static void skip_waiting(avr_t *avr, avr_cycle_count_t cycles) { (void)avr, (void)cycles; }

int main(int argc, char **argv) {
    FILE *out = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO); /* the library prints as it loads */
    static elf_firmware_t firmware;
    avr_t *avr = avr_make_mcu_by_name("atmega128");
    if (argc < 2 || elf_read_firmware(argv[1], &firmware)) return 1;
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr->frequency = 7372800;
    avr->sleep = skip_waiting;
    int state = cpu_Running;
    while ((state == cpu_Running || state == cpu_Sleeping) && avr->cycle < MOST_CYCLES) {
        state = avr_run(avr);
        if (argc > 2) write_record(avr, out);
    }
    write_record(avr, out);
    fwrite(avr->data, DATA_SIZE, 1, out);
    return fclose(out) || state != cpu_Done;
}
