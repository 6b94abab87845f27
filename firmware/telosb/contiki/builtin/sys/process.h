/* Processes: protothreads that the kernel resumes with events. */
#ifndef PROCESS_H
#define PROCESS_H

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t process_event_t;
typedef void *process_data_t;

enum {
    PROCESS_EVENT_INIT = 0x81,
    PROCESS_EVENT_POLL,
    PROCESS_EVENT_TIMER = 0x88,
    PROCESS_EVENT_SENSORS
};

struct process {
    struct process *next;
    void (*thread)(uint16_t *resume_at, process_event_t ev, process_data_t data);
    uint16_t resume_at;
    volatile bool polled;
};

/* A wait returns, and the next call jumps back to it through a switch on its line number. So
 * local variables do not survive a wait, and a wait cannot stand inside another switch. */
#define PROCESS_THREAD(name, ev, data)                                                             \
    static void name##_thread(uint16_t *resume_at, process_event_t ev, process_data_t data)
#define PROCESS_BEGIN()                                                                            \
    switch (*resume_at) {                                                                          \
    case 0:
#define PROCESS_WAIT_EVENT_UNTIL(condition)                                                        \
    do {                                                                                           \
        *resume_at = __LINE__;                                                                     \
        return;                                                                                    \
    case __LINE__:;                                                                                \
    } while (!(condition))
#define PROCESS_END()                                                                              \
    }                                                                                              \
    *resume_at = UINT16_MAX

#define PROCESS(name, title)                                                                       \
    PROCESS_THREAD(name, ev, data);                                                                \
    struct process name = {.thread = name##_thread}
#define AUTOSTART_PROCESSES(...) struct process *const autostart_processes[] = {__VA_ARGS__, 0}
#define PROCESS_BROADCAST ((struct process *)0)

extern struct process *process_current;

void process_start(struct process *process, const char *argument);
/* Returns 0, or 1 if the queue is full. Not for interrupts. */
int process_post(struct process *process, process_event_t event, process_data_t data);
/* Safe in an interrupt. */
void process_poll(struct process *process);
/* Serves every poll and one event. */
void process_run(void);
int process_nevents(void);

#endif
