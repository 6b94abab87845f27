/* The mote's side of the host protocol, with one table of tasks. The input is a series of pieces:
 * a flag, a 16-bit size, and bytes that are sent raw or in an intact frame. Every intact request
 * gets its answer, and whatever came before, the mote still greets. */
#include "property.h"

/* The mote paints the RAM below its stack. Here that RAM lies above the stack, so it paints none.
 */
#define _end (*ram_start)
#define __stack (*ram_end)
#include "bench.c"
#include "crc16.h"

uint8_t (*ram_start)[], (*ram_end)[];
const uint32_t mb_image_id = 0x7E7D0102;

enum { FLAG = 0x7E, ESCAPE = 0x7D, MOST_REPEATS = 2, LONGEST_PIECE = 1024 };

static uint8_t answer[2 * MB_MAX_FIELD_BYTES], last_kind;
static mb_frame_reader host = {answer, sizeof answer, 0, false};

void mb_port_write(uint8_t byte) {
    if (!mb_frame_read(&host, byte)) return;
    REQUIRE(mb_frame_take(&host) >= 2);
    last_kind = answer[0];
}

void mb_port_marker(bool level) {}
uint32_t mb_port_clock(void) { return 0; }
uint32_t mb_port_clock_hz(void) { return 32768; }
void mb_keep_alive(void) {}

static void deliver(uint8_t byte) {
    if (!mb_receive(byte) || !mb_accept()) return;
    if (!mb_job_computes()) {
        mb_refuse(MB_NO_SUCH_TASK);
        return;
    }
    mb_fields output = {0};
    if (mb_job.repeat > MOST_REPEATS) mb_job.repeat = MOST_REPEATS;
    mb_ready();
    REQUIRE(last_kind == READY);
    mb_compute();
    mb_reply(&output);
}

static void deliver_escaped(uint8_t byte) {
    bool special = byte == FLAG || byte == ESCAPE;
    if (special) deliver(ESCAPE);
    deliver(special ? byte ^ 0x20 : byte);
}

/* Returns the kind of the last answer, or 0. */
static uint8_t ask(const uint8_t *body, size_t size) {
    uint16_t crc = 0xFFFF;
    deliver(FLAG);
    last_kind = 0;
    for (size_t i = 0; i < size; i++) {
        crc = mb_crc16(crc, body[i]);
        deliver_escaped(body[i]);
    }
    deliver_escaped(crc >> 8);
    deliver_escaped(crc & 0xFF);
    deliver(FLAG);
    return last_kind;
}

static void send_piece(input *from) {
    bool framed = next_byte(from) & 1;
    size_t size = next_word(from) % LONGEST_PIECE;
    uint8_t body[LONGEST_PIECE] = {0};
    for (size_t i = 0; i < size; i++) body[i] = next_byte(from);
    if (!framed) {
        for (size_t i = 0; i < size; i++) deliver(body[i]);
        return;
    }
    uint8_t kind = ask(body, size);
    if (size < 2 || size + 2 > sizeof request || (body[0] != RUN && body[0] != HELLO))
        REQUIRE(kind == 0);
    else if (body[0] == RUN)
        REQUIRE((kind == RESULT || kind == REFUSED) && answer[1] == body[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t ram[1] = {0};
    input from = {data, size};
    ram_start = ram_end = &ram;
    while (from.size) send_piece(&from);
    REQUIRE(ask((const uint8_t[]){HELLO, 7}, 2) == GREETING && answer[1] == 7);
    ram_start = ram_end = NULL;
    return 0;
}
