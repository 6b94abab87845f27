#include "contiki.h"
#include "dev/button-sensor.h"
#include "dev/light.h"
#include "dev/sht11.h"
#include "drivers/mb_light.h"
#include "drivers/mb_sht11.h"

enum { BUTTON = BIT7, LOCK_OUT = CLOCK_SECOND / 4 };
enum { SHT11_PATIENCE = RTIMER_SECOND / 2 }; /* its longest conversion is 320 ms */

PROCESS(sensors_process, "sensors");

static clock_time_t pressed_at = -(clock_time_t)LOCK_OUT;

static int button_value(int type) { return (P2IN & BUTTON) != 0; }

const struct sensors_sensor button_sensor = {button_value};

unsigned sensors_light1(void) { return mb_light_latest(); }

void sensors_init(void) {
    sht11_init();
    mb_light_start_repeating();
    P2IES |= BUTTON;
    P2IFG = 0;
    P2IE |= BUTTON;
    process_start(&sensors_process, NULL);
}

bool mb_port2_interrupt(void) {
    P2IFG = 0;
    if (clock_time() - pressed_at < LOCK_OUT) return false;
    pressed_at = clock_time();
    process_poll(&sensors_process);
    return true;
}

PROCESS_THREAD(sensors_process, ev, data) {
    if (ev == PROCESS_EVENT_POLL)
        process_post(PROCESS_BROADCAST, sensors_event, (process_data_t)&button_sensor);
}

static unsigned measure(uint8_t measurement) {
    uint16_t result;
    rtimer_clock_t deadline = RTIMER_NOW() + SHT11_PATIENCE;
    if (!mb_sht11_start(measurement)) return UINT16_MAX;
    while (!mb_sht11_is_ready())
        if (RTIMER_CLOCK_LT(deadline, RTIMER_NOW())) return UINT16_MAX;
    return mb_sht11_read_checked(measurement, &result) ? result : UINT16_MAX;
}

void sht11_init(void) { mb_sht11_power(true); }

unsigned sht11_temp(void) { return measure(MB_SHT11_MEASURE_TEMPERATURE); }
unsigned sht11_humidity(void) { return measure(MB_SHT11_MEASURE_HUMIDITY); }
