#include "drivers/mb_cc2420.h"
#include "message.h"

/* Powers the CC2420, and sends each frame after a back-off and a clear channel (TEP 126).
 * Acknowledgements are sent by software. Times are in ticks of the crystal. */
module CsmaP {
    provides interface SplitControl;
    provides interface FrameRadio;
    uses interface RadioDelay as Delay;
    uses interface GpioInterrupt as FrameReady;
    uses interface Random;
    uses interface ActiveMessageAddress as Address;
}
implementation {
    enum { OFF, REGULATOR, CRYSTAL, LISTENING, BACKING_OFF, CONFIRMING, ON_AIR, AWAITING_ACK };
    enum { CRYSTAL_POLL = 8, ACK_WAIT = 256, LEAST_BACK_OFF = 10 };
    /* The spans of the back-off: to 9.7 and 2.4 ms, or with wake-up copies to 1.5 and 1.2 ms. */
    enum { INITIAL = 310, CONGESTED = 70, INITIAL_WAKING = 40, CONGESTED_WAKING = 30 };
    /* The turn-round, preamble, delimiter, length and checksum, in bytes' times. */
    enum { AIR_OVERHEAD = 6 + 4 + 1 + 1 + MB_CC2420_TRAILER_SIZE };
    /* 3.5 ms, as long as TinyOS's 400 polls when clang compiles them. It outlasts the longest gap
     * between two copies of a frame. */
    enum { CHECK = 114, BUSY_SAMPLES = 4 };
    /* A channel that is clear may be about to carry an acknowledgement, 192 us after its frame. */
    enum { ACK_TURN_ROUND = 7 };

    uint8_t state;
    message_t *outgoing;
    message_t firstBuffer;
    message_t *incoming = &firstBuffer;

    void wait(uint8_t next, uint16_t ticks) {
        state = next;
        call Delay.start(ticks);
    }

    command error_t SplitControl.start() {
        if (state != OFF) return EALREADY;
        mb_cc2420_regulator(TRUE);
        wait(REGULATOR, MB_CC2420_REGULATOR_TICKS);
        return SUCCESS;
    }

    task void announceStop() { signal SplitControl.stopDone(SUCCESS); }

    command error_t SplitControl.stop() {
        if (state == OFF) return EALREADY;
        call FrameReady.disable();
        call Delay.stop();
        mb_cc2420_regulator(FALSE);
        state = OFF;
        post announceStop();
        return SUCCESS;
    }

    void awaitCrystal() {
        if (!(mb_cc2420_strobe(MB_CC2420_SNOP) & MB_CC2420_CRYSTAL_STABLE)) {
            wait(CRYSTAL, CRYSTAL_POLL);
            return;
        }
        call FrameReady.enableRisingEdge();
        mb_cc2420_strobe(MB_CC2420_SRXON);
        state = LISTENING;
        signal SplitControl.startDone(SUCCESS);
    }

    command bool FrameRadio.detectActivity() {
        uint8_t busy = 0;
        uint16_t start;
        mb_cc2420_await(MB_CC2420_RSSI_VALID, MB_CC2420_RSSI_VALID);
        for (start = mb_read_timer(&TBR); mb_read_timer(&TBR) - start < CHECK;) {
            if (mb_cc2420_has_frame()) return TRUE;
            if (!mb_cc2420_channel_is_clear() && ++busy == BUSY_SAMPLES) return TRUE;
        }
        return FALSE;
    }

    uint8_t frameSize() { return sizeof outgoing->header + outgoing->metadata.payloadSize; }

    void backOff(uint16_t span, uint16_t spanWhenWaking) {
        if (outgoing->metadata.wakeupInterval) span = spanWhenWaking;
        wait(BACKING_OFF, LEAST_BACK_OFF + call Random.rand16() % span);
    }

    command void FrameRadio.resend() { backOff(INITIAL, INITIAL_WAKING); }

    command void FrameRadio.send(message_t *message) {
        outgoing = message;
        mb_cc2420_set_power(message->metadata.hasPower ? message->metadata.power
                                                       : MB_CC2420_FULL_POWER);
        mb_cc2420_load((uint8_t *)&message->header, frameSize(), 0);
        call FrameRadio.resend();
    }

    void sampleChannel() {
        if (mb_cc2420_channel_is_clear())
            wait(CONFIRMING, ACK_TURN_ROUND);
        else
            backOff(CONGESTED, CONGESTED_WAKING);
    }

    void transmitIfClear() {
        uint8_t bytes = AIR_OVERHEAD + frameSize();
        /* An acknowledgement that is going out would look like this frame's own start. */
        bool isFree = !(mb_cc2420_strobe(MB_CC2420_SNOP) & MB_CC2420_TX_ACTIVE);
        if (isFree) mb_cc2420_strobe(MB_CC2420_STXONCCA);
        if (isFree && (mb_cc2420_strobe(MB_CC2420_SNOP) & MB_CC2420_TX_ACTIVE))
            wait(ON_AIR, bytes); /* a tick is a little shorter than a byte */
        else
            backOff(CONGESTED, CONGESTED_WAKING);
    }

    void finishSending() {
        call Delay.stop();
        state = LISTENING;
        signal FrameRadio.sent();
    }

    void leaveAir() {
        mb_cc2420_await(MB_CC2420_TX_ACTIVE, 0);
        if (outgoing->header.control & FRAME_ACK_REQUEST)
            wait(AWAITING_ACK, ACK_WAIT);
        else
            finishSending();
    }

    event void Delay.ended() {
        if (state == REGULATOR) mb_cc2420_start();
        if (state <= CRYSTAL)
            awaitCrystal();
        else if (state == BACKING_OFF)
            sampleChannel();
        else if (state == CONFIRMING)
            transmitIfClear();
        else if (state == ON_AIR)
            leaveAir();
        else
            finishSending();
    }

    void takeAck() {
        if (state != AWAITING_ACK || incoming->header.sequence != outgoing->header.sequence) return;
        outgoing->metadata.wasAcked = TRUE;
        finishSending();
    }

    void takeData(uint8_t size) {
        message_header_t *header = &incoming->header;
        bool isForThisNode = header->destination == call Address.amAddress();
        if (size < sizeof *header || header->group != call Address.amGroup()) return;
        if (!isForThisNode && header->destination != AM_BROADCAST_ADDR) return;
        if (isForThisNode && (header->control & FRAME_ACK_REQUEST))
            mb_cc2420_strobe(MB_CC2420_SACK);
        incoming->metadata.payloadSize = size - sizeof *header;
        incoming = signal FrameRadio.received(incoming);
    }

    task void takeFrame() {
        uint8_t size, type;
        if (state < LISTENING || !mb_cc2420_has_frame()) return;
        size = mb_cc2420_take((uint8_t *)&incoming->header,
                              sizeof incoming->header + TOSH_DATA_LENGTH,
                              &incoming->metadata.strength);
        type = incoming->header.control & FRAME_TYPE_MASK;
        if (type == FRAME_TYPE_ACK && size == FRAME_ACK_SIZE) takeAck();
        if (type == FRAME_TYPE_DATA) takeData(size);
        if (mb_cc2420_has_frame()) post takeFrame();
    }

    async event void FrameReady.fired() { post takeFrame(); }
    async event void Address.changed() {}
}
