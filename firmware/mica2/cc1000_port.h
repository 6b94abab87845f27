/* The CC1000's three-wire register port (datasheet SWRS048). All three lines rest high. */
#ifndef CC1000_PORT_H
#define CC1000_PORT_H

#include "hardware.h"

enum { CC1000_PALE = PD4, CC1000_PCLK = PD6, CC1000_PDATA = PD7 };

enum {
    CC1000_MAIN = 0x00,
    CC1000_FREQ_A = 0x01,
    CC1000_CURRENT = 0x09,
    CC1000_PA_POW = 0x0B,
    CC1000_CAL = 0x0E,
    CC1000_MODEM1 = 0x10,
    CC1000_MODEM0 = 0x11,
    CC1000_MATCH = 0x12,
    CC1000_FSCTRL = 0x13,
    CC1000_TEST4 = 0x42
};

/* Values of MAIN. */
enum {
    CC1000_RESET = 0x3A,
    CC1000_OFF = 0x3F,
    CC1000_CRYSTAL_ON = 0x3B,
    CC1000_BIAS_ON = 0x39,
    CC1000_RECEIVE = 0x11,
    CC1000_TRANSMIT = 0xE1
};

static inline void cc1000_shift_out(uint8_t byte) {
    uint8_t left;
    for (left = 8; left; left--, byte <<= 1) {
        if (byte & 0x80)
            SET_BIT(PORTD, CC1000_PDATA);
        else
            CLEAR_BIT(PORTD, CC1000_PDATA);
        CLEAR_BIT(PORTD, CC1000_PCLK);
        SET_BIT(PORTD, CC1000_PCLK);
    }
}

static inline void cc1000_write(uint8_t address, uint8_t value) {
    CLEAR_BIT(PORTD, CC1000_PALE);
    cc1000_shift_out(address << 1 | 1);
    SET_BIT(PORTD, CC1000_PALE);
    cc1000_shift_out(value);
    SET_BIT(PORTD, CC1000_PDATA);
}

static inline uint8_t cc1000_read(uint8_t address) {
    uint8_t left, value = 0;
    CLEAR_BIT(PORTD, CC1000_PALE);
    cc1000_shift_out(address << 1);
    CLEAR_BIT(DDRD, CC1000_PDATA);
    SET_BIT(PORTD, CC1000_PALE);
    for (left = 8; left; left--) {
        CLEAR_BIT(PORTD, CC1000_PCLK);
        value = value << 1 | READ_BIT(PIND, CC1000_PDATA);
        SET_BIT(PORTD, CC1000_PCLK);
    }
    SET_BIT(PORTD, CC1000_PDATA);
    SET_BIT(DDRD, CC1000_PDATA);
    return value;
}

#endif
