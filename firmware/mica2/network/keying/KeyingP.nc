#include "Timer.h"
#include "message.h"

extern const uint16_t keying_slot_bytes;

/* A mote has a ring of keys, and for each neighbour the slots of the keys to and from it. That
 * one table gives network-wide, per-link and group keying. In its turn the mote sends a reading to
 * all its neighbours: in one broadcast if they share a key, and otherwise to each in turn. */
module KeyingP {
    provides interface TinySecKeying;
    uses {
        interface Scenario;
        interface TinySecControl;
        interface AMSend;
        interface Receive;
        interface AMPacket;
        interface Timer<TMilli>;
    }
}
implementation {
    enum { MAX_NEIGHBOURS = 8, SOURCE_AT = 6 };
    enum { SENT, HEARD };

    norace struct {
        uint32_t turnAt, period;
        uint16_t rounds;
        uint8_t payload, neighbours, keys, keyBytes;
    } settings; /* the links follow, and then the keys */
    norace struct {
        am_addr_t address;
        uint8_t slotTo, slotFrom;
    } links[MAX_NEIGHBOURS];
    struct {
        uint32_t frames, elapsed;
        uint16_t keyRam;
    } totals;
    uint16_t heard[MAX_NEIGHBOURS];
    message_t message;
    bool sharesOneKey;
    uint8_t current; /* the link that is being sent to */
    uint16_t round;
    uint32_t began, turnBegan;

    bool takeKeys(const uint8_t *key) {
        uint8_t slot;
        for (slot = 0; slot < settings.keys; slot++, key += settings.keyBytes)
            if (call TinySecControl.setKey(slot, key, settings.keyBytes) != SUCCESS) return FALSE;
        return TRUE;
    }

    event bool Scenario.configure(const mb_field *given) {
        uint16_t linkBytes;
        uint8_t i;
        if (given->size < sizeof settings) return FALSE;
        memcpy(&settings, given->data, sizeof settings);
        linkBytes = settings.neighbours * sizeof *links;
        if (linkBytes > sizeof links ||
            given->size != sizeof settings + linkBytes + settings.keys * settings.keyBytes)
            return FALSE;
        memcpy(links, given->data + sizeof settings, linkBytes);
        memset(heard, 0, sizeof heard);
        totals.frames = totals.elapsed = round = 0;
        totals.keyRam = settings.keys * keying_slot_bytes;
        sharesOneKey = TRUE;
        for (i = 1; i < settings.neighbours; i++) sharesOneKey &= links[i].slotTo == links->slotTo;
        return takeKeys(given->data + sizeof settings + linkBytes);
    }

    /* The number of links if there is none. */
    uint8_t linkTo(am_addr_t address) {
        uint8_t i = 0;
        while (i < settings.neighbours && links[i].address != address) i++;
        return i;
    }

    command uint8_t TinySecKeying.slotToSeal(message_t *outgoing) { return links[current].slotTo; }

    async command uint8_t TinySecKeying.slotToOpen(const uint8_t *frame) {
        uint8_t i = linkTo(frame[SOURCE_AT] | frame[SOURCE_AT + 1] << 8);
        return i < settings.neighbours ? links[i].slotFrom : TINYSEC_NO_KEY;
    }

    void send() {
        am_addr_t to = sharesOneKey ? AM_BROADCAST_ADDR : links[current].address;
        call AMSend.send(to, &message, settings.payload);
    }

    event void Scenario.started() {
        began = call Timer.getNow();
        call Timer.startOneShotAt(began, settings.turnAt);
    }

    event void Timer.fired() {
        if (++round < settings.rounds)
            call Timer.startOneShotAt(began, settings.turnAt + round * settings.period);
        memset(message.data, round, sizeof message.data);
        call Scenario.reseed(round);
        current = 0;
        turnBegan = call Scenario.now();
        send();
    }

    event void AMSend.sendDone(message_t *sent, error_t error) {
        totals.frames += error == SUCCESS;
        if (!sharesOneKey && ++current < settings.neighbours && call Scenario.isRunning())
            send();
        else
            totals.elapsed += call Scenario.now() - turnBegan;
    }

    event message_t *Receive.receive(message_t *arrived, void *payload, uint8_t size) {
        uint8_t i = linkTo(call AMPacket.source(arrived));
        if (i < settings.neighbours) heard[i]++;
        return arrived;
    }

    event void Scenario.stopped() {
        uint8_t i;
        call Timer.stop();
        call Scenario.log(SENT, &totals, sizeof totals);
        for (i = 0; i < settings.neighbours; i++) {
            struct {
                am_addr_t source;
                uint8_t slot;
                uint16_t count;
            } record = {links[i].address, links[i].slotFrom, heard[i]};
            call Scenario.log(HEARD, &record, sizeof record);
        }
    }
}
