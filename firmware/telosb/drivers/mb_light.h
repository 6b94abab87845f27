/* The ADC12 and the photodiodes: visible light on A4, all light on A5. */
#ifndef MB_LIGHT_H
#define MB_LIGHT_H

#include "mb_mcu.h"

/* The 1.5 V reference. It takes 17 ms to settle. */
static inline void mb_light_reference(bool on) { ADC12CTL0 = on ? REFON : 0; }

/* One conversion of visible light on the crystal's clock, which ends in mb_adc_interrupt. */
static inline void mb_light_start(void) {
    ADC12CTL0 = REFON | ADC12ON;
    ADC12CTL1 = SHP | ADC12SSEL_1;
    ADC12MCTL0 = SREF_1 | INCH_4;
    ADC12IE = BIT0;
    ADC12CTL0 |= ENC | ADC12SC;
}

static inline uint16_t mb_light_finish(void) {
    ADC12IE = 0;
    ADC12CTL0 &= ~ENC;
    ADC12CTL0 = REFON;
    return ADC12MEM0;
}

/* Converts both diodes for ever against the 2.5 V reference, with no interrupt. */
static inline void mb_light_start_repeating(void) {
    ADC12CTL0 = SHT0_6 | MSC | REF2_5V | REFON | ADC12ON;
    ADC12CTL1 = SHP | CONSEQ_3;
    ADC12MCTL0 = SREF_1 | INCH_4;
    ADC12MCTL1 = SREF_1 | INCH_5 | EOS;
    ADC12CTL0 |= ENC | ADC12SC;
}

static inline uint16_t mb_light_latest(void) { return ADC12MEM0; }

#endif
