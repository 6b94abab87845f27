#include "telosb/m25p80.h"

#include <stdlib.h>

enum { SIZE = 1 << 20, SECTOR_SIZE = 1 << 16, PAGE_SIZE = 256, SIGNATURE = 0x13 };
enum { IGNORED, PROGRAM = 0x02, READ, WRITE_DISABLE, READ_STATUS, WRITE_ENABLE, FAST_READ = 0x0B };
enum { READ_ID = 0x9F, WAKE = 0xAB, SLEEP = 0xB9, ERASE_ALL = 0xC7, ERASE_SECTOR = 0xD8 };
enum { DATA_POSITION = 4 }; /* after the command and three address bytes */

static bool is_busy(const M25p80 *flash) { return flash->written.at != NEVER; }

static void draw(M25p80 *flash) {
    bool reads = flash->command == READ || flash->command == FAST_READ;
    node_draw(flash->node, flash->device,
              is_busy(flash)  ? flash->write_a
              : flash->asleep ? flash->asleep_a
              : reads         ? flash->read_a
                              : flash->standby_a);
}

static void write_done(void *context) {
    M25p80 *flash = context;
    flash->write_enabled = false;
    draw(flash);
}

/* The memory grows a sector at a time, as most programs never write to it. */
void m25p80_program(M25p80 *flash, uint32_t address, uint8_t byte) {
    uint8_t **sector = &flash->cleared[address % SIZE / SECTOR_SIZE];
    if (!*sector) *sector = allocate_zeroed(SECTOR_SIZE);
    (*sector)[address % SECTOR_SIZE] |= (uint8_t)~byte;
}

static uint8_t stored(const M25p80 *flash, uint32_t address) {
    const uint8_t *sector = flash->cleared[address % SIZE / SECTOR_SIZE];
    return sector ? (uint8_t)~sector[address % SECTOR_SIZE] : 0xFF;
}

static void erase(M25p80 *flash, unsigned first, unsigned count) {
    for (unsigned sector = first; sector < first + count; sector++) {
        free(flash->cleared[sector]);
        flash->cleared[sector] = NULL;
    }
}

static void finish_command(M25p80 *flash) {
    Time busy = 0;
    switch (flash->command) {
    case WAKE:
    case SLEEP: flash->asleep = flash->command == SLEEP; break;
    case WRITE_ENABLE:
    case WRITE_DISABLE: flash->write_enabled = flash->command == WRITE_ENABLE; break;
    case PROGRAM: busy = flash->program_time; break;
    case ERASE_SECTOR:
        if (flash->position != DATA_POSITION) break;
        erase(flash, flash->address % SIZE / SECTOR_SIZE, 1);
        busy = flash->sector_time;
        break;
    case ERASE_ALL:
        erase(flash, 0, M25P80_SECTORS);
        busy = flash->bulk_time;
        break;
    default: break;
    }
    if (busy) event_schedule(flash->node, &flash->written, flash->node->now + busy);
}

void m25p80_select(M25p80 *flash, bool selected) {
    if (selected == flash->selected) return;
    flash->selected = selected;
    if (!selected) finish_command(flash);
    flash->command = IGNORED;
    flash->position = flash->address = 0;
    draw(flash);
}

static bool accepts(const M25p80 *flash, uint8_t command) {
    if (flash->asleep) return command == WAKE;
    if (is_busy(flash)) return command == READ_STATUS;
    bool writes = command == PROGRAM || command == ERASE_SECTOR || command == ERASE_ALL;
    return !writes || flash->write_enabled;
}

static uint8_t exchange_data(M25p80 *flash, uint8_t byte, uint32_t index) {
    switch (flash->command) {
    case WAKE: return SIGNATURE;
    case READ: return stored(flash, flash->address + index);
    case FAST_READ: return index ? stored(flash, flash->address + index - 1) : 0;
    case PROGRAM:
        m25p80_program(
            flash, flash->address / PAGE_SIZE * PAGE_SIZE + (flash->address + index) % PAGE_SIZE,
            byte);
        return 0;
    default: return 0;
    }
}

uint8_t m25p80_exchange(M25p80 *flash, uint8_t byte) {
    static const uint8_t identity[DATA_POSITION] = {0, 0x20, 0x20, 0x14};
    if (!flash->selected) return 0;
    uint32_t position = flash->position++;
    if (position == 0) {
        flash->command = accepts(flash, byte) ? byte : IGNORED;
        draw(flash);
        return 0;
    }
    if (flash->command == READ_STATUS) return (uint8_t)(flash->write_enabled << 1 | is_busy(flash));
    if (position >= DATA_POSITION) return exchange_data(flash, byte, position - DATA_POSITION);
    flash->address = flash->address << 8 | byte;
    return flash->command == READ_ID ? identity[position] : 0;
}

void m25p80_power_on(M25p80 *flash) {
    flash->selected = flash->asleep = flash->write_enabled = false;
    flash->command = IGNORED;
    draw(flash);
}

void m25p80_create(M25p80 *flash, Node *node) {
    *flash = (M25p80){
        .node = node,
        .device = node_add_device(node, "flash"),
        .asleep_a = 1e-3 * parameter(node, "flash.deep_power_down_ma"),
        .standby_a = 1e-3 * parameter(node, "flash.standby_ma"),
        .read_a = 1e-3 * parameter(node, "flash.read_ma"),
        .write_a = 1e-3 * parameter(node, "flash.write_ma"),
        .program_time = time_from_seconds(1e-3 * parameter(node, "flash.page_program_ms")),
        .sector_time = time_from_seconds(1e-3 * parameter(node, "flash.sector_erase_ms")),
        .bulk_time = time_from_seconds(1e-3 * parameter(node, "flash.bulk_erase_ms")),
    };
    event_init(node, &flash->written, write_done, flash);
}

void m25p80_destroy(M25p80 *flash) { erase(flash, 0, M25P80_SECTORS); }
