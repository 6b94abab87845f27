/* A one-shot wait of up to 2 s, in ticks of the crystal. */
interface RadioDelay {
    command void start(uint16_t ticks);
    command void stop();
    event void ended();
}
