/* As Msp430GpioC, for a pin's interrupt. */
generic configuration Msp430InterruptC() {
    provides interface GpioInterrupt as Interrupt;
    uses interface GpioInterrupt as HplInterrupt;
}
implementation {
    Interrupt = HplInterrupt;
}
