#include "jobs.h"

#ifdef MB_SENSORS
#include "dev/sht11.h"
#include "dev/watchdog.h"
#include "system_tasks.h"

/* The SHT11 needs 11 ms after power-up, and the ADC's reference 17 ms. */
enum { SETTLING_TICKS = RTIMER_SECOND / 50, FAILED = UINT16_MAX };

static uint16_t reading;

static uint8_t prepare(void) {
    if (mb_job.task_id > MB_SHT11_TEMPERATURE) return MB_NO_SUCH_TASK;
    if (mb_job.task_id == MB_LIGHT_READ)
        MB_ACTIVATE(light_sensor);
    else
        sht11_init();
    rtimer_clock_t settled = RTIMER_NOW() + SETTLING_TICKS;
    while (RTIMER_CLOCK_LT(RTIMER_NOW(), settled)) watchdog_periodic();
    return 0;
}

static void read_light(void) { reading = MB_READ_LIGHT(); }

/* A light reading is over in microseconds, so it is measured as a computation is. */
static bool step(process_event_t event) {
    if (mb_job.task_id == MB_LIGHT_READ) {
        mb_repeat(read_light);
        return true;
    }
    mb_open_window();
    reading = mb_job.task_id == MB_SHT11_HUMIDITY ? sht11_humidity() : sht11_temp();
    mb_close_window();
    return true;
}

static void report(mb_fields *output) {
    output->field[0] = (mb_field){(uint8_t *)&reading, sizeof reading};
    output->count = reading != FAILED;
}

static void release(void) { MB_DEACTIVATE(light_sensor); }

const mb_contiki_job mb_sensing_job = {prepare, step, report, release};
#endif
