/* An external interrupt line. */
interface HplAtm128Interrupt {
    async command void enable();
    async command void disable();
    async command void clear();
    async command void edge(bool rising);
    async event void fired();
}
