#include "telosb/sht11.h"

#include <math.h>

enum { TEMPERATURE = 0x03, HUMIDITY = 0x05, WRITE_STATUS = 0x06, READ_STATUS = 0x07, RESET = 0x1E };
enum { LOW_RESOLUTION = 0x01, WRITABLE_STATUS = 0x07 };

static void enter(Sht11 *sensor, Sht11State state) {
    sensor->state = state;
    sensor->clocks = 0;
    sensor->pulls_low = false;
    event_cancel(sensor->node, &sensor->measured);
    double amperes = state == SHT11_MEASURING ? sensor->measuring_a : sensor->asleep_a;
    node_draw(sensor->node, sensor->device, sensor->powered ? amperes : 0);
}

/* Inverts the datasheet's conversion formulas for 3 V, the humidity's with its temperature term. */
static unsigned reading(const Sht11 *sensor) {
    bool coarse = sensor->status & LOW_RESOLUTION;
    if (sensor->command == TEMPERATURE)
        return (unsigned)fmin(fmax((sensor->temperature_c + 39.6) / 0.01 + 0.5, 0), 0x3FFF) >>
               2 * coarse;
    double warmer = sensor->temperature_c - 25, square = 2.8e-6, slope = 0.0405 + 8e-5 * warmer;
    double target = sensor->humidity_percent + 4 - 0.01 * warmer;
    double raw = (slope - sqrt(fmax(slope * slope - 4 * square * target, 0))) / (2 * square);
    return (unsigned)fmin(fmax(raw + 0.5, 0), 0xFFF) >> 4 * coarse;
}

/* The chip sends its CRC reversed, which is the same as running it on reversed bits. */
static uint8_t add_to_crc(uint8_t crc, uint8_t byte) {
    for (int bit = 7; bit >= 0; bit--) crc = crc >> 1 ^ ((crc ^ byte >> bit) & 1) * 0x8C;
    return crc;
}

static void present_bit(Sht11 *sensor) {
    sensor->pulls_low =
        sensor->clocks < 8 && !(sensor->reply[sensor->replied] << sensor->clocks & 0x80);
}

static void reply(Sht11 *sensor, unsigned value, unsigned size) {
    uint8_t crc = add_to_crc(sensor->status & 15, sensor->command);
    for (unsigned i = 0; i < size; i++) {
        sensor->reply[i] = (uint8_t)(value >> 8 * (size - 1 - i));
        crc = add_to_crc(crc, sensor->reply[i]);
    }
    sensor->reply[size] = crc;
    sensor->reply_size = size + 1;
    sensor->replied = 0;
    enter(sensor, SHT11_REPLYING);
    present_bit(sensor);
}

/* A reading's first bit is always 0, so the line falls to say that it is ready. */
static void measurement_done(void *context) {
    Sht11 *sensor = context;
    reply(sensor, reading(sensor), 2);
    sensor->line_changed(sensor->context);
}

static void measure(Sht11 *sensor) {
    unsigned shortening = (sensor->command == HUMIDITY) + (sensor->status & LOW_RESOLUTION);
    const Time times[] = {sensor->time_14_bits, sensor->time_12_bits, sensor->time_8_bits};
    enter(sensor, SHT11_MEASURING);
    event_schedule(sensor->node, &sensor->measured,
                   later(sensor->node->now, sensor->ready_at) + times[shortening]);
}

static void restart(Sht11 *sensor) {
    sensor->status = 0;
    sensor->start_begun = false;
    sensor->ready_at = sensor->node->now + sensor->start_time;
    enter(sensor, SHT11_IDLE);
}

static void byte_received(Sht11 *sensor) {
    if (sensor->state == SHT11_NEW_STATUS) {
        sensor->status = sensor->shifted & WRITABLE_STATUS;
        enter(sensor, SHT11_IDLE);
        return;
    }
    switch (sensor->command = sensor->shifted) {
    case TEMPERATURE:
    case HUMIDITY: measure(sensor); break;
    case WRITE_STATUS: enter(sensor, SHT11_NEW_STATUS); break;
    case READ_STATUS: reply(sensor, sensor->status, 1); break;
    case RESET: restart(sensor); break;
    default: enter(sensor, SHT11_IDLE);
    }
}

static void clock_rises(Sht11 *sensor) {
    if (sensor->state == SHT11_IDLE || sensor->state == SHT11_MEASURING) return;
    if (++sensor->clocks <= 8) sensor->shifted = (uint8_t)(sensor->shifted << 1 | sensor->data);
    bool reply_ends = sensor->data || sensor->replied + 1 == sensor->reply_size;
    if (sensor->state == SHT11_REPLYING && sensor->clocks == 9 && reply_ends)
        enter(sensor, SHT11_IDLE);
}

static void clock_falls(Sht11 *sensor) {
    if (sensor->state == SHT11_REPLYING) {
        if (sensor->clocks == 9) {
            sensor->clocks = 0;
            sensor->replied++;
        }
        present_bit(sensor);
    } else if (sensor->clocks == 8) {
        sensor->pulls_low = true;
    } else if (sensor->clocks == 9) {
        byte_received(sensor);
    }
}

/* A transmission starts when the data line falls during one clock pulse and rises in the next. */
static void data_changes(Sht11 *sensor) {
    bool may_start = sensor->clock && !sensor->pulls_low;
    if (may_start && sensor->data && sensor->start_begun) enter(sensor, SHT11_COMMAND);
    sensor->start_begun = may_start && !sensor->data;
}

void sht11_set_pins(Sht11 *sensor, bool powered, bool clock, bool data) {
    if (powered != sensor->powered) {
        sensor->powered = powered;
        restart(sensor);
    }
    bool clock_changed = clock != sensor->clock, data_changed = data != sensor->data;
    sensor->clock = clock;
    sensor->data = data;
    if (powered && data_changed) data_changes(sensor);
    if (powered && clock_changed) (clock ? clock_rises : clock_falls)(sensor);
}

void sht11_create(Sht11 *sensor, Node *node, void (*line_changed)(void *), void *context) {
    *sensor = (Sht11){
        .node = node,
        .line_changed = line_changed,
        .context = context,
        .device = node_add_device(node, "sensors"),
        .measuring_a = 1e-3 * parameter(node, "sht11.measuring_ma"),
        .asleep_a = 1e-3 * parameter(node, "sht11.asleep_ma"),
        .temperature_c = parameter(node, "environment.temperature_c"),
        .humidity_percent = parameter(node, "environment.humidity_percent"),
        .start_time = time_from_seconds(1e-3 * parameter(node, "sht11.start_ms")),
        .time_8_bits = time_from_seconds(1e-3 * parameter(node, "sht11.conversion_8_bits_ms")),
        .time_12_bits = time_from_seconds(1e-3 * parameter(node, "sht11.conversion_12_bits_ms")),
        .time_14_bits = time_from_seconds(1e-3 * parameter(node, "sht11.conversion_14_bits_ms")),
    };
    event_init(node, &sensor->measured, measurement_done, sensor);
}
