#include "Timer.h"
#include "message.h"

/* Low-power listening (TEP 105). A receiver wakes once an interval to check the channel, so a
 * sender repeats its frame for a whole interval. Times are in binary milliseconds. */
module LowPowerListeningP {
    provides interface SplitControl;
    provides interface LowPowerListening;
    provides interface FrameQueue;
    uses interface SplitControl as Power;
    uses interface FrameRadio;
    uses interface Timer<TMilli> as DutyTimer;
    uses interface Timer<TMilli> as RepeatTimer;
}
implementation {
    enum { STOPPED, ASLEEP, WAKING, AWAKE };
    enum { EXTRA_REPEAT_MS = 20, LINGER_MS = 100, NEIGHBOURS = 4 };

    uint8_t state;
    bool isStarting, isStopping;
    uint16_t localInterval;
    message_t *outgoing;
    /* The last frame of a few senders, to drop its copies. */
    struct {
        am_addr_t source;
        uint16_t sequence; /* plus one, so that an unused entry matches nothing */
    } heard[NEIGHBOURS];

    void wake() {
        state = WAKING;
        call DutyTimer.stop();
        call Power.start();
    }

    void sleep() {
        state = ASLEEP;
        call Power.stop();
        call DutyTimer.startOneShot(localInterval);
    }

    void linger() {
        if (localInterval && !outgoing) call DutyTimer.startOneShot(LINGER_MS);
    }

    task void announceStart() { signal SplitControl.startDone(SUCCESS); }

    task void announceStop() {
        isStopping = FALSE;
        signal SplitControl.stopDone(SUCCESS);
    }

    command error_t SplitControl.start() {
        if (isStopping) return EBUSY;
        if (state != STOPPED) return EALREADY;
        isStarting = !localInterval;
        if (isStarting) {
            wake();
        } else {
            sleep();
            post announceStart();
        }
        return SUCCESS;
    }

    void finishSending(error_t error) {
        message_t *message = outgoing;
        outgoing = NULL;
        call RepeatTimer.stop();
        if (state == AWAKE) linger();
        signal FrameQueue.sendDone(message, error);
    }

    command error_t SplitControl.stop() {
        if (isStarting) return EBUSY;
        if (state == STOPPED) return EALREADY;
        state = STOPPED;
        isStopping = TRUE;
        call DutyTimer.stop();
        call Power.stop();
        if (outgoing) finishSending(EOFF);
        post announceStop();
        return SUCCESS;
    }

    void beginSending() {
        uint16_t interval = outgoing->metadata.wakeupInterval;
        call DutyTimer.stop();
        if (interval) call RepeatTimer.startOneShot((uint32_t)interval + EXTRA_REPEAT_MS);
        call FrameRadio.send(outgoing);
    }

    command error_t FrameQueue.send(message_t *message) {
        if (state == STOPPED) return EOFF;
        outgoing = message;
        if (state == AWAKE) beginSending();
        if (state == ASLEEP) wake();
        return SUCCESS;
    }

    command bool FrameQueue.isBusy() { return outgoing != NULL; }

    task void resume() {
        if (state != WAKING) return;
        state = AWAKE;
        if (isStarting) post announceStart();
        isStarting = FALSE;
        if (outgoing)
            beginSending();
        else if (localInterval && !call FrameRadio.detectActivity())
            sleep();
        else
            linger();
    }

    event void Power.startDone(error_t error) { post resume(); }
    event void Power.stopDone(error_t error) {}
    event void RepeatTimer.fired() {}

    event void DutyTimer.fired() {
        if (state == ASLEEP)
            wake();
        else if (localInterval)
            sleep();
    }

    event void FrameRadio.sent() {
        if (call RepeatTimer.isRunning() && !outgoing->metadata.wasAcked)
            call FrameRadio.resend();
        else
            finishSending(SUCCESS);
    }

    event message_t *FrameRadio.received(message_t *message) {
        am_addr_t source = message->header.source;
        uint16_t sequence = message->header.sequence + 1;
        uint8_t slot = source % NEIGHBOURS;
        if (heard[slot].source == source && heard[slot].sequence == sequence) return message;
        heard[slot].source = source;
        heard[slot].sequence = sequence;
        if (state == AWAKE) linger();
        return signal FrameQueue.received(message);
    }

    command void LowPowerListening.setLocalWakeupInterval(uint16_t interval) {
        localInterval = interval;
        if (state == AWAKE) linger();
        if (state == ASLEEP) call DutyTimer.startOneShot(interval);
    }

    command uint16_t LowPowerListening.getLocalWakeupInterval() { return localInterval; }

    command void LowPowerListening.setRemoteWakeupInterval(message_t *message, uint16_t interval) {
        message->metadata.wakeupInterval = interval;
    }

    command uint16_t LowPowerListening.getRemoteWakeupInterval(message_t *message) {
        return message->metadata.wakeupInterval;
    }
}
