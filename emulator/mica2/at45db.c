#include "mica2/at45db.h"

#include <stdlib.h>
#include <string.h>

/* What a command does with the bytes after its address, and then when it is deselected. */
enum {
    STATUS = 0x001,
    READ_BUFFER = 0x002,
    READ_PAGE = 0x004,
    READ_ON = 0x008, /* into the next page */
    WRITE_BUFFER = 0x010,
    LOAD = 0x020,
    COMPARE = 0x040,
    ERASE = 0x080,
    PROGRAM = 0x100,
    WHOLE_BLOCK = 0x200,
};
enum { HEADER_BYTES = 4, BLOCK_PAGES = 8, READY = 0x80, DIFFERS = 0x40, DENSITY = 0x1C };

typedef struct FlashCommand {
    uint8_t codes[2]; /* for each buffer */
    uint8_t idle_bytes;
    uint16_t does;
} Command;

static const Command COMMANDS[] = {
    {{0xD7, 0xD7}, 0, STATUS},
    {{0xD4, 0xD6}, 1, READ_BUFFER},
    {{0xD2, 0xD2}, 4, READ_PAGE},
    {{0xE8, 0xE8}, 4, READ_PAGE | READ_ON},
    {{0x84, 0x87}, 0, WRITE_BUFFER},
    {{0x82, 0x85}, 0, WRITE_BUFFER | ERASE | PROGRAM},
    {{0x83, 0x86}, 0, ERASE | PROGRAM},
    {{0x88, 0x89}, 0, PROGRAM},
    {{0x81, 0x81}, 0, ERASE},
    {{0x50, 0x50}, 0, ERASE | WHOLE_BLOCK},
    {{0x53, 0x55}, 0, LOAD},
    {{0x60, 0x61}, 0, COMPARE},
    {{0x58, 0x59}, 0, LOAD | ERASE | PROGRAM},
    {{0, 0}, 0, 0},
};

static bool busy(const At45db *chip) { return chip->ready.at != NEVER; }
static unsigned page_number(const At45db *chip) { return (chip->address >> 9) % AT45DB_PAGES; }
static uint8_t *buffer(At45db *chip) {
    return chip->buffers[chip->code != chip->command->codes[0]];
}

static uint8_t *page_at(At45db *chip, unsigned number) {
    enum { SIZE = AT45DB_PAGES * AT45DB_PAGE };
    if (!chip->memory) chip->memory = memset(allocate_zeroed(SIZE), 0xFF, SIZE);
    return chip->memory + number % AT45DB_PAGES * AT45DB_PAGE;
}

static void update_current(At45db *chip) {
    bool reads = chip->selected && chip->command && chip->command->does & READ_PAGE;
    double amperes = busy(chip) ? chip->busy_amperes : reads ? chip->read_amperes : 0;
    node_draw(chip->node, chip->device, amperes);
}

static void start_command(At45db *chip, uint8_t code) {
    const Command *command = COMMANDS;
    while (command->does && !memchr(command->codes, code, 2)) command++;
    chip->command = command;
    chip->code = code;
    update_current(chip);
}

/* Takes one byte, and returns the next to put out. */
static uint8_t exchange(At45db *chip, uint8_t byte) {
    if (++chip->byte_count == 1)
        start_command(chip, byte);
    else if (chip->byte_count <= HEADER_BYTES)
        chip->address = chip->address << 8 | byte;
    unsigned does = chip->command->does, header = HEADER_BYTES + chip->command->idle_bytes;
    if (does & STATUS) return (busy(chip) ? 0 : READY) | (chip->differs ? DIFFERS : 0) | DENSITY;
    if (chip->byte_count < header) return 0xFF;
    uint32_t place = (chip->address & 0x1FF) + chip->byte_count - header;
    if (does & WRITE_BUFFER && chip->byte_count > header)
        buffer(chip)[(place - 1) % AT45DB_PAGE] = byte;
    if (does & READ_BUFFER) return buffer(chip)[place % AT45DB_PAGE];
    if (!(does & READ_PAGE) || busy(chip)) return 0xFF;
    unsigned page = page_number(chip) + (does & READ_ON ? place / AT45DB_PAGE : 0);
    return page_at(chip, page)[place % AT45DB_PAGE];
}

static void finish_command(At45db *chip) {
    unsigned does = chip->byte_count >= HEADER_BYTES && !busy(chip) ? chip->command->does : 0;
    if (!(does & (LOAD | COMPARE | ERASE | PROGRAM))) return;
    unsigned pages = does & WHOLE_BLOCK ? BLOCK_PAGES : 1;
    uint8_t *page = page_at(chip, page_number(chip) / pages * pages), *data = buffer(chip);
    if (does & LOAD) memcpy(data, page, AT45DB_PAGE);
    if (does & COMPARE) chip->differs = memcmp(data, page, AT45DB_PAGE);
    if (does & ERASE) memset(page, 0xFF, pages * AT45DB_PAGE);
    for (unsigned i = 0; does & PROGRAM && i < AT45DB_PAGE; i++) page[i] &= data[i];
    Time writing =
        (does & ERASE ? chip->erase_time : 0) + (does & PROGRAM ? chip->program_time : 0);
    chip->busy_amperes = writing ? chip->write_amperes : chip->read_amperes;
    event_schedule(chip->node, &chip->ready,
                   chip->node->now + (writing ? writing : chip->transfer_time));
}

/* TinyOS stops the clock on the status byte's first bit, and waits for it to rise. */
static void became_ready(void *context) {
    At45db *chip = context;
    update_current(chip);
    if (!chip->command || !(chip->command->does & STATUS) || chip->bit_count) return;
    chip->shifting_out |= READY;
    chip->data_out |= !chip->clock;
    chip->on_ready(chip->node->state);
}

void at45db_pins(At45db *chip, bool selected, bool clock, bool data) {
    bool clocked = clock != chip->clock && selected && chip->selected;
    chip->clock = clock;
    if (selected != chip->selected) {
        if (!selected) finish_command(chip);
        chip->selected = selected;
        chip->command = NULL;
        chip->byte_count = chip->bit_count = chip->shifting_out = 0;
        chip->data_out = false;
        update_current(chip);
    }
    if (clocked && !clock) chip->data_out = chip->shifting_out << chip->bit_count & 0x80;
    if (!clocked || !clock) return;
    chip->shifted_in = chip->shifted_in << 1 | data;
    chip->bit_count = (chip->bit_count + 1) % 8;
    if (!chip->bit_count) chip->shifting_out = exchange(chip, chip->shifted_in);
}

void at45db_power_on(At45db *chip) {
    chip->selected = chip->differs = chip->data_out = false;
    memset(chip->buffers, 0xFF, sizeof chip->buffers);
}

void at45db_create(At45db *chip, Node *node, void (*on_ready)(void *board)) {
    chip->node = node;
    chip->on_ready = on_ready;
    chip->device = node_add_device(node, "flash");
    chip->read_amperes = 1e-3 * parameter(node, "flash.read_ma");
    chip->write_amperes = 1e-3 * parameter(node, "flash.write_ma");
    chip->transfer_time = time_from_seconds(1e-3 * parameter(node, "flash.transfer_ms"));
    chip->erase_time = time_from_seconds(1e-3 * parameter(node, "flash.erase_ms"));
    chip->program_time = time_from_seconds(1e-3 * parameter(node, "flash.program_ms"));
    event_init(node, &chip->ready, became_ready, chip);
}

void at45db_destroy(At45db *chip) { free(chip->memory); }
