#include "bench.h"
#include "system_tasks.h"

/* Refuses whatever TinyOS 2's own CC1000 stack cannot do as asked. */
module BenchPlainRadioP {
    provides interface BenchRadio;
    uses interface CC1000Control;
}
implementation {
    enum { STOCK_PREAMBLE = 6 };

    command bool BenchRadio.configure(const mb_radio_settings *settings, const mb_field *keys) {
        call CC1000Control.setRFPower(settings->power);
        if (mb_job.task_id == MB_RADIO_LISTEN) return TRUE;
        return !settings->security && settings->preamble == STOCK_PREAMBLE &&
               mb_job.task_id != MB_RADIO_TRANSMIT && mb_job.task_id != MB_RADIO_RECEIVE;
    }

    command void BenchRadio.describe(message_t *message, mb_receive_report *report) {}
    command void BenchRadio.stamp(message_t *message, bool isCue) {}
    command bool BenchRadio.takeWindow() { return FALSE; }
    command bool BenchRadio.lingers() { return FALSE; }
}
