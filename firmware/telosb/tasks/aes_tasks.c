/* The CC2420's stand-alone AES, with the fields of cipher_tasks.c. The chip cannot decrypt. */
#include "drivers/mb_cc2420.h"
#include "radio_loan.h"
#include "task.h"

enum { AES_BYTES = 16 };

static const uint8_t *key;
static uint8_t *block;

static bool take_input(const mb_fields *input) {
    key = input->field[0].data;
    block = input->field[1].data;
    return input->count == 2 && input->field[0].size == AES_BYTES &&
           input->field[1].size == AES_BYTES && mb_borrow_radio();
}

static void init(void) { mb_cc2420_write_secret(MB_CC2420_KEY0, key); }
static void encrypt(void) { mb_cc2420_encrypt(block); }

static bool set_key(const mb_fields *input) {
    if (!take_input(input)) return false;
    init();
    return true;
}

static void give_block(mb_fields *output) {
    mb_return_radio();
    output->field[0] = (mb_field){block, AES_BYTES};
    output->count = 1;
}

static void prove_key(mb_fields *output) {
    encrypt();
    give_block(output);
}

const mb_task mb_tasks[] = {{take_input, init, prove_key}, {set_key, encrypt, give_block}};
const uint8_t mb_task_count = sizeof mb_tasks / sizeof *mb_tasks;
