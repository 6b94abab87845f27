/* TEP 117 */
interface GpioInterrupt {
    async command error_t enableRisingEdge();
    async command error_t enableFallingEdge();
    async command error_t disable();
    async event void fired();
}
