/* The pins that the benchmark drives. */
module HplMsp430GeneralIOC {
    provides interface GeneralIO as Port26;
}
implementation {
    async command void Port26.set() { P2OUT |= BIT6; }
    async command void Port26.clr() { P2OUT &= ~BIT6; }
    async command void Port26.toggle() { P2OUT ^= BIT6; }
    async command bool Port26.get() { return (P2IN & BIT6) != 0; }
    async command void Port26.makeInput() { P2DIR &= ~BIT6; }
    async command void Port26.makeOutput() { P2DIR |= BIT6; }
    async command bool Port26.isInput() { return (P2DIR & BIT6) == 0; }
    async command bool Port26.isOutput() { return (P2DIR & BIT6) != 0; }
}
