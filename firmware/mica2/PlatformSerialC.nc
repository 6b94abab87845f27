/* UART0 at 57600 baud, 8N1. */
module PlatformSerialC {
    provides interface StdControl;
    provides interface UartStream;
    provides interface UartByte;
}
implementation {
    enum { BAUD_DIVISOR = CPU_HZ / 16 / 57600 - 1 };

    norace bool hasSent;

    command error_t StdControl.start() {
        UBRR0L = BAUD_DIVISOR;
        UCSR0C = 1 << UCSZ01 | 1 << UCSZ00;
        /* The line rests high while the UART is off. */
        SET_BIT(PORTE, PE1);
        SET_BIT(DDRE, PE1);
        UCSR0B = 1 << RXEN0 | 1 << TXEN0;
        return SUCCESS;
    }

    command error_t StdControl.stop() {
        while (hasSent && !READ_BIT(UCSR0A, TXC0)) continue;
        hasSent = FALSE;
        UCSR0B = 0;
        return SUCCESS;
    }

    async command error_t UartByte.send(uint8_t byte) {
        if (!READ_BIT(UCSR0B, TXEN0)) return FAIL;
        while (!READ_BIT(UCSR0A, UDRE0)) continue;
        atomic {
            UDR0 = byte;
            UCSR0A = 1 << TXC0;
        }
        hasSent = TRUE;
        return SUCCESS;
    }

    async command error_t UartStream.enableReceiveInterrupt() {
        SET_BIT(UCSR0B, RXCIE0);
        return SUCCESS;
    }

    async command error_t UartStream.disableReceiveInterrupt() {
        CLEAR_BIT(UCSR0B, RXCIE0);
        return SUCCESS;
    }

    INTERRUPT(USART0_RX_vect) { signal UartStream.receivedByte(UDR0); }

    default async event void UartStream.receivedByte(uint8_t byte) {}
}
