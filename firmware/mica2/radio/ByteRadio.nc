/* The CC1000 as a stream of bytes, one every 417 us in either direction. */
interface ByteRadio {
    /* Blocks for 2 ms, or 40 ms the first time, and then listens. */
    command void turnOn();
    command void turnOff();
    /* For interrupt handlers. Blocks for 250 us, with interrupts on, and starts on a preamble. */
    async command void transmit();
    async command void listen();
    /* Sets the byte that follows the one which has just started. */
    async command void put(uint8_t byte);
    async event void byteEnded(uint8_t received);
}
