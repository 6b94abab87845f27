/* Sleeps as deeply as the running peripherals allow (TEP 112). */
module McuSleepC {
    provides interface McuSleep;
}
implementation {
    enum {
        IDLE = 0,
        ADC_NOISE_REDUCTION = 1 << SM0,
        POWER_SAVE = 1 << SM1 | 1 << SM0,
        EXTENDED_STANDBY = 1 << SM2 | POWER_SAVE,
        MODE_BITS = EXTENDED_STANDBY
    };
    enum { NEAR_MS = 12 }; /* as in TinyOS 2.1.2 */
    enum { TIMER0_BUSY = 1 << TCN0UB | 1 << OCR0UB | 1 << TCR0UB };

    bool needsIoClock() {
        return READ_BIT(SPCR, SPIE) || UCSR0B & (1 << RXEN0 | 1 << TXEN0) ||
               UCSR1B & (1 << RXEN1 | 1 << TXEN1);
    }

    /* Timer 0 wakes the chip again only if one crystal cycle has passed since it last did, and
     * a write to it takes that long (datasheet, "Asynchronous Operation of the Timer/Counter"). */
    void awaitTimer0() {
        if (!(ASSR & TIMER0_BUSY)) TCCR0 = TCCR0;
        while (ASSR & TIMER0_BUSY) continue;
    }

    uint8_t deepestMode() {
        if (needsIoClock()) return IDLE;
        awaitTimer0();
        if (READ_BIT(ADCSRA, ADEN)) return ADC_NOISE_REDUCTION;
        /* The main crystal is kept running when an alarm is about to need it. */
        return READ_BIT(TIMSK, OCIE0) && (uint8_t)(OCR0 - TCNT0) < NEAR_MS
                   ? EXTENDED_STANDBY
                   : POWER_SAVE;
    }

    async command void McuSleep.sleep() {
        uint8_t mode = deepestMode();
        MCUCR = (MCUCR & ~MODE_BITS) | mode | 1 << SE;
        /* The instruction after sei always runs, so no interrupt can slip in before the sleep. */
        __asm__ volatile("sei\n\tsleep\n\tcli" ::: "memory");
        /* After a deep sleep TCNT0 reads as before it, until the next crystal cycle. */
        if (mode != IDLE) awaitTimer0();
    }
}
