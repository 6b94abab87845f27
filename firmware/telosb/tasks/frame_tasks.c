/* One 802.15.4 frame, with no duty cycling and no carrier sense.
 *
 * send:  (key, nonce, frame, two bytes: the clear size and the tag size) -> nothing
 * catch: (a frame's first bytes) -> (the first frame heard that starts so), or nothing */
#include <string.h>

#include "drivers/mb_cc2420.h"
#include "frame_engine.h"
#include "radio_loan.h"
#include "task.h"

enum { KEY, NONCE, FRAME, SIZES, FIELD_COUNT };
enum { LONGEST_TAG = 16 };
#define PATIENCE_TURNS 2500000UL /* about 20 s */

static uint8_t buffer[MB_CC2420_MAX_FRAME];
static mb_plain_frame frame = {buffer};
static mb_field awaited;

static bool is_tag_size(uint8_t size) { return size % 2 == 0 && size != 2 && size <= LONGEST_TAG; }

static bool take_frame(const mb_fields *input) {
    const mb_field *field = input->field;
    if (input->count != FIELD_COUNT || field[KEY].size != MB_FRAME_KEY_BYTES ||
        field[NONCE].size != MB_FRAME_NONCE_BYTES || field[SIZES].size != 2)
        return false;
    frame.nonce = field[NONCE].data;
    frame.size = field[FRAME].size;
    frame.clear_size = field[SIZES].data[0];
    frame.tag_size = field[SIZES].data[1];
    if (field[FRAME].size + frame.tag_size > sizeof buffer || !is_tag_size(frame.tag_size) ||
        frame.clear_size == 0 || frame.clear_size > frame.size || !mb_borrow_radio())
        return false;
    memcpy(buffer, field[FRAME].data, frame.size);
    mb_cc2420_set_power(MB_CC2420_FULL_POWER);
    if (frame.tag_size) mb_engine_init(field[KEY].data, frame.tag_size);
    return true;
}

static void send(void) {
    if (frame.tag_size)
        mb_engine_load(&frame);
    else
        mb_cc2420_load(buffer, frame.size, 0);
    mb_cc2420_transmit();
    mb_cc2420_strobe(MB_CC2420_SRFOFF);
}

static void give_nothing(mb_fields *output) {
    mb_return_radio();
    output->count = 0;
}

static bool start_listening(const mb_fields *input) {
    awaited = input->field[0];
    if (input->count != 1 || !mb_borrow_radio()) return false;
    mb_cc2420_strobe(MB_CC2420_SRXON);
    mb_cc2420_flush();
    return true;
}

static bool take_awaited_frame(void) {
    int8_t strength;
    frame.size = mb_cc2420_take(buffer, sizeof buffer, &strength);
    return frame.size >= awaited.size && memcmp(buffer, awaited.data, awaited.size) == 0;
}

static void catch_frame(void) {
    for (uint32_t turns = PATIENCE_TURNS; turns; turns--) {
        if (mb_cc2420_has_frame() && take_awaited_frame()) return;
        mb_keep_alive();
    }
    frame.size = 0;
}

static void give_frame(mb_fields *output) {
    mb_cc2420_strobe(MB_CC2420_SRFOFF);
    mb_return_radio();
    output->field[0] = (mb_field){buffer, frame.size};
    output->count = frame.size != 0;
}

const mb_task mb_tasks[] = {
    {take_frame, send, give_nothing},
    {start_listening, catch_frame, give_frame},
};
const uint8_t mb_task_count = sizeof mb_tasks / sizeof *mb_tasks;
