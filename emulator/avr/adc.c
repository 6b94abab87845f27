/* The converter, for single-ended inputs. Differential ones read 0. */
#include "avr/avr.h"

#include <math.h>

enum { FIRST_CONVERSION_CLOCKS = 25, CONVERSION_CLOCKS = 13, BANDGAP_CHANNEL = 30 };
#define BANDGAP_V 1.23
#define INTERNAL_REFERENCE_V 2.56

static void set_control(Avr *avr, uint8_t value) {
    avr->data[ADCSRA] = value;
    node_draw(avr->node, avr->adc_device, value & ADSC ? avr->adc_amperes : 0);
    avr_request(avr, VECTOR_ADC, value & ADIF && value & ADIE);
}

static void start_conversion(Avr *avr) {
    unsigned shift = avr->data[ADCSRA] & 7;
    unsigned clocks = avr->adc_warm ? CONVERSION_CLOCKS : FIRST_CONVERSION_CLOCKS;
    avr->adc_warm = true;
    avr->adc_selection = avr->data[ADMUX];
    event_schedule(avr->node, &avr->adc_done,
                   avr->node->now + avr->period * (clocks << (shift ? shift : 1)));
    set_control(avr, avr->data[ADCSRA] | ADSC);
}

static unsigned convert(Avr *avr) {
    unsigned channel = avr->adc_selection & 31;
    double reference = avr->adc_selection >> 6 == 3 ? INTERNAL_REFERENCE_V : avr->supply_v;
    double volts = channel == BANDGAP_CHANNEL ? BANDGAP_V : 0;
    if (channel < 8) volts = avr->wiring->analog_volts(avr->board, channel);
    return (unsigned)fmin(fmax(1024 * volts / reference, 0), 1023);
}

static void conversion_done(void *context) {
    Avr *avr = context;
    if (!avr->adc_locked) avr->adc_result = convert(avr);
    set_control(avr, (avr->data[ADCSRA] & ~ADSC) | ADIF);
    if (avr->data[ADCSRA] & ADFR) start_conversion(avr);
}

/* From a read of ADCL to one of ADCH, new results are lost. */
uint8_t adc_data_read(Avr *avr, unsigned address) {
    unsigned value = avr->adc_result << (avr->data[ADMUX] & ADLAR ? 6 : 0);
    avr->adc_locked = address == ADCL;
    return address == ADCL ? value : value >> 8;
}

void adc_write(Avr *avr, unsigned address, uint8_t value) {
    uint8_t before = avr->data[address];
    uint8_t kept = (before & ~value & ADIF) | (value & ADEN ? before & ADSC : 0);
    set_control(avr, (value & ~(ADIF | ADSC)) | kept);
    if (!(value & ADEN)) {
        event_cancel(avr->node, &avr->adc_done);
        avr->adc_warm = false;
    } else if (value & ADSC && !(before & ADSC)) {
        start_conversion(avr);
    }
}

void adc_sleep(Avr *avr) {
    if ((avr->data[ADCSRA] & (ADEN | ADSC)) == ADEN) start_conversion(avr);
}

void adc_acknowledge(Avr *avr) { set_control(avr, avr->data[ADCSRA] & ~ADIF); }

void adc_reset(Avr *avr) {
    avr->adc_locked = false;
    avr->adc_result = 0;
    adc_write(avr, ADCSRA, 0);
}

void adc_create(Avr *avr) {
    avr->adc_device = node_add_device(avr->node, "adc");
    avr->adc_amperes = 1e-3 * parameter(avr->node, "processor.adc_ma");
    event_init(avr->node, &avr->adc_done, conversion_done, avr);
}
