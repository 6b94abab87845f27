/* apply: (block) -> (block). */
#include "permutation.h"
#include "task_adapter.h"

static uint8_t *block;

static bool take_input(const mb_fields *input) {
    block = input->field[0].data;
    return input->count == 1 && input->field[0].size == MB_BLOCK_BYTES;
}

static void apply(void) {
    mb_permute(block);
    MB_NO_TAIL_CALL();
}

static void give_block(mb_fields *output) {
    output->field[0] = (mb_field){block, MB_BLOCK_BYTES};
    output->count = 1;
}

const mb_task mb_tasks[] = {{take_input, apply, give_block}};
const uint8_t mb_task_count = MB_TASK_COUNT;
