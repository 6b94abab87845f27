generic module PortCPinP(uint8_t bit) {
    provides interface GeneralIO;
}
implementation {
    async command void GeneralIO.set() { SET_BIT(PORTC, bit); }
    async command void GeneralIO.clr() { CLEAR_BIT(PORTC, bit); }
    async command void GeneralIO.toggle() { atomic PORTC ^= 1 << bit; }
    async command bool GeneralIO.get() { return READ_BIT(PINC, bit); }
    async command void GeneralIO.makeInput() { CLEAR_BIT(DDRC, bit); }
    async command bool GeneralIO.isInput() { return !READ_BIT(DDRC, bit); }
    async command void GeneralIO.makeOutput() { SET_BIT(DDRC, bit); }
    async command bool GeneralIO.isOutput() { return READ_BIT(DDRC, bit); }
}
