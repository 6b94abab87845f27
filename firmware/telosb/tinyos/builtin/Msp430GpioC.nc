/* The builtin pins need no adapter. This keeps an application's wiring as it is on TinyOS. */
generic configuration Msp430GpioC() {
    provides interface GeneralIO;
    uses interface GeneralIO as HplGeneralIO;
}
implementation {
    GeneralIO = HplGeneralIO;
}
