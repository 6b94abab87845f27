#include "Timer.h"
#include "message.h"
#include "tinysec_link.h"

/* Mote 0 sends random payloads, and mote 1 returns them. */
module EchoP {
    uses {
        interface Scenario;
        interface AMSend;
        interface Receive;
        interface AMPacket;
        interface Random;
        interface Timer<TMilli>;
    }
}
implementation {
    enum { SENDER, ECHO };
    enum { TRIAL, SEALING };
    enum { SEALS = 16 };

    struct {
        uint16_t period;
        uint16_t packets;
        uint8_t payload;
    } settings;
    struct {
        uint32_t sent, returned;
    } trial;
    message_t message;
    bool busy;
    uint16_t sequence;
    uint32_t sentAt;

    bool isSender() { return call AMPacket.address() == SENDER; }

    void fill() {
        uint8_t i;
        for (i = 0; i < settings.payload; i++) message.data[i] = call Random.rand16();
    }

    uint32_t sealingTime(uint8_t mode) {
        uint8_t frame[LINK_MAX_FRAME], i;
        uint32_t start;
        fill();
        message.header.length = settings.payload;
        start = call Scenario.now();
        for (i = 0; i < SEALS; i++) link_seal(0, mode, &message.header, message.data, frame);
        return call Scenario.now() - start;
    }

    /* Sealing is timed here, since the radio is off and takes no interrupts. */
    event bool Scenario.configure(const mb_field *given) {
        if (given->size != sizeof settings) return FALSE;
        memcpy(&settings, given->data, sizeof settings);
        if (settings.payload > TOSH_DATA_LENGTH) return FALSE;
        sequence = 0;
        if (isSender() && link_can_seal(0, TINYSEC_AUTH_ONLY)) {
            uint32_t times[] = {sealingTime(TINYSEC_AUTH_ONLY),
                                sealingTime(TINYSEC_ENCRYPT_AND_AUTH)};
            call Scenario.log(SEALING, times, sizeof times);
        }
        return TRUE;
    }

    event void Scenario.started() {
        if (isSender()) call Timer.startPeriodic(settings.period);
    }

    event void Timer.fired() {
        if (++sequence == settings.packets) call Timer.stop();
        if (busy) return;
        call Scenario.reseed(sequence);
        fill();
        sentAt = call Scenario.now();
        busy = call AMSend.send(ECHO, &message, settings.payload) == SUCCESS;
    }

    event void AMSend.sendDone(message_t *sent, error_t error) {
        trial.sent = call Scenario.now() - sentAt;
        busy = FALSE;
    }

    event message_t *Receive.receive(message_t *arrived, void *payload, uint8_t size) {
        trial.returned = call Scenario.now() - sentAt;
        if (busy || size != settings.payload || !call Scenario.isRunning()) return arrived;
        if (!isSender()) {
            memcpy(message.data, payload, size);
            call Scenario.reseed(message.data[0] | message.data[size - 1] << 8);
            busy = call AMSend.send(SENDER, &message, size) == SUCCESS;
        } else if (memcmp(payload, message.data, size) == 0) {
            call Scenario.log(TRIAL, &trial, sizeof trial);
        }
        return arrived;
    }

    event void Scenario.stopped() { call Timer.stop(); }
}
