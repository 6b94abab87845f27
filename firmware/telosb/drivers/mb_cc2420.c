#include "mb_cc2420.h"

#include "mb_spi.h"

enum { SELECT = BIT2, RESET = BIT6 }; /* on port 4, both active low */
enum { MDMCTRL1 = 0x12, TXCTRL = 0x15, FSCTRL = 0x18, IOCFG0 = 0x1C };
enum { TXFIFO = 0x3E, RXFIFO = 0x3F, READ = 0x40, RAM = 0x80, RAM_READ_ONLY = 0x20 };
enum { CHANNEL = 26, AES_BUFFER = 0x120, BLOCK_SIZE = 16, CRC_GOOD = 0x80 };

static void begin(void) { P4OUT &= ~SELECT; }

static void end(void) {
    mb_spi_drain();
    P4OUT |= SELECT;
}

uint8_t mb_cc2420_strobe(uint8_t strobe) {
    begin();
    uint8_t status = mb_spi_exchange(strobe);
    P4OUT |= SELECT;
    return status;
}

bool mb_cc2420_await(uint8_t bits, uint8_t wanted) {
    for (uint16_t tries = 1000; tries; tries--)
        if ((mb_cc2420_strobe(MB_CC2420_SNOP) & bits) == wanted) return true;
    return false;
}

uint16_t mb_cc2420_register(uint8_t address) {
    begin();
    mb_spi_exchange(READ | address);
    uint16_t value = (uint16_t)mb_spi_exchange(0) << 8;
    value |= mb_spi_exchange(0);
    end();
    return value;
}

void mb_cc2420_set_register(uint8_t address, uint16_t value) {
    begin();
    mb_spi_queue(address);
    mb_spi_queue(value >> 8);
    mb_spi_queue(value);
    end();
}

void mb_cc2420_set_power(uint8_t level) { mb_cc2420_set_register(TXCTRL, 0xA0E0 | (level & 31)); }

void mb_cc2420_regulator(bool on) {
    P4OUT &= ~(MB_CC2420_VREG | RESET);
    if (on) P4OUT |= MB_CC2420_VREG;
}

void mb_cc2420_start(void) {
    P4OUT |= RESET;
    mb_spi_start();
    mb_cc2420_strobe(MB_CC2420_SXOSCON);
    mb_cc2420_set_register(MB_CC2420_MDMCTRL0, MB_CC2420_UNFILTERED);
    mb_cc2420_set_register(MDMCTRL1, 20 << 6); /* the correlation threshold that TI prescribes */
    mb_cc2420_set_register(IOCFG0, 127);       /* FIFOP rises only for a whole frame */
    mb_cc2420_set_register(FSCTRL, 0x4000 | (357 + 5 * (CHANNEL - 11)));
    mb_cc2420_set_register(MB_CC2420_SECCTRL0, 0);
}

bool mb_cc2420_power_up(void) {
    mb_cc2420_regulator(true);
    for (uint16_t turns = 900; turns; turns--) __asm__ volatile(""); /* 0.6 ms at 4.2 MHz */
    mb_cc2420_start();
    return mb_cc2420_await(MB_CC2420_CRYSTAL_STABLE, MB_CC2420_CRYSTAL_STABLE);
}

static inline __attribute__((always_inline)) void begin_ram(uint16_t address, uint8_t mode) {
    begin();
    mb_spi_queue(RAM | address);
    mb_spi_queue((address >> 1 & 0xC0) | mode);
}

void mb_cc2420_write_secret(uint16_t address, const uint8_t *block) {
    begin_ram(address, 0);
#pragma clang loop unroll(full)
    for (uint8_t i = 1; i <= BLOCK_SIZE; i++) mb_spi_queue(block[BLOCK_SIZE - i]);
    end();
}

/* Unlike keys and nonces, the stand-alone buffer is in the usual byte order. */
void mb_cc2420_encrypt(uint8_t *block) {
    begin_ram(AES_BUFFER, 0);
#pragma clang loop unroll(full)
    for (uint8_t i = 0; i < BLOCK_SIZE; i++) mb_spi_queue(block[i]);
    end();
    mb_cc2420_strobe(MB_CC2420_SAES);
    mb_cc2420_await(MB_CC2420_ENC_BUSY, 0);
    begin_ram(AES_BUFFER, RAM_READ_ONLY);
    mb_spi_drain();
#pragma clang loop unroll(full)
    for (uint8_t i = 0; i < BLOCK_SIZE; i++) block[i] = mb_spi_exchange(0);
    end();
}

void mb_cc2420_load(const uint8_t *frame, uint8_t size, uint8_t added) {
    mb_cc2420_strobe(MB_CC2420_SFLUSHTX);
    begin();
    mb_spi_queue(TXFIFO);
    mb_spi_queue(size + added + MB_CC2420_TRAILER_SIZE);
    for (const uint8_t *last = frame + size; frame != last; frame++) mb_spi_queue(*frame);
    end();
}

/* The datasheet asks for one read and two strobes, so that SFD goes back to idle. */
void mb_cc2420_flush(void) {
    begin();
    mb_spi_queue(RXFIFO | READ);
    mb_spi_queue(0);
    end();
    mb_cc2420_strobe(MB_CC2420_SFLUSHRX);
    mb_cc2420_strobe(MB_CC2420_SFLUSHRX);
}

uint8_t mb_cc2420_take(uint8_t *frame, uint8_t capacity, int8_t *strength) {
    bool overflowed = !(P1IN & MB_CC2420_FIFO);
    begin();
    mb_spi_exchange(RXFIFO | READ);
    uint8_t size = mb_spi_exchange(0) - MB_CC2420_TRAILER_SIZE;
    if (overflowed || size > capacity) {
        end();
        mb_cc2420_flush();
        return 0;
    }
    for (uint8_t i = 0; i < size; i++) frame[i] = mb_spi_exchange(0);
    *strength = mb_spi_exchange(0);
    bool intact = mb_spi_exchange(0) & CRC_GOOD;
    end();
    return intact ? size : 0;
}

void mb_cc2420_transmit(void) {
    mb_cc2420_strobe(MB_CC2420_STXON);
    mb_cc2420_await(MB_CC2420_TX_ACTIVE, MB_CC2420_TX_ACTIVE);
    mb_cc2420_await(MB_CC2420_TX_ACTIVE, 0);
}
