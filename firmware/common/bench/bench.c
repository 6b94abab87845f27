#include "bench.h"

#include "frame.h"
#include "system_tasks.h"

/* motebench/mote/protocol.py is the host's side. */
enum { HELLO = 'H', RUN = 'R' };
enum { BOOTED = 'b', GREETING = 'g', READY = 'a', REFUSED = 'n', RESULT = 'r' };
enum { TRIGGERED = 1, INVERTED_MARKER = 2 };
enum { PAINT = 0xC5, PAINT_MARGIN = 8, LOOP_CLEARANCE = 32 };

/* Each field follows as a 16-bit size, the data, and a pad byte if the size is odd. */
typedef struct {
    uint8_t kind;
    uint8_t sequence; /* echoed, so that the host can tell a late answer from the one it awaits */
    uint8_t task;
    uint8_t flags;
    uint16_t repeat;
    uint16_t seed;
} request_header;

extern const uint32_t mb_image_id;
extern uint8_t _end[], __stack[];

mb_request mb_job;

static union {
    request_header header;
    uint16_t words[(sizeof(request_header) + MB_MAX_FIELD_BYTES + 3 * MB_MAX_FIELDS + 2) / 2];
} request;
static mb_frame_reader reader = {(uint8_t *)&request, sizeof request, 0, false};
static volatile bool holding_request;
static uint8_t sequence;
static const mb_task *compute_task;
static volatile bool window_is_open;
static uint16_t repeated_stack; /* 0 unless the job went through mb_repeat() */
static volatile uint32_t opened_at, closed_at;

static bool prepare_nothing(const mb_fields *input) { return input->count == 0; }
static void run_nothing(void) {}
static void finish_nothing(mb_fields *output) { output->count = 0; }
static const mb_task empty_task = {prepare_nothing, run_nothing, finish_nothing};

static void begin_answer(uint8_t kind) {
    mb_frame_begin(kind);
    mb_frame_write(&sequence, 1);
}

/* Input is taken again first: the host may answer as soon as it has seen the frame's end. */
static void end_last_answer(void) {
    holding_request = false;
    mb_frame_end();
}

static void send_identity(uint8_t kind) {
    begin_answer(kind);
    mb_frame_write(&mb_image_id, sizeof mb_image_id);
    end_last_answer();
}

void mb_greet(void) { send_identity(BOOTED); }

bool mb_receive(uint8_t byte) {
    if (holding_request) return false;
    holding_request = mb_frame_read(&reader, byte);
    return holding_request;
}

void mb_allow_cancel(void) { holding_request = false; }

static bool split_fields(uint16_t size) {
    uint16_t at = sizeof(request_header);
    mb_job.input.count = 0;
    while (at + 2 <= size && mb_job.input.count < MB_MAX_FIELDS) {
        mb_field *field = &mb_job.input.field[mb_job.input.count++];
        field->size = request.words[at / 2];
        field->data = reader.body + at + 2;
        if (field->size > MB_MAX_FIELD_BYTES) return false;
        at += 2 + field->size + (field->size & 1);
    }
    return at == size;
}

static bool refuse(mb_refusal reason) {
    mb_refuse(reason);
    return false;
}

static bool accept_job(uint16_t size) {
    if (!split_fields(size) || request.header.repeat == 0) return refuse(MB_BAD_INPUT);
    mb_job.task_id = request.header.task;
    mb_job.triggered = (request.header.flags & TRIGGERED) != 0;
    mb_job.inverted_marker = (request.header.flags & INVERTED_MARKER) != 0;
    mb_job.repeat = request.header.repeat;
    mb_job.seed = request.header.seed;
    if (!mb_job_computes()) return true;

    if (mb_job.task_id >= MB_FIRST_COMPUTE_TASK + mb_task_count) return refuse(MB_NO_SUCH_TASK);
    compute_task = mb_job.task_id == MB_EMPTY_TASK
                       ? &empty_task
                       : &mb_tasks[mb_job.task_id - MB_FIRST_COMPUTE_TASK];
    return compute_task->prepare(&mb_job.input) || refuse(MB_BAD_INPUT);
}

bool mb_accept(void) {
    uint16_t size = mb_frame_take(&reader);
    sequence = request.header.sequence;
    if (size > 1 && request.header.kind == RUN) return accept_job(size);
    if (size > 1 && request.header.kind == HELLO)
        send_identity(GREETING);
    else
        holding_request = false;
    return false;
}

void mb_refuse(mb_refusal reason) {
    uint8_t code = reason;
    begin_answer(REFUSED);
    mb_frame_write(&code, 1);
    end_last_answer();
}

static __attribute__((noinline)) void paint_stack(void) {
    volatile uint8_t here = 0;
    uintptr_t limit = (uintptr_t)&here - PAINT_MARGIN;
    for (volatile uint8_t *byte = _end; (uintptr_t)byte < limit; byte++) *byte = PAINT;
}

static uint16_t stack_depth(uintptr_t top) {
    const uint8_t *byte = _end;
    while (*byte == PAINT) byte++;
    return top - (uintptr_t)byte;
}

void mb_ready(void) {
    window_is_open = false;
    opened_at = closed_at = 0;
    repeated_stack = 0;
    mb_port_marker(mb_job.inverted_marker);
    if (!mb_job_computes()) paint_stack();
    begin_answer(READY);
    mb_frame_end();
}

bool mb_job_computes(void) {
    return mb_job.task_id == MB_EMPTY_TASK || mb_job.task_id >= MB_FIRST_COMPUTE_TASK;
}

/* Both edges follow their clock reading by the same time, so the duration has no bias. */
void mb_open_window(void) {
    window_is_open = true;
    opened_at = mb_port_clock();
    mb_port_marker(!mb_job.inverted_marker);
}

void mb_close_window(void) {
    if (!window_is_open) return;
    closed_at = mb_port_clock();
    mb_port_marker(mb_job.inverted_marker);
    window_is_open = false;
}

/* Returns the top of the task's stack. The clearance puts it below the calls that paint, open and
 * close, so that none of those is counted. */
static __attribute__((noinline)) uintptr_t loop(void (*run)(void)) {
    uint8_t clearance[LOOP_CLEARANCE];
    uintptr_t top;
    uint16_t left = mb_job.repeat;
    /* Makes the compiler keep the array whole, and hides where the address comes from. */
    __asm__ volatile("" : "=r"(top) : "0"(clearance) : "memory");
    do {
        run();
        mb_keep_alive();
    } while (--left);
    return top;
}

void mb_repeat(void (*run)(void)) {
    paint_stack();
    mb_open_window();
    uintptr_t top = loop(run);
    mb_close_window();
    repeated_stack = stack_depth(top);
}

void mb_compute(void) { mb_repeat(compute_task->run); }

void mb_reply(mb_fields *output) {
    uint16_t stack = repeated_stack ? repeated_stack : stack_depth((uintptr_t)__stack);
    uint32_t timing[2] = {closed_at - opened_at, mb_port_clock_hz()};
    if (mb_job_computes()) compute_task->finish(output);
    begin_answer(RESULT);
    mb_frame_write(&stack, sizeof stack);
    mb_frame_write(timing, sizeof timing);
    for (uint8_t i = 0; i < output->count; i++) {
        const mb_field *field = &output->field[i];
        mb_frame_write(&field->size, sizeof field->size);
        mb_frame_write(field->data, field->size);
    }
    end_last_answer();
}
