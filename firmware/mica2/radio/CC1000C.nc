#include "cc1000_port.h"

/* The radio at 915 MHz and 19.2 kbit/s, Manchester coded. It clocks the SPI port as master. */
module CC1000C {
    provides interface ByteRadio;
    provides interface CC1000Control;
}
implementation {
    enum { RECEIVE_CURRENT = 0x8C, TRANSMIT_CURRENT = 0xF3, PREAMBLE = 0xAA };
    enum { CALIBRATION_START = 0xA6, CALIBRATION_REST = 0x26, CALIBRATION_COMPLETE = 0x08 };
    enum { CRYSTAL_US = 2000, BIAS_US = 200, SYNTHESISER_US = 250, DATA_OUT = PB3 };

    bool calibrated;
    norace uint8_t power = 0x80;
    norace uint8_t nextByte;

    void busyWait(uint16_t microseconds) {
        uint16_t loops = microseconds * 2 - microseconds / 8; /* 4 cycles each */
        __asm__ volatile("1: sbiw %0, 1\n\tbrne 1b" : "+w"(loops));
    }

    void calibrate(uint8_t mode, uint8_t current) {
        cc1000_write(CC1000_MAIN, mode);
        cc1000_write(CC1000_CURRENT, current);
        cc1000_write(CC1000_CAL, CALIBRATION_START);
        while (!(cc1000_read(CC1000_CAL) & CALIBRATION_COMPLETE)) busyWait(100);
        cc1000_write(CC1000_CAL, CALIBRATION_REST);
    }

    void configure() {
        /* FREQ_A, FREQ_B, FSEP, CURRENT, FRONT_END with the RSSI output, PA_POW, PLL */
        const uint8_t values[] = {0x7C, 0x00, 0x00, 0x7B, 0xF9, 0xAE,
                                  0x02, 0x38, RECEIVE_CURRENT, 0x32, 0x00, 0x40};
        uint8_t i;
        for (i = 0; i < sizeof values; i++) cc1000_write(CC1000_FREQ_A + i, values[i]);
        cc1000_write(CC1000_MODEM1, 0x6F);
        cc1000_write(CC1000_MODEM0, 0x55);
        cc1000_write(CC1000_MATCH, 0x10);
        cc1000_write(CC1000_FSCTRL, 0x01);
        cc1000_write(CC1000_TEST4, 0x3F);
        calibrate(CC1000_RECEIVE, RECEIVE_CURRENT);
        calibrate(CC1000_TRANSMIT, TRANSMIT_CURRENT);
        calibrated = TRUE;
    }

    command void ByteRadio.turnOn() {
        cc1000_write(CC1000_MAIN, CC1000_CRYSTAL_ON);
        busyWait(CRYSTAL_US);
        cc1000_write(CC1000_MAIN, CC1000_BIAS_ON);
        busyWait(BIAS_US);
        if (!calibrated) configure();
        call ByteRadio.listen();
        busyWait(SYNTHESISER_US);
        SPCR = 1 << SPIE | 1 << SPE;
    }

    command void ByteRadio.turnOff() {
        SPCR = 0;
        CLEAR_BIT(DDRB, DATA_OUT);
        cc1000_write(CC1000_PA_POW, 0);
        cc1000_write(CC1000_MAIN, CC1000_OFF);
    }

    async command void ByteRadio.transmit() {
        nextByte = PREAMBLE;
        __nesc_enable_interrupt();
        cc1000_write(CC1000_MAIN, CC1000_TRANSMIT);
        cc1000_write(CC1000_CURRENT, TRANSMIT_CURRENT);
        SET_BIT(DDRB, DATA_OUT);
        busyWait(SYNTHESISER_US);
        cc1000_write(CC1000_PA_POW, power);
        __nesc_disable_interrupt();
    }

    async command void ByteRadio.listen() {
        cc1000_write(CC1000_PA_POW, 0);
        CLEAR_BIT(DDRB, DATA_OUT);
        cc1000_write(CC1000_MAIN, CC1000_RECEIVE);
        cc1000_write(CC1000_CURRENT, RECEIVE_CURRENT);
        nextByte = PREAMBLE;
    }

    async command void ByteRadio.put(uint8_t byte) { nextByte = byte; }

    /* SPDR must be written within one bit time, 384 cycles, so its byte is ready beforehand. The
     * local oscillator is above the channel, which inverts what is received. */
    INTERRUPT(SPI_STC_vect) {
        uint8_t received = SPDR;
        SPDR = nextByte;
        signal ByteRadio.byteEnded(~received);
    }

    command void CC1000Control.setRFPower(uint8_t setting) { power = setting; }
    command uint8_t CC1000Control.getRFPower() { return power; }
}
