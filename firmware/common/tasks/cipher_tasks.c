/* init, encrypt, decrypt: (key, block) -> (block). A repeat works on the last one's result. */
#include "block_cipher.h"
#include "task_adapter.h"

static mb_cipher cipher;
static const uint8_t *key;
static uint8_t *block;

static bool take_input(const mb_fields *input) {
    key = input->field[0].data;
    block = input->field[1].data;
    return input->count == 2 && input->field[0].size == MB_KEY_BYTES &&
           input->field[1].size == MB_BLOCK_BYTES;
}

static void init(void) {
    mb_cipher_init(&cipher, key);
    MB_NO_TAIL_CALL();
}

static void encrypt(void) {
    mb_cipher_encrypt(&cipher, block);
    MB_NO_TAIL_CALL();
}

static void decrypt(void) {
    mb_cipher_decrypt(&cipher, block);
    MB_NO_TAIL_CALL();
}

static bool set_key(const mb_fields *input) {
    if (!take_input(input)) return false;
    init();
    return true;
}

static void give_block(mb_fields *output) {
    output->field[0] = (mb_field){block, MB_BLOCK_BYTES};
    output->count = 1;
}

/* The context's layout differs between variants, so an encryption stands for it. */
static void prove_key(mb_fields *output) {
    encrypt();
    give_block(output);
}

const mb_task mb_tasks[] = {
    {take_input, init, prove_key},
    {set_key, encrypt, give_block},
    {set_key, decrypt, give_block},
};
const uint8_t mb_task_count = MB_TASK_COUNT;
