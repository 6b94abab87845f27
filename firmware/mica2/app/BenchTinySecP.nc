#include "bench.h"
#include "system_tasks.h"
#include "tinysec_link.h"

module BenchTinySecP {
    provides interface BenchRadio;
    uses {
        interface TinySecControl;
        interface TinySecMode;
        interface CC1000Control;
        interface MacControl;
        interface RadioActivity;
    }
}
implementation {
    /* The task whose window the radio stack is to open, or 0. */
    norace uint8_t due;

    command bool BenchRadio.configure(const mb_radio_settings *settings, const mb_field *keys) {
        bool plain = settings->security == TINYSEC_DISABLED;
        due = 0;
        call CC1000Control.setRFPower(settings->power);
        call TinySecControl.skipCounterTo(settings->counter);
        call TinySecMode.setReceiveMode(plain ? TINYSEC_RECEIVE_CRC
                                              : TINYSEC_RECEIVE_AUTHENTICATED);
        return call MacControl.setPreambleLength(settings->preamble) == SUCCESS &&
               call TinySecMode.setTransmitMode(settings->security) == SUCCESS &&
               (plain || call TinySecControl.setKey(0, keys->data, keys->size) == SUCCESS);
    }

    command void BenchRadio.describe(message_t *message, mb_receive_report *report) {
        report->strength = message->metadata.strength;
        report->security = message->metadata.security;
    }

    command bool BenchRadio.takeWindow() {
        due = mb_job.task_id;
        return due == MB_RADIO_TRANSMIT || due == MB_RADIO_RECEIVE;
    }

    void openFor(uint8_t id) {
        if (due != id) return;
        due = 0;
        mb_open_window();
    }

    async event void RadioActivity.channelWon() { openFor(MB_RADIO_TRANSMIT); }
    async event void RadioActivity.frameBegins() { openFor(MB_RADIO_RECEIVE); }

    async event void RadioActivity.frameSent() {
        if (mb_job.task_id == MB_RADIO_TRANSMIT) mb_close_window();
    }

    command void BenchRadio.stamp(message_t *message, bool isCue) {}
    command bool BenchRadio.lingers() { return FALSE; }
}
