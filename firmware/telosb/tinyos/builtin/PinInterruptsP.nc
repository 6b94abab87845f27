/* A pin is a mask: port 1 in the low byte, port 2 in the high byte. */
module PinInterruptsP {
    provides interface GpioInterrupt as Pin[uint16_t pin];
}
implementation {
    /* Changing the edge can set the flag (SLAU049, 9.2.5). */
    error_t enable(uint16_t pin, uint16_t falling) {
        uint8_t low = pin, high = pin >> 8;
        atomic {
            P1IES = (P1IES & ~low) | (uint8_t)falling;
            P2IES = (P2IES & ~high) | falling >> 8;
            P1IFG &= ~low;
            P2IFG &= ~high;
            P1IE |= low;
            P2IE |= high;
        }
        return SUCCESS;
    }

    async command error_t Pin.enableRisingEdge[uint16_t pin]() { return enable(pin, 0); }
    async command error_t Pin.enableFallingEdge[uint16_t pin]() { return enable(pin, pin); }

    async command error_t Pin.disable[uint16_t pin]() {
        P1IE &= ~(uint8_t)pin;
        P2IE &= ~(pin >> 8);
        return SUCCESS;
    }

    uint8_t lowestBit(uint8_t bits) { return bits & -bits; }

    INTERRUPT(mb_port1_interrupt) {
        uint8_t bit = lowestBit(P1IFG & P1IE);
        P1IFG &= ~bit;
        signal Pin.fired[bit]();
        return TRUE;
    }

    INTERRUPT(mb_port2_interrupt) {
        uint8_t bit = lowestBit(P2IFG & P2IE);
        P2IFG &= ~bit;
        signal Pin.fired[(uint16_t)bit << 8]();
        return TRUE;
    }

    default async event void Pin.fired[uint16_t pin]() {}
}
