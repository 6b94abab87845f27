#include "bench.h"
#include "system_tasks.h"

/* With low-power listening, a window lasts for as long as its frame keeps the radio on. `Power` is
 * the switch that the duty cycle works; this module only watches it. */
module BenchRadioP {
    provides interface BenchRadio;
    uses interface LowPowerListening;
    uses interface CC2420Packet;
    uses interface SplitControl as Power;
}
implementation {
    enum { MAX_POWER = 31 };

    uint16_t interval; /* binary milliseconds, which is how TinyOS takes it */
    uint8_t power;
    bool opensAtWakeUp, closesAtSleep;

    bool isCycling() { return interval && mb_job.task_id < MB_RADIO_CATCH; }

    command bool BenchRadio.configure(const mb_radio_settings *settings, const mb_field *keys) {
        interval = settings->interval_ms;
        power = settings->power;
        opensAtWakeUp = closesAtSleep = FALSE;
        call LowPowerListening.setLocalWakeupInterval(isCycling() ? interval : 0);
        return power <= MAX_POWER && !settings->security && mb_job.task_id != MB_RADIO_TRANSMIT;
    }

    command void BenchRadio.stamp(message_t *message, bool isCue) {
        call LowPowerListening.setRemoteWakeupInterval(message, isCue ? 0 : interval);
        call CC2420Packet.setPower(message, power);
    }

    command void BenchRadio.describe(message_t *message, mb_receive_report *report) {
        report->strength = call CC2420Packet.getRssi(message);
        report->security = 0;
    }

    command bool BenchRadio.takeWindow() {
        opensAtWakeUp = isCycling() && mb_job.task_id == MB_RADIO_RECEIVE;
        return opensAtWakeUp;
    }

    void openIfDue() {
        if (opensAtWakeUp) mb_open_window();
        opensAtWakeUp = FALSE;
    }

    command bool BenchRadio.lingers() {
        openIfDue(); /* if the radio was already awake */
        closesAtSleep = isCycling();
        return closesAtSleep;
    }

    event void Power.startDone(error_t error) { openIfDue(); }

    event void Power.stopDone(error_t error) {
        if (closesAtSleep) signal BenchRadio.settled();
        closesAtSleep = FALSE;
    }
}
