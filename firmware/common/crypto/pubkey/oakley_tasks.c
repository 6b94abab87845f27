/* keygen: exponent -> public value. agree: exponent, peer's public value -> shared value. */
#include "oakley.h"
#include "task.h"

static mb_field exponent;
static const uint8_t *peer;
static uint8_t result[MB_OAKLEY_BYTES];

static bool take_exponent(const mb_fields *input, uint8_t field_count) {
    uint8_t any_bits = 0;
    if (input->count != field_count || input->field[0].size > MB_OAKLEY_BYTES) return false;
    exponent = input->field[0];
    for (uint8_t i = 0; i < exponent.size; i++) any_bits |= exponent.data[i];
    return any_bits;
}

static bool prepare_keygen(const mb_fields *input) { return take_exponent(input, 1); }

static bool prepare_agree(const mb_fields *input) {
    if (!take_exponent(input, 2) || input->field[1].size != MB_OAKLEY_BYTES) return false;
    peer = input->field[1].data;
    return mb_oakley_is_valid(peer);
}

static void run_keygen(void) { mb_oakley_keygen(result, exponent.data, (uint8_t)exponent.size); }

static void run_agree(void) {
    mb_oakley_agree(result, exponent.data, (uint8_t)exponent.size, peer);
}

static void finish(mb_fields *output) {
    output->field[0] = (mb_field){result, sizeof result};
    output->count = 1;
}

const mb_task mb_tasks[] = {
    {prepare_keygen, run_keygen, finish},
    {prepare_agree, run_agree, finish},
};
const uint8_t mb_task_count = sizeof mb_tasks / sizeof *mb_tasks;
