/* INT0, on PD0. Unlike INT4 to INT7 it sees an edge with the I/O clock stopped. */
module HplAtm128InterruptC {
    provides interface HplAtm128Interrupt as Int0;
}
implementation {
    async command void Int0.enable() { SET_BIT(EIMSK, INT0); }
    async command void Int0.disable() { CLEAR_BIT(EIMSK, INT0); }
    async command void Int0.clear() { EIFR = 1 << INTF0; }

    async command void Int0.edge(bool rising) {
        atomic EICRA = (EICRA & ~(1 << ISC00)) | 1 << ISC01 | (rising ? 1 << ISC00 : 0);
    }

    INTERRUPT(INT0_vect) { signal Int0.fired(); }
}
