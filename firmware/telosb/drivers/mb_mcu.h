/* The MSP430F1611's status register, clocks and pins on the TelosB. */
#ifndef MB_MCU_H
#define MB_MCU_H

#include <msp430f1611.h>
#include <stdbool.h>
#include <stdint.h>

/* TI's names for the status flags are too short to keep. */
#undef C
#undef N
#undef V
#undef Z

#define MB_CRYSTAL_HZ 32768UL

static inline uint16_t mb_interrupts_off(void) {
    uint16_t status;
    __asm__ volatile("mov r2, %0\n dint\n nop" : "=r"(status) : : "memory");
    return status & GIE;
}

static inline void mb_interrupts_restore(uint16_t saved) {
    __asm__ volatile("bis %0, r2" : : "r"(saved) : "memory");
}

/* Call with interrupts off. They are on during the sleep, and off again afterwards. */
static inline void mb_sleep(uint16_t mode_bits) {
    __asm__ volatile("bis %0, r2\n nop\n dint\n nop" : : "r"(mode_bits | GIE) : "memory");
}

/* A timer on the crystal can change while the CPU reads it (SLAU049, 11.2.1). */
static inline uint16_t mb_read_timer(const volatile unsigned *counter) {
    uint16_t first, second = *counter;
    do {
        first = second;
        second = *counter;
    } while (first != second);
    return second;
}

void mb_pins_init(void);
/* Leaves the M25P80 in deep power-down. The SPI must be started. */
void mb_flash_power_down(void);

/* Both use Timer B and leave it stopped. Calibrate with interrupts off. */
void mb_dco_calibrate(uint16_t cycles_per_16_ticks);
void mb_dco_trim(uint16_t cycles_per_16_ticks);
#define MB_DCO_TARGET(hz) ((uint16_t)(((hz) + MB_CRYSTAL_HZ / 32) / (MB_CRYSTAL_HZ / 16)))

#endif
