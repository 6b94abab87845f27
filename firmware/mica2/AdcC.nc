/* The converter is on only while a client waits for it. */
module AdcC {
    provides interface AdcSample[uint8_t client];
}
implementation {
    enum { CLIENTS = uniqueCount("AdcC"), NONE = 0xFF };
    enum { CONVERT = 1 << ADEN | 1 << ADSC | 1 << ADIE | 1 << ADPS2 | 1 << ADPS1 }; /* 115 kHz */

    uint8_t wanted[CLIENTS]; /* the channel plus one */
    uint8_t served = NONE;

    void serveNext() {
        for (served = 0; served < CLIENTS; served++) {
            if (!wanted[served]) continue;
            ADMUX = wanted[served] - 1;
            ADCSRA = CONVERT;
            return;
        }
        served = NONE;
        ADCSRA = 0;
    }

    async command void AdcSample.request[uint8_t client](uint8_t channel) {
        atomic {
            wanted[client] = channel + 1;
            if (served == NONE) serveNext();
        }
    }

    INTERRUPT(ADC_vect) {
        uint16_t value = ADCW;
        uint8_t client = served;
        wanted[client] = 0;
        serveNext();
        signal AdcSample.ready[client](value);
    }

    default async event void AdcSample.ready[uint8_t client](uint16_t value) {}
}
