#include "message.h"
#include "tinysec_link.h"

/* The MAC, driven by the radio's byte interrupt, with the timing of TinyOS 1.1.
 *
 * Ciphers run in the handlers with interrupts on, so byteEnded() is re-entered while they do: a
 * frame is sealed as its preamble goes out, and opened block by block as it comes in. No task
 * runs meanwhile, and the states that are entered first keep the two from overlapping. */
module CsmaP {
    provides {
        interface SplitControl;
        interface FrameLink;
        interface MacControl;
        interface RadioActivity;
    }
    uses {
        interface ByteRadio;
        interface CarrierSense;
        interface FrameCodec;
        interface AdcSample as Strength;
        interface ActiveMessageAddress as Address;
        interface Random;
    }
}
implementation {
    enum {
        OFF,
        LISTENING,
        ASSESSING,
        FINDING_SYNC,
        RECEIVING,
        TURNING,
        SENDING_PREAMBLE,
        SENDING_FRAME,
        AWAITING_ACK,
        SENDING_ACK
    };
    enum { PREAMBLE = 0xAA, SYNC = 0x33CC, SYNC_BYTES = 2, ACK = 0xBA83, ACK_LEAD = 0xAB };
    enum { RSSI_CHANNEL = 0, NOT_FOUND = 0xFF, UNSEALED = 0xFF };
    /* In byte times. */
    enum { INITIAL_BACK_OFF = 32, CONGESTION_BACK_OFF = 16, PREAMBLE_TO_LOCK = 3, SYNC_PATIENCE = 3 };
    enum { FLUSH = 4, ACK_WAIT = 4 + 18, ACK_PREAMBLE = 11, ACK_LENGTH = 16 };

    norace uint8_t state;
    norace uint16_t count;  /* of bytes, in this state */
    norace uint8_t backOff; /* 0 if nothing waits for the channel */
    norace uint16_t preambleLength = 28;
    norace bool acksOn = TRUE;

    norace message_t *outgoing;
    norace error_t outcome;
    norace uint8_t sealed[SYNC_BYTES + LINK_MAX_FRAME] = {SYNC >> 8, SYNC & 0xFF};
    norace uint8_t sealedSize;

    message_t firstBuffer;
    norace message_t *incoming = &firstBuffer;
    norace bool delivering, opening;
    norace uint8_t arriving[LINK_MAX_FRAME];
    norace uint8_t expected;
    norace uint8_t older, previous, bitOffset; /* the last two bytes from the radio */

    void enter(uint8_t next) {
        state = next;
        count = 0;
    }

    task void started() { signal SplitControl.startDone(SUCCESS); }
    task void stopped() { signal SplitControl.stopDone(SUCCESS); }

    command error_t SplitControl.start() {
        if (state != OFF) return EALREADY;
        enter(LISTENING);
        call ByteRadio.turnOn();
        call CarrierSense.start();
        post started();
        return SUCCESS;
    }

    command error_t SplitControl.stop() {
        atomic {
            if (state == OFF) return EALREADY;
            if (outgoing || state == SENDING_ACK) return EBUSY;
            state = OFF;
        }
        call ByteRadio.turnOff();
        call CarrierSense.stop();
        post stopped();
        return SUCCESS;
    }

    uint8_t randomWait(uint8_t most) { return (call Random.rand16() & (most - 1)) + 1; }

    command error_t FrameLink.send(message_t *message) {
        uint8_t wait = randomWait(INITIAL_BACK_OFF);
        if (state == OFF) return EOFF;
        if (outgoing) return EBUSY;
        if (!call FrameCodec.admit(message)) return FAIL;
        message->metadata.acknowledged = FALSE;
        outgoing = message;
        outcome = SUCCESS;
        atomic backOff = wait;
        return SUCCESS;
    }

    task void finishSending() {
        message_t *message = outgoing;
        outgoing = NULL;
        signal FrameLink.sendDone(message, outcome);
    }

    task void deliver() {
        incoming = signal FrameLink.receive(incoming);
        atomic delivering = FALSE;
    }

    /* Where in the last three bytes the word ends, as the number of bits that follow it. */
    uint8_t find(uint16_t word, uint8_t byte) {
        uint16_t window = previous << 8 | byte;
        uint8_t above = older, offset;
        for (offset = 0; offset < 8; offset++, above >>= 1) {
            if (window == word) return offset;
            window = window >> 1 | (above & 1 ? 0x8000 : 0);
        }
        return NOT_FOUND;
    }

    bool isPreamble(uint8_t byte) { return byte == PREAMBLE || byte == (uint8_t)~PREAMBLE; }

    void listen(uint8_t byte) {
        count = isPreamble(byte) ? count + 1 : 0;
        if (count >= PREAMBLE_TO_LOCK) {
            if (state == ASSESSING) backOff = randomWait(CONGESTION_BACK_OFF);
            enter(FINDING_SYNC);
        } else if (backOff && --backOff == 0) {
            state = ASSESSING;
            call CarrierSense.assess();
        }
    }

    void findSync(uint8_t byte) {
        bitOffset = count || !isPreamble(byte) ? find(SYNC, byte) : NOT_FOUND;
        if (bitOffset != NOT_FOUND) {
            enter(delivering ? LISTENING : RECEIVING);
            if (delivering) return;
            expected = LINK_MAX_FRAME;
            signal RadioActivity.frameBegins();
            call Strength.request(RSSI_CHANNEL);
        } else {
            count = isPreamble(byte) && isPreamble(previous) ? 0 : count + !isPreamble(byte);
            if (count > SYNC_PATIENCE) enter(LISTENING);
        }
    }

    async event void Strength.ready(uint16_t value) { incoming->metadata.strength = value; }

    /* The time that opening took comes off the ack's preamble, so that the ack ends on time. */
    void accept() {
        message_header_t *header = &incoming->header;
        uint16_t lateness = count - expected;
        am_group_t group = call Address.amGroup();
        if (incoming->metadata.security != TINYSEC_DISABLED) header->group = group;
        enter(LISTENING);
        if (header->group != group) return;
        delivering = TRUE;
        post deliver();
        if (!acksOn || header->destination != call Address.amAddress() || lateness > ACK_LENGTH)
            return;
        state = TURNING;
        call ByteRadio.transmit();
        state = SENDING_ACK;
        count = lateness < ACK_PREAMBLE - 1 ? lateness : ACK_PREAMBLE - 1;
    }

    uint8_t received() { return count < expected ? count : expected; }

    void open() {
        link_verdict verdict;
        uint8_t offered;
        opening = TRUE;
        do {
            offered = received();
            verdict = call FrameCodec.open(offered, incoming);
        } while (verdict == LINK_WORKING || (verdict == LINK_WAITING && offered != received()));
        opening = FALSE;
        if (verdict == LINK_ACCEPTED) accept();
        if (verdict == LINK_REJECTED) enter(LISTENING);
    }

    void receive(uint8_t byte) {
        uint8_t keyingBytes;
        if (count < expected) arriving[count] = (uint16_t)(previous << 8 | byte) >> bitOffset;
        if (++count == LINK_LENGTH_AT + 1) expected = link_frame_size(arriving[LINK_LENGTH_AT]);
        /* open() is re-entered, so the next byte must already find this one. */
        previous = byte;
        keyingBytes = expected < LINK_KEYING_BYTES ? expected : LINK_KEYING_BYTES;
        if (!expected || (count == keyingBytes && !call FrameCodec.beginOpening(arriving, incoming)))
            enter(LISTENING);
        else if (count >= keyingBytes && !opening)
            open();
    }

    async event bool CarrierSense.isIdle() { return state == LISTENING; }

    async event void CarrierSense.assessed(bool clear) {
        if (state != ASSESSING) return;
        if (!clear) {
            backOff = randomWait(CONGESTION_BACK_OFF);
            state = LISTENING;
            return;
        }
        state = TURNING;
        sealedSize = UNSEALED;
        signal RadioActivity.channelWon();
        call ByteRadio.transmit();
        enter(SENDING_PREAMBLE);
        sealedSize = call FrameCodec.seal(outgoing, sealed + SYNC_BYTES);
    }

    void endSending() {
        enter(LISTENING);
        post finishSending();
    }

    /* The preamble goes on until the frame is whole, however slow the cipher. */
    void sendPreamble() {
        if (count < preambleLength) count++;
        if (count < preambleLength || sealedSize == UNSEALED) return;
        if (sealedSize == 0) {
            outcome = FAIL;
            call ByteRadio.listen();
            endSending();
            return;
        }
        state = SENDING_FRAME;
        count = 1;
        call ByteRadio.put(sealed[0]);
    }

    void sendFrame() {
        uint8_t size = SYNC_BYTES + sealedSize;
        call ByteRadio.put(count < size ? sealed[count] : 0);
        if (++count < size + FLUSH) return;
        signal RadioActivity.frameSent();
        call ByteRadio.listen();
        if (acksOn && outgoing->header.destination != AM_BROADCAST_ADDR)
            enter(AWAITING_ACK);
        else
            endSending();
    }

    void awaitAck(uint8_t byte) {
        bool found = find(ACK, byte) != NOT_FOUND;
        outgoing->metadata.acknowledged = found;
        if (found || ++count == ACK_WAIT) endSending();
    }

    void sendAck() {
        const uint8_t code[] = {ACK_LEAD, ACK >> 8, ACK & 0xFF};
        uint8_t at = ++count - ACK_PREAMBLE;
        call ByteRadio.put(at < sizeof code ? code[at] : PREAMBLE);
        if (count <= ACK_LENGTH) return;
        call ByteRadio.listen();
        enter(LISTENING);
    }

    async event void ByteRadio.byteEnded(uint8_t byte) {
        switch (state) {
        case LISTENING:
        case ASSESSING: listen(byte); break;
        case FINDING_SYNC: findSync(byte); break;
        case RECEIVING: receive(byte); return;
        case SENDING_PREAMBLE: sendPreamble(); break;
        case SENDING_FRAME: sendFrame(); break;
        case AWAITING_ACK: awaitAck(byte); break;
        case SENDING_ACK: sendAck(); break;
        }
        older = previous;
        previous = byte;
    }

    command error_t MacControl.setPreambleLength(uint16_t bytes) {
        if (bytes <= PREAMBLE_TO_LOCK) return EINVAL;
        atomic preambleLength = bytes;
        return SUCCESS;
    }

    command void MacControl.enableAck() { acksOn = TRUE; }
    command void MacControl.disableAck() { acksOn = FALSE; }
    async command bool FrameLink.usesAcks() { return acksOn; }
    async event void Address.changed() {}

    default async event void RadioActivity.channelWon() {}
    default async event void RadioActivity.frameSent() {}
    default async event void RadioActivity.frameBegins() {}
}
