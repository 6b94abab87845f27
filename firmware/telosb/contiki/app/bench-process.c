/* Joins the task loop of bench.h to Contiki. The trigger is the button's line, P2.7, and the
 * marker is GIO3, P2.6. Contiki cannot turn the UART off, but sleeps with it on. */
#include "dev/uart1.h"
#include "dev/watchdog.h"
#include "jobs.h"
#include "system_tasks.h"

enum { MARKER = 1 << 6 };

PROCESS(mb_bench_process, "motebench");
AUTOSTART_PROCESSES(&mb_bench_process);

static volatile bool request_came;

void mb_keep_alive(void) { watchdog_periodic(); }
void mb_port_write(uint8_t byte) { uart1_writeb(byte); }
uint32_t mb_port_clock_hz(void) { return RTIMER_SECOND; }

void mb_port_marker(bool level) {
    if (level)
        P2OUT |= MARKER;
    else
        P2OUT &= ~MARKER;
}

/* The rtimer has 16 bits, so the tick says how often it has wrapped since the last reading. */
uint32_t mb_port_clock(void) {
    static uint32_t time;
    static clock_time_t last_tick;
    clock_time_t tick = clock_time();
    time += (uint32_t)(clock_time_t)(tick - last_tick) * (RTIMER_SECOND / CLOCK_SECOND);
    last_tick = tick;
    time += (int16_t)(RTIMER_NOW() - (uint16_t)time);
    return time;
}

static int receive_byte(unsigned char byte) {
    if (!mb_receive(byte)) return 0;
    request_came = true;
    process_poll(&mb_bench_process);
    return 1;
}

static uint8_t prepare_computing(void) { return mb_job_computes() ? 0 : MB_NO_SUCH_TASK; }
static void report_nothing(mb_fields *output) {}
static void release_nothing(void) {}

static bool compute(process_event_t event) {
    mb_compute();
    return true;
}

static const mb_contiki_job computing_job = {prepare_computing, compute, report_nothing,
                                             release_nothing};

static const mb_contiki_job *find_job(void) {
#ifdef MB_SENSORS
    if (mb_job.task_id >> 4 == MB_LIGHT_READ >> 4) return &mb_sensing_job;
#endif
#ifdef MB_RADIO
    if (mb_job.task_id >> 4 == MB_RADIO_SEND >> 4) return &mb_radio_job;
#endif
    return &computing_job;
}

static void reply(const mb_contiki_job *job) {
    mb_fields output;
    output.count = 0;
    job->report(&output);
    job->release();
    mb_reply(&output);
}

PROCESS_THREAD(mb_bench_process, ev, data) {
    static const mb_contiki_job *job = &computing_job;
    static uint8_t edges;
    uint8_t refusal;

    if (ev == sensors_event && data == &button_sensor && edges < 2) edges++;

    PROCESS_BEGIN();
    mb_port_marker(false);
    P2DIR |= MARKER;
    MB_DUTY_CYCLE.off(0);
    MB_ACTIVATE(button_sensor);
    uart1_set_input(receive_byte);
    mb_greet();

    for (;;) {
        if (!request_came) PROCESS_WAIT_EVENT_UNTIL(request_came);
        request_came = false;
        job->release();
        job = &computing_job;
        if (!mb_accept()) continue;
        job = find_job();
        if ((refusal = job->prepare())) {
            mb_refuse(refusal);
            continue;
        }
        edges = mb_job.triggered ? 0 : 2;
        mb_ready();
        if (edges < 1) PROCESS_WAIT_EVENT_UNTIL(edges >= 1);
        if (!job->step(PROCESS_EVENT_INIT)) PROCESS_WAIT_EVENT_UNTIL(request_came || job->step(ev));
        if (request_came) continue;
        if (edges < 2) PROCESS_WAIT_EVENT_UNTIL(edges >= 2);
        reply(job);
    }
    PROCESS_END();
}
