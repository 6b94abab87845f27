module ForgerP {
    uses interface Boot;
    uses interface StdControl as UartControl;
    uses interface UartStream;
    uses interface ByteRadio;
}
implementation {
    uint8_t bytes[256], filled, sent;

    event void Boot.booted() {
        call ByteRadio.turnOn();
        call UartControl.start();
        call UartStream.enableReceiveInterrupt();
    }

    async event void UartStream.receivedByte(uint8_t byte) {
        bytes[filled++] = byte;
        if (filled <= bytes[0]) return;
        call ByteRadio.transmit();
        sent = 1;
    }

    async event void ByteRadio.byteEnded(uint8_t received) {
        if (!sent) return;
        call ByteRadio.put(bytes[sent]);
        if (sent++ < filled + 2) return;
        call ByteRadio.listen();
        sent = filled = 0;
    }

    async event void UartStream.sendDone(uint8_t *buffer, uint16_t length, error_t error) {}
    async event void UartStream.receiveDone(uint8_t *buffer, uint16_t length, error_t error) {}
}
