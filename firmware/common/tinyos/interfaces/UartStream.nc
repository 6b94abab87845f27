/* TEP 117. The builtin UARTs take input byte by byte: of the commands, they have these two. */
interface UartStream {
    async command error_t enableReceiveInterrupt();
    async command error_t disableReceiveInterrupt();
    async event void receivedByte(uint8_t byte);
    async event void sendDone(uint8_t *buffer, uint16_t length, error_t error);
    async event void receiveDone(uint8_t *buffer, uint16_t length, error_t error);
}
