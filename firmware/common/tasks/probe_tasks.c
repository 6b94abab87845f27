/* (key) -> (how many bytes of its context a key set-up writes). For the host alone. */
#include <string.h>

#include "task_adapter.h"

#if defined MB_IS_MAC || defined MB_IS_AEAD
#include "crypto_mode.h"
#define set_key mb_key_init
#else
#include "block_cipher.h"
#define set_key mb_cipher_init
#endif

static _Alignas(16) uint8_t context[UINT16_MAX];
static const uint8_t *key;
static uint16_t written;

static bool take_input(const mb_fields *input) {
    key = input->field[0].data;
    return input->count == 1 && input->field[0].size == MB_KEY_BYTES;
}

/* A written byte can equal one filling, but not both. */
static void probe(void) {
    static const uint8_t fillings[] = {0x55, 0xAA};
    for (uint8_t i = 0; i < sizeof fillings; i++) {
        memset(context, fillings[i], sizeof context);
        set_key((void *)context, key);
        uint16_t end = sizeof context;
        while (end > written && context[end - 1] == fillings[i]) end--;
        written = end;
    }
}

static void give_size(mb_fields *output) {
    output->field[0] = (mb_field){(uint8_t *)&written, sizeof written};
    output->count = 1;
}

const mb_task mb_tasks[] = {{take_input, probe, give_size}};
const uint8_t mb_task_count = MB_TASK_COUNT;
