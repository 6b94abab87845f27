/* Writing the EEPROM and the flash. */
#include "avr/avr.h"

#include <stdlib.h>
#include <string.h>

enum { UNLOCK_CYCLES = 4, READ_STALL_CYCLES = 4, WRITE_STALL_CYCLES = 2, SPM_COMMAND = 0x1F };

static Time unlock_end(const Avr *avr) {
    return avr->node->now + (UNLOCK_CYCLES + 1) * avr->period;
}

/* The instruction in progress ends this much later. */
static void stall(Avr *avr, int cycles) { avr->limit_cycle += cycles; }

uint8_t *eeprom_contents(Avr *avr) {
    if (avr->eeprom) return avr->eeprom;
    const Buffer *initial = &avr->node->program->eeprom;
    avr->eeprom = memset(allocate_zeroed(EEPROM_SIZE), 0xFF, EEPROM_SIZE);
    if (initial->size) memcpy(avr->eeprom, initial->data, initial->size);
    return avr->eeprom;
}

uint8_t memory_control_read(Avr *avr, unsigned address) {
    if (avr->node->now >= avr->eeprom_unlocked_until) avr->data[EECR] &= ~EEMWE;
    if (avr->node->now >= avr->spm_unlocked_until) avr->data[SPMCSR] &= ~SPM_COMMAND;
    return avr->data[address];
}

static void update_eeprom(void *context) {
    Avr *avr = context;
    bool writing = avr->eeprom_done.at != NEVER;
    avr->data[EECR] = (avr->data[EECR] & ~EEWE) | (writing ? EEWE : 0);
    node_draw(avr->node, avr->eeprom_device, writing ? avr->eeprom_amperes : 0);
    avr_request(avr, VECTOR_EE_READY, !writing && avr->data[EECR] & EERIE);
}

void eeprom_write(Avr *avr, unsigned address, uint8_t value) {
    uint8_t *data = avr->data, before = memory_control_read(avr, address);
    uint8_t *cell = &eeprom_contents(avr)[(data[EEARH] << 8 | data[EEARL]) % EEPROM_SIZE];
    if (value & ~before & EEMWE) avr->eeprom_unlocked_until = unlock_end(avr);
    data[EECR] = value & (EERIE | EEMWE);
    if (value & EEWE && (before & (EEMWE | EEWE)) == EEMWE) {
        *cell = data[EEDR];
        event_schedule(avr->node, &avr->eeprom_done, avr->node->now + avr->eeprom_write_time);
        stall(avr, WRITE_STALL_CYCLES);
    } else if (value & EERE && !(before & EEWE)) {
        data[EEDR] = *cell;
        stall(avr, READ_STALL_CYCLES);
    }
    update_eeprom(avr);
}

void flash_control_write(Avr *avr, unsigned address, uint8_t value) {
    avr->data[address] = value & (SPMIE | SPM_COMMAND);
    avr->spm_unlocked_until = unlock_end(avr) + avr->period;
    avr_request(avr, VECTOR_SPM_READY, value & SPMIE && !(value & SPMEN));
}

static void program_page(Avr *avr, uint32_t address, bool erases) {
    Buffer *flash = &avr->node->flash;
    while (flash->size < FLASH_SIZE) buffer_append(flash, "\xFF", 1);
    uint8_t *page = flash->data + address / FLASH_PAGE * FLASH_PAGE;
    for (unsigned i = 0; i < FLASH_PAGE; i++) page[i] = erases ? 0xFF : page[i] & avr->page[i];
    if (!erases) memset(avr->page, 0xFF, FLASH_PAGE);
    uint32_t word = avr_code_address(avr) / 2;
    free(avr->own_code);
    avr->code = avr->own_code = avr_decode(flash);
    avr->pc = avr->code->at + word;
}

/* The CPU waits while a page is programmed, as boot loaders do by polling. */
int64_t flash_store(Avr *avr) {
    uint8_t *data = avr->data;
    unsigned command = memory_control_read(avr, SPMCSR) & SPM_COMMAND;
    uint32_t address = (data[RAMPZ] & 1) << 16 | data[31] << 8 | data[30];
    if (avr_code_address(avr) < BOOT_START) return 1;
    flash_control_write(avr, SPMCSR, data[SPMCSR] & SPMIE);
    if (command == SPMEN) memcpy(&avr->page[address % FLASH_PAGE & ~1u], data, 2);
    if (command != (PGERS | SPMEN) && command != (PGWRT | SPMEN)) return 1;
    program_page(avr, address, command & PGERS);
    return 1 + avr->page_write_time / avr->period;
}

void memories_reset(Avr *avr) {
    memset(avr->page, 0xFF, FLASH_PAGE);
    update_eeprom(avr);
}

void memories_create(Avr *avr) {
    Node *node = avr->node;
    avr->eeprom_device = node_add_device(node, "eeprom");
    avr->eeprom_amperes = 1e-3 * parameter(node, "processor.eeprom_write_ma");
    avr->eeprom_write_time = time_from_seconds(1e-3 * parameter(node, "processor.eeprom_write_ms"));
    avr->page_write_time = time_from_seconds(1e-3 * parameter(node, "processor.page_write_ms"));
    event_init(node, &avr->eeprom_done, update_eeprom, avr);
}
