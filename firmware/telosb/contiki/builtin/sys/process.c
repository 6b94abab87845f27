#include "sys/process.h"

enum { QUEUE_SIZE = 8 };

typedef struct {
    struct process *receiver;
    process_data_t data;
} envelope;

struct process *process_current;

static struct process *processes;
static envelope envelopes[QUEUE_SIZE];
static process_event_t events[QUEUE_SIZE];
static uint8_t oldest, queued;
static volatile bool any_polled;

static void resume(struct process *process, process_event_t event, process_data_t data) {
    struct process *caller = process_current;
    process_current = process;
    process->thread(&process->resume_at, event, data);
    process_current = caller;
}

void process_start(struct process *process, const char *argument) {
    process->next = processes;
    processes = process;
    resume(process, PROCESS_EVENT_INIT, (process_data_t)argument);
}

int process_post(struct process *process, process_event_t event, process_data_t data) {
    if (queued == QUEUE_SIZE) return 1;
    uint8_t slot = (oldest + queued++) & (QUEUE_SIZE - 1);
    envelopes[slot] = (envelope){process, data};
    events[slot] = event;
    return 0;
}

void process_poll(struct process *process) {
    process->polled = true;
    any_polled = true;
}

static void serve_polls(void) {
    any_polled = false;
    for (struct process *process = processes; process; process = process->next) {
        if (!process->polled) continue;
        process->polled = false;
        resume(process, PROCESS_EVENT_POLL, 0);
    }
}

static void serve_event(void) {
    envelope letter = envelopes[oldest];
    process_event_t event = events[oldest];
    oldest = (oldest + 1) & (QUEUE_SIZE - 1);
    queued--;
    for (struct process *process = processes; process; process = process->next)
        if (letter.receiver == PROCESS_BROADCAST || letter.receiver == process)
            resume(process, event, letter.data);
}

void process_run(void) {
    if (any_polled) serve_polls();
    if (queued) serve_event();
}

int process_nevents(void) { return queued + any_polled; }
