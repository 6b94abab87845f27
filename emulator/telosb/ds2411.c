#include "telosb/ds2411.h"

enum { FAMILY = 0x01, READ_ROM = 0x33, OLD_READ_ROM = 0x0F, COMMAND_SLOTS = 8, ALL_SLOTS = 72 };

/* The middles of the ranges that 1-Wire allows at standard speed. */
#define RESET_THRESHOLD (300 * MICROSECOND)
#define SAMPLE_TIME (30 * MICROSECOND)
#define PRESENCE_DELAY (30 * MICROSECOND)
#define PRESENCE_TIME (120 * MICROSECOND)

static void pull_low(Ds2411 *chip, Time time) {
    chip->pulls_low = true;
    event_schedule(chip->node, &chip->pulse, chip->node->now + time);
}

static void pulse_due(void *context) {
    Ds2411 *chip = context;
    if (chip->pulls_low)
        chip->pulls_low = false;
    else
        pull_low(chip, PRESENCE_TIME);
    chip->line_changed(chip->context);
}

static void line_falls(Ds2411 *chip) {
    chip->fell_at = chip->node->now;
    bool reads = chip->command == READ_ROM || chip->command == OLD_READ_ROM;
    if (!reads || chip->slots < COMMAND_SLOTS || chip->slots >= ALL_SLOTS) return;
    unsigned bit = chip->slots - COMMAND_SLOTS;
    if (!(chip->rom[bit / 8] >> bit % 8 & 1)) pull_low(chip, SAMPLE_TIME);
}

static void line_rises(Ds2411 *chip) {
    Time low_time = chip->node->now - chip->fell_at;
    if (low_time >= RESET_THRESHOLD) {
        chip->slots = chip->command = 0;
        event_schedule(chip->node, &chip->pulse, chip->node->now + PRESENCE_DELAY);
        return;
    }
    if (chip->slots < COMMAND_SLOTS) chip->command |= (low_time < SAMPLE_TIME) << chip->slots;
    if (chip->slots < ALL_SLOTS) chip->slots++;
}

void ds2411_set_line(Ds2411 *chip, bool level) {
    if (level == chip->line) return;
    chip->line = level;
    (level ? line_rises : line_falls)(chip);
}

void ds2411_power_on(Ds2411 *chip) {
    chip->line = true;
    chip->pulls_low = false;
    chip->slots = ALL_SLOTS;
}

void ds2411_create(Ds2411 *chip, Node *node, uint16_t serial, void (*line_changed)(void *),
                   void *context) {
    *chip = (Ds2411){.node = node,
                     .rom = {FAMILY, (uint8_t)serial, (uint8_t)(serial >> 8)},
                     .line_changed = line_changed,
                     .context = context};
    uint8_t crc = 0;
    for (unsigned bit = 0; bit < 56; bit++)
        crc = crc >> 1 ^ ((crc ^ chip->rom[bit / 8] >> bit % 8) & 1) * 0x8C;
    chip->rom[7] = crc;
    event_init(node, &chip->pulse, pulse_due, chip);
}
