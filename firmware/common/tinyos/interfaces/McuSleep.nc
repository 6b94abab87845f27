/* TEP 112. Called with interrupts off; returns with them off, after an interrupt has run. */
interface McuSleep {
    async command void sleep();
}
