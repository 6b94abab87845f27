/* SPI, and a two-wire bus on which nobody answers. */
#include "avr/avr.h"

static void change_spi_flags(Avr *avr, uint8_t set, uint8_t clear) {
    avr->data[SPSR] = (avr->data[SPSR] & ~clear) | set;
    avr_request(avr, VECTOR_SPI, avr->data[SPSR] & SPIF && avr->data[SPCR] & SPIE);
}

static bool is_slave(const Avr *avr) {
    return (avr->data[SPCR] & (SPE | MSTR)) == SPE && clock_runs(&avr->io_clock);
}

static uint8_t in_wire_order(const Avr *avr, uint8_t byte) {
    if (!(avr->data[SPCR] & DORD)) return byte;
    uint8_t reversed = 0;
    for (unsigned bit = 0; bit < 8; bit++) reversed |= (byte >> bit & 1) << (7 - bit);
    return reversed;
}

static void complete(Avr *avr, uint8_t received) {
    avr->spi_shifting = false;
    avr->data[SPDR] = avr->spi_shift = received;
    change_spi_flags(avr, SPIF, 0);
}

uint8_t avr_spi_begin(Avr *avr) {
    if (!is_slave(avr)) return 0;
    avr->spi_shifting = true;
    return in_wire_order(avr, avr->spi_shift);
}

void avr_spi_finish(Avr *avr, uint8_t received) {
    avr->spi_shifting = false;
    if (is_slave(avr)) complete(avr, in_wire_order(avr, received));
}

static void master_transfer_done(void *avr) { complete(avr, 0); }

static void start_master_transfer(Avr *avr) {
    static const uint8_t DIVIDERS[4] = {4, 16, 64, 128};
    unsigned cycles = 8 * DIVIDERS[avr->data[SPCR] & 3] >> (avr->data[SPSR] & SPI2X);
    event_schedule(avr->node, &avr->spi_done, avr->node->now + cycles * avr->period);
}

/* Reading SPSR and then touching SPDR clears the flags that were seen. */
static void touch_data(Avr *avr) {
    if (avr->spi_seen) change_spi_flags(avr, 0, avr->spi_seen);
    avr->spi_seen = 0;
}

uint8_t spi_read(Avr *avr, unsigned address) {
    if (address == SPSR)
        avr->spi_seen = avr->data[SPSR] & (SPIF | WCOL);
    else
        touch_data(avr);
    return avr->data[address];
}

static void write_data(Avr *avr, uint8_t value) {
    touch_data(avr);
    if (avr->spi_shifting || avr->spi_done.at != NEVER) {
        avr->data[SPSR] |= WCOL;
        return;
    }
    avr->spi_shift = value;
    if ((avr->data[SPCR] & (SPE | MSTR)) == (SPE | MSTR)) start_master_transfer(avr);
}

void spi_write(Avr *avr, unsigned address, uint8_t value) {
    if (address == SPDR) {
        write_data(avr, value);
    } else if (address == SPSR) {
        change_spi_flags(avr, value & SPI2X, SPI2X);
    } else {
        avr->data[SPCR] = value;
        if (!(value & SPE)) avr->spi_shifting = false;
        change_spi_flags(avr, 0, 0);
    }
}

void spi_acknowledge(Avr *avr) { change_spi_flags(avr, 0, SPIF); }

/* Status codes of a master. */
enum {
    STARTED = 0x08,
    RESTARTED = 0x10,
    WRITE_REFUSED = 0x20,
    DATA_REFUSED = 0x30,
    READ_REFUSED = 0x48,
    BUS_FREE = 0xF8
};

static void set_twi_status(Avr *avr, uint8_t status) {
    avr->data[TWSR] = status | (avr->data[TWSR] & 3);
}

static void twi_step_done(void *context) {
    Avr *avr = context;
    unsigned before = avr->data[TWSR] & 0xF8;
    if (avr->data[TWCR] & TWSTA)
        set_twi_status(avr, before == BUS_FREE ? STARTED : RESTARTED);
    else if (before == STARTED || before == RESTARTED)
        set_twi_status(avr, avr->data[TWDR] & 1 ? READ_REFUSED : WRITE_REFUSED);
    else
        set_twi_status(avr, DATA_REFUSED);
    avr->data[TWCR] |= TWINT;
    avr_request(avr, VECTOR_TWI, avr->data[TWCR] & TWIE);
}

void twi_write(Avr *avr, unsigned address, uint8_t value) {
    uint8_t *data = avr->data;
    if (address == TWSR) {
        data[TWSR] = (data[TWSR] & 0xF8) | (value & 3);
        return;
    }
    data[TWCR] = (value & ~(TWINT | TWSTO)) | (data[TWCR] & ~value & TWINT);
    avr_request(avr, VECTOR_TWI, data[TWCR] & TWINT && value & TWIE);
    if (value & TWSTO || !(value & TWEN)) set_twi_status(avr, BUS_FREE);
    if (!(value & TWINT && value & TWEN) || (data[TWSR] >= BUS_FREE && !(value & TWSTA))) return;
    unsigned bit_cycles = 16 + (2 * data[TWBR] << 2 * (data[TWSR] & 3));
    event_schedule(avr->node, &avr->twi_done,
                   avr->node->now + avr->period * bit_cycles * (value & TWSTA ? 1 : 9));
}

void buses_reset(Avr *avr) {
    event_cancel(avr->node, &avr->spi_done);
    event_cancel(avr->node, &avr->twi_done);
    avr->spi_shifting = false;
    avr->spi_shift = avr->spi_seen = 0;
    avr->data[TWSR] = BUS_FREE;
}

void buses_create(Avr *avr) {
    event_init(avr->node, &avr->spi_done, master_transfer_done, avr);
    event_init(avr->node, &avr->twi_done, twi_step_done, avr);
}
