#include "surge.h"

/* Surge's link estimator and its choice of parent. */
module NeighboursP {
    provides interface Neighbours;
    uses interface AMPacket;
}
implementation {
    enum { TABLE_SIZE = 16, WINDOW_PERIODS = 5, MIN_REPORTS = 2, MIN_QUALITY = 25, MAX_COST = 1536 };

    typedef struct {
        uint16_t address, parent, lastSequence;
        uint16_t received, missed; /* in this window */
        uint8_t reports;           /* about this mote, likewise */
        uint8_t hops, inbound, outbound;
        bool estimated;
    } neighbour;

    neighbour table[TABLE_SIZE];
    neighbour *parent;
    uint8_t count, periods, hops;

    command void Neighbours.clear() {
        count = periods = 0;
        parent = NULL;
        hops = call AMPacket.address() == SURGE_ROOT ? 0 : SURGE_NO_ROUTE;
    }

    neighbour *vacancy() {
        neighbour *each, *worst = NULL;
        if (count < TABLE_SIZE) return &table[count++];
        for (each = table; each < table + count; each++)
            if (each != parent && (!worst || each->outbound < worst->outbound)) worst = each;
        return worst;
    }

    neighbour *entryFor(const surge_header *header) {
        neighbour *each;
        for (each = table; each < table + count; each++)
            if (each->address == header->sender) return each;
        each = vacancy();
        memset(each, 0, sizeof *each);
        each->address = header->sender;
        each->parent = SURGE_NOBODY;
        each->hops = SURGE_NO_ROUTE;
        each->lastSequence = header->sequence - 1;
        return each;
    }

    command void Neighbours.hear(const surge_header *header) {
        neighbour *sender = entryFor(header);
        int16_t gap = header->sequence - sender->lastSequence - 1;
        if (gap > 0) sender->missed += gap;
        sender->received++;
        sender->lastSequence = header->sequence;
    }

    command void Neighbours.hearBeacon(const surge_beacon *beacon) {
        neighbour *sender = entryFor(&beacon->header);
        uint8_t i;
        sender->parent = beacon->parent;
        sender->hops = beacon->header.hops;
        for (i = 0; i < beacon->count; i++) {
            if (beacon->reports[i].address != call AMPacket.address()) continue;
            sender->outbound = beacon->reports[i].quality;
            sender->reports++;
        }
    }

    /* A neighbour sends at least its beacons, so silence counts as loss. */
    void endWindow(neighbour *each) {
        uint32_t expected = (uint32_t)each->received + each->missed;
        uint8_t share =
            255UL * each->received / (expected < WINDOW_PERIODS ? WINDOW_PERIODS : expected);
        each->inbound = each->estimated ? (each->inbound + 3 * share) / 4 : share;
        each->estimated = TRUE;
        if (each->reports < MIN_REPORTS) each->outbound /= 2;
        each->received = each->missed = each->reports = 0;
    }

    /* 258 for a perfect link. */
    uint32_t cost(const neighbour *each) {
        uint16_t product = (uint16_t)each->inbound * each->outbound;
        return (1UL << 24) / (product ? product : 1);
    }

    bool isCandidate(const neighbour *each) {
        if (each->outbound < MIN_QUALITY) return FALSE;
        if (each->address == SURGE_ROOT) return TRUE;
        return each->hops < SURGE_NO_ROUTE - 1 && each->parent != call AMPacket.address() &&
               each->inbound >= MIN_QUALITY && cost(each) <= MAX_COST;
    }

    void chooseParent() {
        neighbour *each;
        parent = NULL;
        for (each = table; each < table + count; each++) {
            if (!isCandidate(each)) continue;
            if (!parent || each->hops < parent->hops ||
                (each->hops == parent->hops && cost(each) < cost(parent)))
                parent = each;
        }
        hops = parent ? parent->hops + 1 : SURGE_NO_ROUTE;
    }

    command void Neighbours.endPeriod() {
        uint8_t i;
        if (++periods == WINDOW_PERIODS) {
            periods = 0;
            for (i = 0; i < count; i++) endWindow(&table[i]);
        }
        if (call AMPacket.address() != SURGE_ROOT) chooseParent();
    }

    /* The neighbours that this mote hears best. */
    command void Neighbours.describe(surge_beacon *beacon) {
        uint16_t listed = 0; /* a bit for each entry */
        beacon->parent = parent ? parent->address : SURGE_NOBODY;
        for (beacon->count = 0; beacon->count < SURGE_MAX_REPORTS; beacon->count++) {
            surge_report *report = &beacon->reports[beacon->count];
            uint8_t i, best = TABLE_SIZE;
            for (i = 0; i < count; i++) {
                if (listed >> i & 1 || !table[i].estimated) continue;
                if (best == TABLE_SIZE || table[i].inbound > table[best].inbound) best = i;
            }
            if (best == TABLE_SIZE) return;
            listed |= 1u << best;
            report->address = table[best].address;
            report->quality = table[best].inbound;
        }
    }

    command surge_route Neighbours.route() {
        surge_route route = {SURGE_NOBODY, hops, 0};
        if (parent) {
            route.parent = parent->address;
            route.quality = parent->outbound;
        }
        return route;
    }
}
