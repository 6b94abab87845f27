#include "mb_mcu.h"

#include "mb_spi.h"

enum { FLASH_SELECT = BIT4, FLASH_HOLD = BIT7, FLASH_DEEP_POWER_DOWN = 0xB9 };
enum { RADIO_SELECT = BIT2, LEDS = BIT4 | BIT5 | BIT6 };
enum { LAST_DCO_SETTING = 0xE0 }; /* the top tap has no faster one to mix with */

/* Outputs are set where a part must be kept off. The expansion header stays an input. */
void mb_pins_init(void) {
    P1OUT = 0;
    P1DIR = BIT6 | BIT7; /* the SHT11's clock and supply */
    P2OUT = 0;
    P3OUT = BIT6; /* the UART's line rests high */
    P3DIR = BIT1 | BIT3 | BIT6;
    P4OUT = RADIO_SELECT | FLASH_SELECT | FLASH_HOLD;
    P4DIR = RADIO_SELECT | FLASH_SELECT | FLASH_HOLD | BIT5 | BIT6;
    P5OUT = LEDS;
    P5DIR = 0xFF;
    P6SEL = BIT4 | BIT5; /* the photodiodes */
}

void mb_flash_power_down(void) {
    P4OUT &= ~FLASH_SELECT;
    mb_spi_exchange(FLASH_DEEP_POWER_DOWN);
    P4OUT |= FLASH_SELECT;
}

static uint16_t capture_after(uint16_t ticks) {
    do {
        TBCCTL6 &= ~CCIFG;
        while (!(TBCCTL6 & CCIFG)) {
        }
    } while (--ticks);
    return TBCCR6;
}

/* Timer B counts the DCO, and its sixth channel captures each crystal tick. */
static int16_t dco_excess(uint16_t target) {
    TBCTL = TBSSEL_2 | MC_2 | TBCLR;
    TBCCTL6 = CM_1 | CCIS_1 | CAP;
    uint16_t start = capture_after(1);
    uint16_t cycles = capture_after(16) - start;
    TBCCTL6 = 0;
    TBCTL = TBCLR;
    return cycles - target;
}

/* The top range spans both systems' frequencies on every chip (SLAS368, DCO table). */
void mb_dco_calibrate(uint16_t target) {
    uint8_t setting = 0;
    DCOCTL = 0;
    BCSCTL1 = XT2OFF | RSEL2 | RSEL1 | RSEL0;
    BCSCTL2 = 0;
    for (uint8_t bit = 0x80; bit; bit >>= 1) {
        if ((setting | bit) > LAST_DCO_SETTING) continue;
        DCOCTL = setting | bit;
        if (dco_excess(target) <= 0) setting |= bit;
    }
    DCOCTL = setting;
    mb_dco_trim(target);
}

/* A step is about 1/300 of the frequency: take one if that comes nearer. */
void mb_dco_trim(uint16_t target) {
    int16_t excess = dco_excess(target), half_step = target >> 9;
    if (excess > (int16_t)(target >> 5)) return; /* a missed tick adds a sixteenth */
    if (excess > half_step && DCOCTL > 0) DCOCTL--;
    if (excess < -half_step && DCOCTL < LAST_DCO_SETTING) DCOCTL++;
}
