/* The system tasks of system_tasks.h on Contiki. */
#ifndef MB_JOBS_H
#define MB_JOBS_H

#include "bench.h"
#include "bench_config.h"
#include "versions.h"

typedef struct {
    uint8_t (*prepare)(void); /* returns 0 or an mb_refusal */
    /* Called first with PROCESS_EVENT_INIT, then with each event, until it returns true. */
    bool (*step)(process_event_t event);
    void (*report)(mb_fields *output);
    void (*release)(void); /* turns off what `prepare` turned on; may be repeated */
} mb_contiki_job;

extern const mb_contiki_job mb_sensing_job, mb_radio_job;
extern struct process mb_bench_process;

#endif
