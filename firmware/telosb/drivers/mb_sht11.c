#include "mb_sht11.h"

enum { CLOCK = BIT6, SUPPLY = BIT7, REFLECTED_POLYNOMIAL = 0x8C };

/* The data line has a pull-up and is only ever driven low. */
static void set_data(bool high) {
    if (high)
        P1DIR &= ~MB_SHT11_DATA;
    else
        P1DIR |= MB_SHT11_DATA;
}

static bool clock_bit(bool out) {
    set_data(out);
    P1OUT |= CLOCK;
    bool in = (P1IN & MB_SHT11_DATA) != 0;
    P1OUT &= ~CLOCK;
    return in;
}

static uint8_t exchange(uint8_t byte) {
    for (uint8_t i = 0; i < 8; i++) byte = byte << 1 | clock_bit(byte & 0x80);
    return byte;
}

static uint8_t read_byte(bool acknowledge) {
    uint8_t byte = exchange(0xFF);
    clock_bit(!acknowledge);
    set_data(true);
    return byte;
}

void mb_sht11_power(bool on) {
    P1OUT &= ~(MB_SHT11_DATA | CLOCK | SUPPLY);
    set_data(true);
    if (on) P1OUT |= SUPPLY;
}

bool mb_sht11_start(uint8_t measurement) {
    P1OUT |= CLOCK;
    set_data(false);
    P1OUT &= ~CLOCK;
    P1OUT |= CLOCK;
    set_data(true);
    P1OUT &= ~CLOCK;
    exchange(measurement);
    return !clock_bit(true);
}

/* Withholding the acknowledgement ends the transfer before the checksum. */
static uint16_t read_result(bool with_checksum) {
    uint16_t high = read_byte(true);
    return high << 8 | read_byte(with_checksum);
}

uint16_t mb_sht11_read(void) { return read_result(false); }

/* The sensor sends its CRC bit-reversed, so this register runs the other way round. */
static uint8_t update_crc(uint8_t crc, uint8_t byte) {
    for (uint8_t i = 0; i < 8; i++, byte <<= 1)
        crc = crc >> 1 ^ ((crc & 1) != byte >> 7 ? REFLECTED_POLYNOMIAL : 0);
    return crc;
}

bool mb_sht11_read_checked(uint8_t measurement, uint16_t *result) {
    *result = read_result(true);
    uint8_t crc = update_crc(update_crc(update_crc(0, measurement), *result >> 8), *result);
    return read_byte(false) == crc;
}
