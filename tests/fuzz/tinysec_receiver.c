/* Seals the packet that the input describes, and changes the frame as the rest of it says. The
 * receiver must accept the sealed frame and no other. A 32-bit MAC lets one changed frame in 2^32
 * through by chance; such a finding goes away under another key. */
#include <sanitizer/asan_interface.h>

#include "property.h"
#include "tinysec.h"

static tinysec_key key;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    uint8_t bytes[TINYSEC_KEY_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(37 * i + 11);
    REQUIRE(tinysec_set_key(&key, bytes, sizeof bytes));
    return 0;
}

/* As the radio delivers it. Reading a byte that has not come is a sanitizer report. */
static bool open_bytewise(const tinysec_key *with, const uint8_t *frame, uint8_t size,
                          tinysec_packet *packet) {
    tinysec_opener opener;
    tinysec_verdict verdict = TINYSEC_WAITING;
    uint8_t received = 0;
    ASAN_POISON_MEMORY_REGION(frame, size);
    tinysec_open_begin(&opener, with, frame, packet);
    while (verdict == TINYSEC_WAITING && received < size) {
        ASAN_UNPOISON_MEMORY_REGION(frame, ++received);
        do verdict = tinysec_open_step(&opener, received);
        while (verdict == TINYSEC_WORKING);
    }
    ASAN_UNPOISON_MEMORY_REGION(frame, size);
    return verdict == TINYSEC_ACCEPTED && received == size;
}

static bool opens(const tinysec_key *with, const uint8_t *bytes, uint8_t size,
                  tinysec_packet *packet) {
    static const uint8_t zeros[TINYSEC_MAX_PAYLOAD];
    uint8_t payload[TINYSEC_MAX_PAYLOAD] = {0}, *frame = malloc(size);
    tinysec_packet other = {.payload = payload};
    REQUIRE(frame != NULL);
    memcpy(frame, bytes, size);
    memset(packet->payload, 0, TINYSEC_MAX_PAYLOAD);
    bool accepted = tinysec_open(with, frame, size, packet);
    REQUIRE(open_bytewise(with, frame, size, &other) == accepted);
    REQUIRE(memcmp(packet->payload, accepted ? payload : zeros, TINYSEC_MAX_PAYLOAD) == 0);
    free(frame);
    return accepted;
}

/* Unseen by libFuzzer, which would copy a sealed frame out of a memcmp() and replay it. */
__attribute__((no_sanitize("coverage"), noinline)) static bool
same(const uint8_t *a, const uint8_t *b, uint8_t size) {
    uint8_t difference = 0;
    for (uint8_t i = 0; i < size; i++) difference |= a[i] ^ b[i];
    return difference == 0;
}

static uint8_t seal(input *from, tinysec_packet *packet, uint8_t *frame) {
    static const uint8_t securities[] = {TINYSEC_PLAIN, TINYSEC_AUTH, TINYSEC_AE};
    tinysec_sender sender = {0};
    packet->security = securities[next_byte(from) % sizeof securities];
    packet->size = next_byte(from) % (TINYSEC_MAX_PAYLOAD + 1);
    packet->type = next_byte(from);
    packet->destination = next_word(from);
    sender.address = next_word(from);
    sender.counter = next_word(from);
    for (uint8_t i = 0; i < packet->size; i++) packet->payload[i] = next_byte(from);
    return tinysec_seal(&key, &sender, packet, frame);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t data_size) {
    input from = {data, data_size};
    uint8_t payload[TINYSEC_MAX_PAYLOAD], opened[TINYSEC_MAX_PAYLOAD] = {0};
    uint8_t sealed[UINT8_MAX] = {0}, changed[UINT8_MAX], again[TINYSEC_MAX_FRAME];
    tinysec_packet sent = {.payload = payload}, got = {.payload = opened};
    uint8_t sealed_size = seal(&from, &sent, sealed);
    uint8_t size = sealed_size + next_byte(&from);
    for (uint8_t i = 0; i < size; i++) changed[i] = sealed[i] ^ next_byte(&from);

    bool intact = size == sealed_size && same(changed, sealed, size);
    bool keyed = opens(&key, changed, size, &got);
    REQUIRE(keyed == (intact && sent.security != TINYSEC_PLAIN));
    if (!keyed && opens(NULL, changed, size, &got)) { /* anyone can make a plain frame */
        REQUIRE(got.security == TINYSEC_PLAIN && tinysec_seal(NULL, NULL, &got, again) == size);
        REQUIRE(memcmp(again, changed, size) == 0);
    }
    if (intact) {
        REQUIRE(got.destination == sent.destination && got.type == sent.type);
        REQUIRE(got.security == sent.security && got.size == sent.size);
        REQUIRE(memcmp(opened, payload, sent.size) == 0);
    }
    return 0;
}
