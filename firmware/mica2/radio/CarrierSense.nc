interface CarrierSense {
    /* Tracks the noise floor while the radio is on. */
    command void start();
    command void stop();
    /* Asked around each sample of the floor: true if the radio hears no frame and sends none. */
    async event bool isIdle();
    async command void assess();
    async event void assessed(bool clear);
}
