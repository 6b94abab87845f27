/* The CC1000 radio (datasheet SWRS048). It does no framing: it clocks bits to and from the
   processor's SPI port for as long as it receives or transmits. */
#pragma once

#include "avr/avr.h"
#include "core/medium.h"

typedef enum {
    RADIO_OFF,
    RADIO_CRYSTAL,
    RADIO_BIAS,
    RADIO_SYNTHESISER,
    RADIO_RECEIVE,
    RADIO_TRANSMIT
} RadioState;

typedef struct {
    Radio radio;
    Avr *avr;
    RadioState state;
    Time bit_time, delay;
    Time crystal_ready, ready; /* from when it can send or receive */
    bool inverts;
    uint8_t last_sent;
    Event byte_ends, byte_starts, calibrated;
    double last_sinr, last_error_rate;

    uint8_t registers[128];
    /* The configuration port. */
    bool latch, clock, writes, data_out;
    uint8_t address, shifted, bit_count;

    Device *device;
    double amperes[RADIO_TRANSMIT], power_dbm;
    const double *power_table; /* rows of PA_POW, dBm, mA */
    size_t power_table_size;
    double crystal_hz, rssi_db_per_v, rssi_zero_dbm, rssi_noise_db, noise_bandwidth_hz;
    Time crystal_time, lock_time, calibration_time;
} Cc1000;

void cc1000_create(Cc1000 *, Avr *);
void cc1000_power_on(Cc1000 *);
/* The levels on PALE, PCLK and PDATA. Afterwards `data_out` is what the radio puts on PDATA. */
void cc1000_configure(Cc1000 *, bool latch, bool clock, bool data);
bool cc1000_locked(const Cc1000 *);
double cc1000_rssi_volts(Cc1000 *);

/* Between the chip's two files. */
void cc1000_byte_starts(void *), cc1000_byte_ends(void *);
