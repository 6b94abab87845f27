#include "Timer.h"
#include "message.h"
#include "system_tasks.h"

/* The radio tasks of system_tasks.h. */
module RadioJobP {
    provides interface BenchJob;
    uses {
        interface BenchRadio;
        interface SplitControl as RadioControl;
        interface AMSend;
        interface Receive;
        interface PacketAcknowledgements as Acks;
        interface ActiveMessageAddress as Address;
        interface ParameterInit<uint16_t> as Seed;
        interface Timer<TMilli>;
    }
}
implementation {
    enum { IDLE, SENDING, SENDING_CUE, PAUSING, LISTENING, AWAITING_FRAME, AWAITING_CUE, SETTLING };

    uint8_t state;
    mb_radio_settings settings;
    message_t outgoing;
    uint8_t payload[TOSH_DATA_LENGTH]; /* to send, or as received */
    uint8_t payloadSize;
    bool caught;
    mb_send_report sendReport;
    mb_receive_report receiveReport;

    uint32_t binaryMs(uint32_t ms) { return (ms * 1024 + 500) / 1000; }

    bool takeInput(const mb_field *field, uint8_t count) {
        mb_field none = {NULL, 0};
        if (count <= MB_PAYLOAD_FIELD || field[MB_SETTINGS_FIELD].size != sizeof settings ||
            field[MB_PAYLOAD_FIELD].size > call AMSend.maxPayloadLength())
            return FALSE;
        memcpy(&settings, field[MB_SETTINGS_FIELD].data, sizeof settings);
        payloadSize = field[MB_PAYLOAD_FIELD].size;
        memcpy(payload, field[MB_PAYLOAD_FIELD].data, payloadSize);
        return call BenchRadio.configure(&settings,
                                         count > MB_KEYS_FIELD ? &field[MB_KEYS_FIELD] : &none);
    }

    command uint8_t BenchJob.prepare() {
        if (mb_job.task_id > MB_RADIO_ANSWER) return MB_NO_SUCH_TASK;
        if (!takeInput(mb_job.input.field, mb_job.input.count)) return MB_BAD_INPUT;
        caught = FALSE;
        call Seed.init(mb_job.seed);
        call Address.setAddress(call Address.amGroup(), settings.address);
        return call RadioControl.start() == SUCCESS ? 0 : MB_DEVICE_FAILED;
    }

    event void RadioControl.startDone(error_t error) { signal BenchJob.prepared(error); }

    void finish() {
        mb_close_window();
        call Timer.stop();
        state = IDLE;
        signal BenchJob.done();
    }

    void finishWhenSettled() {
        state = SETTLING;
        if (call BenchRadio.lingers())
            call Timer.stop();
        else
            finish();
    }

    event void BenchRadio.settled() {
        if (state == SETTLING) finish();
    }

    void openWindow() {
        if (!call BenchRadio.takeWindow()) mb_open_window();
    }

    void wait(uint8_t next, uint32_t ms) {
        state = next;
        call Timer.startOneShot(binaryMs(ms));
    }

    void send(bool isCue) {
        uint8_t size = isCue ? 0 : payloadSize;
        memcpy(call AMSend.getPayload(&outgoing, size), payload, size);
        call BenchRadio.stamp(&outgoing, isCue);
        state = isCue ? SENDING_CUE : SENDING;
        if (!isCue) openWindow();
        sendReport.acknowledged = FALSE;
        sendReport.error = call AMSend.send(settings.destination, &outgoing, size);
        if (sendReport.error != SUCCESS) finish();
    }

    command void BenchJob.run() {
        if (mb_job.task_id == MB_RADIO_LISTEN) {
            mb_open_window();
            wait(LISTENING, settings.wait_ms);
        } else if (mb_job.task_id >= MB_RADIO_CATCH) {
            state = mb_job.task_id == MB_RADIO_CATCH ? AWAITING_FRAME : AWAITING_CUE;
            mb_allow_cancel();
        } else {
            send(mb_job.task_id == MB_RADIO_RECEIVE);
        }
    }

    event void AMSend.sendDone(message_t *message, error_t error) {
        if (state == SENDING_CUE && error == SUCCESS) {
            wait(PAUSING, settings.wait_ms);
        } else if (state != IDLE) {
            finishWhenSettled();
            sendReport.error = error;
            sendReport.acknowledged = call Acks.wasAcked(message);
        }
    }

    event void Timer.fired() {
        if (state != PAUSING) {
            finish();
        } else if (mb_job.task_id == MB_RADIO_ANSWER) {
            send(FALSE);
        } else {
            openWindow();
            wait(AWAITING_FRAME, (uint32_t)MB_RECEIVE_PATIENCE_MS + settings.interval_ms);
        }
    }

    event message_t *Receive.receive(message_t *message, void *data, uint8_t size) {
        if (state == AWAITING_CUE) {
            wait(PAUSING, settings.wait_ms);
        } else if (state == AWAITING_FRAME && size <= sizeof payload) {
            finishWhenSettled();
            caught = TRUE;
            payloadSize = size;
            memcpy(payload, data, size);
            call BenchRadio.describe(message, &receiveReport);
        }
        return message;
    }

    void add(mb_fields *output, void *data, uint16_t size) {
        output->field[output->count].data = data;
        output->field[output->count++].size = size;
    }

    command void BenchJob.report(mb_fields *output) {
        if (caught) {
            add(output, payload, payloadSize);
            add(output, &receiveReport, sizeof receiveReport);
        } else if (mb_job.task_id != MB_RADIO_RECEIVE && mb_job.task_id != MB_RADIO_LISTEN) {
            add(output, &sendReport, sizeof sendReport);
        }
    }

    task void stopRadio() {
        error_t error = call RadioControl.stop();
        if (error == EALREADY)
            signal BenchJob.released();
        else if (error != SUCCESS)
            post stopRadio();
    }

    command void BenchJob.release() {
        state = IDLE;
        call Timer.stop();
        post stopRadio();
    }

    event void RadioControl.stopDone(error_t error) { signal BenchJob.released(); }
    async event void Address.changed() {}
}
