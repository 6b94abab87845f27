#include "Timer.h"
#include "drivers/mb_sht11.h"

/* Powers the sensor for each reading, and sleeps until its data line falls. The checksum is not
 * read. Odd clients read humidity, and even ones temperature. */
module Sht11P {
    provides interface Read<uint16_t>[uint8_t client];
    uses interface GpioInterrupt as DataLine;
    uses interface Timer<TMilli>;
}
implementation {
    enum { OFF, POWERING, CONVERTING };
    enum { POWER_UP_MS = 11, PATIENCE_MS = 512 };

    uint8_t state;
    uint8_t reader;

    command error_t Read.read[uint8_t client]() {
        if (state != OFF) return EBUSY;
        state = POWERING;
        reader = client;
        mb_sht11_power(TRUE);
        /* One more, as the timer counts from the start of the current millisecond. */
        call Timer.startOneShot(POWER_UP_MS + 1);
        return SUCCESS;
    }

    void finish(error_t error) {
        uint16_t value = 0;
        call DataLine.disable();
        call Timer.stop();
        if (error == SUCCESS) value = mb_sht11_read();
        mb_sht11_power(FALSE);
        state = OFF;
        signal Read.readDone[reader](error, value);
    }

    event void Timer.fired() {
        uint8_t measurement = reader & 1 ? MB_SHT11_MEASURE_HUMIDITY : MB_SHT11_MEASURE_TEMPERATURE;
        if (state == POWERING && mb_sht11_start(measurement)) {
            state = CONVERTING;
            call DataLine.enableFallingEdge();
            call Timer.startOneShot(PATIENCE_MS);
        } else {
            finish(FAIL);
        }
    }

    task void collect() {
        if (state == CONVERTING && mb_sht11_is_ready()) finish(SUCCESS);
    }

    async event void DataLine.fired() { post collect(); }

    default event void Read.readDone[uint8_t client](error_t error, uint16_t value) {}
}
