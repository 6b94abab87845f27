/* One 10-bit conversion against the supply. Clients take turns. */
interface AdcSample {
    async command void request(uint8_t channel);
    /* Signalled last in the interrupt handler, so a client may turn interrupts on. */
    async event void ready(uint16_t value);
}
