/* The benchmark's task loop and its side of the host protocol, shared by every operating system.
 *
 * The application owns the UART, the trigger and sleep, and drives this module:
 *
 *   at boot           UART on; mb_greet()
 *   each UART byte    if (mb_receive(byte)) have mb_accept() called outside the interrupt
 *   mb_accept()       false: nothing to do. True: mb_job is a new job. Prepare it if it is a system
 *                     task (system_tasks.h), then call mb_ready() or mb_refuse()
 *   if triggered      UART off; sleep until the trigger falls
 *   the job           mb_compute(), or a system task between mb_open_window() and mb_close_window()
 *   if triggered      sleep until the trigger has fallen a second time; UART on
 *                     mb_reply()
 */
#ifndef MB_BENCH_H
#define MB_BENCH_H

#include "task.h"

typedef struct {
    uint8_t task_id;
    bool triggered;
    bool inverted_marker;
    uint16_t repeat;
    uint16_t seed; /* for the radio's back-off */
    mb_fields input;
} mb_request;

typedef enum { MB_NO_SUCH_TASK = 1, MB_BAD_INPUT, MB_DEVICE_FAILED } mb_refusal;

extern mb_request mb_job;

void mb_greet(void);
/* Safe in an interrupt. After returning true it drops all input until the request is answered by
 * mb_reply() or mb_refuse(), or given up by mb_allow_cancel(). */
bool mb_receive(uint8_t byte);
bool mb_accept(void);
void mb_ready(void);
void mb_refuse(mb_refusal reason);
/* For a job that may wait for ever: takes input again, which overwrites mb_job.input. If
 * mb_receive() then returns true, drop the job with no reply and call mb_accept(). */
void mb_allow_cancel(void);

/* True for the empty task and for those of mb_tasks. */
bool mb_job_computes(void);
void mb_compute(void);
/* The window and loop of mb_compute(), for a system task that is as brief. */
void mb_repeat(void (*run)(void));
/* Both are safe in an interrupt. Closing a window that is not open does nothing. */
void mb_open_window(void);
void mb_close_window(void);
/* A job that computes supplies its own output: pass an empty one. */
void mb_reply(mb_fields *output);

/* The application supplies these, and mb_keep_alive(). The link supplies _end and __stack, the
 * bounds of the stack. */
void mb_port_write(uint8_t byte); /* blocks; the last two bytes of a frame may be lost */
void mb_port_marker(bool level);
uint32_t mb_port_clock(void); /* counts through all 32 bits, and in any sleep that the job takes */
uint32_t mb_port_clock_hz(void);

#endif
