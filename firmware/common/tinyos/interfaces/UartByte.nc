/* TEP 117, the sending half. Blocks until the UART has taken the byte. */
interface UartByte {
    async command error_t send(uint8_t byte);
}
