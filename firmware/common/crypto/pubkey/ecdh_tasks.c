/* keygen: private key -> public key. agree: private key, peer's public key -> shared secret.
 * The encodings are SEC 1's: big-endian numbers, and a point as 04, x, y. */
#include "flash.h"
#include "koblitz.h"
#include "task.h"
#include "tnaf.h"

#define UNCOMPRESSED 0x04
#define POINT_BYTES (1 + 2 * MB_GF163_BYTES)

static const mb_limb order[MB_SCALAR_LIMBS] MB_FLASH = {
    0xa5ef, 0x99f8, 0xcc0d, 0xa2e0, 0x0108, 0x0002, 0x0000, 0x0000, 0x0000, 0x0000, 0x0004};

static mb_limb private_key[MB_SCALAR_LIMBS];
static const uint8_t *peer_key;
static uint8_t result[POINT_BYTES];

static bool take_private_key(const mb_fields *input, uint8_t field_count) {
    mb_limb limit[MB_SCALAR_LIMBS], any_bits = 0;
    if (input->count != field_count || input->field[0].size != MB_GF163_BYTES) return false;
    mb_limbs_from_bytes(private_key, input->field[0].data, MB_GF163_BYTES);
    for (uint8_t i = 0; i < MB_SCALAR_LIMBS; i++) any_bits |= private_key[i];
    mb_flash_copy(limit, order, sizeof limit);
    return any_bits && mb_limbs_less(private_key, limit, MB_SCALAR_LIMBS);
}

static bool read_peer(mb_point *peer) {
    mb_limbs_from_bytes(peer->x, peer_key + 1, MB_GF163_BYTES);
    mb_limbs_from_bytes(peer->y, peer_key + 1 + MB_GF163_BYTES, MB_GF163_BYTES);
    return peer_key[0] == UNCOMPRESSED && mb_koblitz_is_valid(peer);
}

static bool prepare_keygen(const mb_fields *input) { return take_private_key(input, 1); }

static bool prepare_agree(const mb_fields *input) {
    mb_point peer;
    if (!take_private_key(input, 2) || input->field[1].size != POINT_BYTES) return false;
    peer_key = input->field[1].data;
    return read_peer(&peer);
}

static void run_keygen(void) {
    mb_point point;
    mb_koblitz_multiply_base(&point, private_key);
    result[0] = UNCOMPRESSED;
    mb_limbs_to_bytes(result + 1, point.x, MB_GF163_BYTES);
    mb_limbs_to_bytes(result + 1 + MB_GF163_BYTES, point.y, MB_GF163_BYTES);
}

/* Validates the point again, because that is part of the cost of an agreement. */
static void run_agree(void) {
    mb_point peer;
    mb_gf163 shared;
    if (!read_peer(&peer)) return;
    mb_koblitz_multiply(shared, private_key, &peer);
    mb_limbs_to_bytes(result, shared, MB_GF163_BYTES);
}

static void finish_keygen(mb_fields *output) {
    output->field[0] = (mb_field){result, POINT_BYTES};
    output->count = 1;
}

static void finish_agree(mb_fields *output) {
    output->field[0] = (mb_field){result, MB_GF163_BYTES};
    output->count = 1;
}

const mb_task mb_tasks[] = {
    {prepare_keygen, run_keygen, finish_keygen},
    {prepare_agree, run_agree, finish_agree},
};
const uint8_t mb_task_count = sizeof mb_tasks / sizeof *mb_tasks;
