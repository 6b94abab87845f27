#include "message.h"

module LandmarkP {
    provides interface LandmarkTree;
    uses {
        interface AMSend as SendBeacon;
        interface Receive as ReceiveBeacon;
        interface AMSend as SendTrail;
        interface Receive as ReceiveTrail;
        interface AMPacket;
    }
}
implementation {
    enum { MAX_NEIGHBOURS = 64, OUTSIDE = 0xFF };

    /* Only TinySec-AE's header names the sender. */
    typedef struct {
        am_addr_t sender;
        uint8_t depth;
    } notice;

    am_addr_t neighbours[MAX_NEIGHBOURS];
    uint8_t neighbourCount, depth;
    am_addr_t parent, child;
    message_t message;

    command bool LandmarkTree.reset(bool isLandmark, const am_addr_t *given, uint16_t count) {
        if (count > MAX_NEIGHBOURS) return FALSE;
        memcpy(neighbours, given, count * sizeof *given);
        neighbourCount = count;
        depth = isLandmark ? 0 : OUTSIDE;
        parent = child = AM_BROADCAST_ADDR;
        return TRUE;
    }

    message_t *ownNotice() {
        *(notice *)message.data = (notice){call AMPacket.address(), depth};
        return &message;
    }

    command void LandmarkTree.beacon() {
        if (depth != OUTSIDE) call SendBeacon.send(AM_BROADCAST_ADDR, ownNotice(), sizeof(notice));
    }

    command void LandmarkTree.layTrail() {
        if (parent != AM_BROADCAST_ADDR) call SendTrail.send(parent, ownNotice(), sizeof(notice));
    }

    bool isNeighbour(am_addr_t address) {
        uint8_t i;
        for (i = 0; i < neighbourCount; i++)
            if (neighbours[i] == address) return TRUE;
        return FALSE;
    }

    event message_t *ReceiveBeacon.receive(message_t *arrived, void *payload, uint8_t size) {
        const notice *offer = payload;
        if (size == sizeof *offer && offer->depth + 1 < depth && isNeighbour(offer->sender)) {
            parent = offer->sender;
            depth = offer->depth + 1;
        }
        return arrived;
    }

    event message_t *ReceiveTrail.receive(message_t *arrived, void *payload, uint8_t size) {
        if (size == sizeof(notice)) {
            child = ((const notice *)payload)->sender;
            call LandmarkTree.layTrail();
        }
        return arrived;
    }

    command am_addr_t LandmarkTree.up() { return parent; }
    command am_addr_t LandmarkTree.down() { return child; }
    event void SendBeacon.sendDone(message_t *sent, error_t error) {}
    event void SendTrail.sendDone(message_t *sent, error_t error) {}
}
