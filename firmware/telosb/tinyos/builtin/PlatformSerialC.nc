#include "drivers/mb_uart.h"

module PlatformSerialC {
    provides interface StdControl;
    provides interface UartStream;
    provides interface UartByte;
}
implementation {
    command error_t StdControl.start() {
        mb_uart_start(SMCLK_HZ);
        return SUCCESS;
    }

    command error_t StdControl.stop() {
        mb_uart_stop();
        return SUCCESS;
    }

    async command error_t UartByte.send(uint8_t byte) {
        if (!mb_uart_is_started()) return FAIL;
        mb_uart_write(byte);
        return SUCCESS;
    }

    async command error_t UartStream.enableReceiveInterrupt() {
        IE2 |= URXIE1;
        return SUCCESS;
    }

    async command error_t UartStream.disableReceiveInterrupt() {
        IE2 &= ~URXIE1;
        return SUCCESS;
    }

    INTERRUPT(mb_uart_rx_interrupt) {
        signal UartStream.receivedByte(U1RXBUF);
        return TRUE;
    }

    default async event void UartStream.receivedByte(uint8_t byte) {}
}
