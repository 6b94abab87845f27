/* init, then tag or encrypt, then decrypt: (key, nonce, header, data, tag) -> (data, tag).
 * The request's tag gives the size. Data is changed in place, and a MAC returns none of it.
 *
 * An AEAD's decryption must succeed at every repeat, so it takes a sixth field to write to, and
 * returns (plaintext, one byte that says whether the tag was right). */
#include "crypto_mode.h"
#include "task_adapter.h"

enum { KEY, NONCE, HEADER, DATA, TAG, OUTPUT };

static mb_key key;
static const uint8_t *key_bytes;
static mb_message message;

static bool within(uint16_t size, uint8_t least, uint8_t most) {
    return size >= least && size <= most;
}

static bool take_input(const mb_fields *input) {
    const mb_field *field = input->field;
    if (input->count <= TAG) return false;
    key_bytes = field[KEY].data;
    message.nonce = field[NONCE].data;
    message.nonce_size = (uint8_t)field[NONCE].size;
    message.header = field[HEADER].data;
    message.header_size = field[HEADER].size;
    message.input = message.output = field[DATA].data;
    message.size = field[DATA].size;
    message.tag = field[TAG].data;
    message.tag_size = (uint8_t)field[TAG].size;
    return field[KEY].size == MB_KEY_BYTES &&
           within(field[NONCE].size, MB_MIN_NONCE_BYTES, MB_MAX_NONCE_BYTES) &&
           within(field[TAG].size, MB_MIN_TAG_BYTES, MB_MAX_TAG_BYTES) &&
           message.size % MB_DATA_MULTIPLE == 0;
}

static void init(void) {
    mb_key_init(&key, key_bytes);
    MB_NO_TAIL_CALL();
}

static bool set_key(const mb_fields *input) {
    if (!take_input(input)) return false;
    init();
    return true;
}

static void protect(void) {
#if defined MB_IS_MAC
    mb_mac_tag(&key, &message);
#elif defined MB_IS_AEAD
    mb_aead_encrypt(&key, &message);
#else
    mb_mode_encrypt(&key, &message);
#endif
    MB_NO_TAIL_CALL();
}

static void give_result(mb_fields *output) {
    output->field[0] = (mb_field){message.output, message.size};
#ifdef MB_IS_MAC
    output->field[0].size = 0;
#endif
    output->field[1] = (mb_field){message.tag, message.tag_size};
    output->count = 2;
}

/* The key's layout differs between variants, so one use stands for it. */
static void prove_key(mb_fields *output) {
    protect();
    give_result(output);
}

#if defined MB_IS_AEAD
static uint8_t accepted;

static bool set_key_and_output(const mb_fields *input) {
    if (input->count <= OUTPUT || !set_key(input)) return false;
    message.output = input->field[OUTPUT].data;
    return input->field[OUTPUT].size == message.size;
}

static void decrypt(void) { accepted = mb_aead_decrypt(&key, &message); }

static void give_verdict(mb_fields *output) {
    give_result(output);
    output->field[1] = (mb_field){&accepted, 1};
}
#elif defined MB_IS_MODE
static void decrypt(void) {
    mb_mode_decrypt(&key, &message);
    MB_NO_TAIL_CALL();
}
#endif

const mb_task mb_tasks[] = {
    {take_input, init, prove_key},
    {set_key, protect, give_result},
#if defined MB_IS_AEAD
    {set_key_and_output, decrypt, give_verdict},
#elif defined MB_IS_MODE
    {set_key, decrypt, give_result},
#endif
};
const uint8_t mb_task_count = MB_TASK_COUNT;
