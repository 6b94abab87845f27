#include "tinysec_link.h"

/* TinySec (Karlof, Sastry and Wagner, 2004): the modes and keys of the link. */
module TinySecC {
    provides interface TinySecMode;
    provides interface TinySecControl;
    provides interface FrameCodec;
    uses interface TinySecKeying;
}
implementation {
    uint8_t transmitMode = TINYSEC_AUTH_ONLY;
    norace uint8_t receiveMode = TINYSEC_RECEIVE_AUTHENTICATED;
    norace uint8_t sealingSlot;

    command error_t TinySecMode.setTransmitMode(uint8_t mode) {
        if (mode > TINYSEC_ENCRYPT_AND_AUTH) return EINVAL;
        transmitMode = mode;
        return SUCCESS;
    }

    command error_t TinySecMode.setReceiveMode(uint8_t mode) {
        if (mode > TINYSEC_RECEIVE_ANY) return EINVAL;
        receiveMode = mode;
        return SUCCESS;
    }

    command error_t TinySecControl.setKey(uint8_t slot, const uint8_t *key, uint16_t size) {
        return size <= 0xFF && link_set_key(slot, key, size) ? SUCCESS : EINVAL;
    }

    command void TinySecControl.forgetKeys() { atomic link_forget_keys(); }
    command uint16_t TinySecControl.counter() { atomic return link_counter(); }

    command void TinySecControl.skipCounterTo(uint16_t counter) {
        atomic link_skip_counter_to(counter);
    }

    command bool FrameCodec.admit(message_t *message) {
        message->metadata.security = transmitMode;
        sealingSlot = call TinySecKeying.slotToSeal(message);
        return link_can_seal(sealingSlot, transmitMode);
    }

    async command uint8_t FrameCodec.seal(message_t *message, uint8_t *frame) {
        uint8_t size;
        __nesc_enable_interrupt();
        size = link_seal(sealingSlot, message->metadata.security, &message->header, message->data,
                         frame);
        __nesc_disable_interrupt();
        return size;
    }

    async command bool FrameCodec.beginOpening(const uint8_t *frame, message_t *message) {
        uint8_t mode = link_frame_mode(frame[LINK_LENGTH_AT]);
        bool plain = mode == TINYSEC_DISABLED;
        if (receiveMode == (plain ? TINYSEC_RECEIVE_AUTHENTICATED : TINYSEC_RECEIVE_CRC))
            return FALSE;
        message->metadata.security = mode;
        return link_open_begin(plain ? TINYSEC_NO_KEY : call TinySecKeying.slotToOpen(frame), frame,
                               message->data);
    }

    async command link_verdict FrameCodec.open(uint8_t received, message_t *message) {
        link_verdict verdict;
        __nesc_enable_interrupt();
        verdict = link_open_step(received, &message->header);
        __nesc_disable_interrupt();
        return verdict;
    }

    default command uint8_t TinySecKeying.slotToSeal(message_t *message) { return 0; }
    default async command uint8_t TinySecKeying.slotToOpen(const uint8_t *frame) { return 0; }
}
