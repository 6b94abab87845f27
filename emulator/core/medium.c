#include "core/network.h"

#include <stdlib.h>

static Signal *signals_of(const Radio *radio) { return (Signal *)radio->signals.data; }
static size_t signal_count(const Radio *radio) { return radio->signals.size / sizeof(Signal); }

static void release(Burst *burst) {
    if (--burst->references) return;
    buffer_free(&burst->bytes);
    free(burst);
}

static void forget_ended_before(Radio *radio, Time time) {
    Signal *signals = signals_of(radio);
    size_t kept = 0;
    for (size_t i = 0; i < signal_count(radio); i++) {
        if (signals[i].burst->end > time)
            signals[kept++] = signals[i];
        else
            release(signals[i].burst);
    }
    radio->heard_at = later(radio->heard_at, time); /* before that it may name a freed burst */
    radio->signals.size = kept * sizeof(Signal);
}

void radio_init(Radio *radio, Node *node, Time lookahead) {
    radio->node = node;
    radio->random = random_fork(node->network->seed, 2 * node->index + 1);
    node->radio = radio;
    node->network->lookahead = earlier(node->network->lookahead, later(lookahead, 1));
}

void radio_destroy(Radio *radio) {
    forget_ended_before(radio, NEVER);
    buffer_free(&radio->signals);
    if (radio->sending) release(radio->sending);
}

/* A smooth normal process, the same in both directions of a link. It is a function of the time
   alone: independent values one fading time apart, blended so that the variance stays constant. */
static double fading_db(const Network *network, unsigned a, unsigned b, Time at) {
    const Medium *medium = &network->medium;
    if (medium->fading_db == 0) return 0;
    uint64_t pair = a < b ? (uint64_t)b << 32 | a : (uint64_t)a << 32 | b;
    uint64_t link = random_fork(network->seed, pair);
    uint64_t knot = (uint64_t)(at / medium->fading_time);
    uint64_t before = random_fork(link, knot), after = random_fork(link, knot + 1);
    double share = (double)(at % medium->fading_time) / (double)medium->fading_time;
    return medium->fading_db *
           (sqrt(1 - share) * random_normal(&before) + sqrt(share) * random_normal(&after));
}

static bool in_band(double frequency_hz, const Radio *radio, const Burst *burst) {
    return 2 * fabs(burst->frequency_hz - frequency_hz) <= radio->bandwidth_hz;
}

static bool precedes(const Burst *a, const Burst *b) {
    return a->start < b->start || (a->start == b->start && a->sender < b->sender);
}

static Radio *receiver_of(const Node *sender, const Link *link) {
    const Network *network = sender->network;
    bool exists = link->receiver < network->node_count && link->receiver != sender->index;
    return exists ? network->nodes[link->receiver]->radio : NULL;
}

static void expect_change(Radio *radio, const Burst *burst, Time at) {
    if (in_band(radio->heard_hz, radio, burst))
        radio->heard.until = earlier(radio->heard.until, at);
}

static void reach(Radio *radio, Burst *burst, double gain_db) {
    Node *node = radio->node;
    Network *network = node->network;
    forget_ended_before(radio, network->now - BURST_MEMORY);
    expect_change(radio, burst, burst->start);
    gain_db += fading_db(network, burst->sender, node->index, burst->start);
    Signal signal = {burst, to_milliwatts(burst->power_dbm + gain_db)};
    burst->references++;
    buffer_append(&radio->signals, &signal, sizeof signal);
    Signal *signals = signals_of(radio);
    size_t i = signal_count(radio) - 1;
    for (; i && precedes(burst, signals[i - 1].burst); i--) signals[i] = signals[i - 1];
    signals[i] = signal;
    if (!radio->announce || !node->powered) return;
    radio->announce(radio->context, burst->start);
    network_note_activity(network, node);
}

void radio_begin(Radio *radio, Time start, Time byte_time, double power_dbm) {
    radio_end(radio, start);
    Node *node = radio->node;
    Burst *burst = radio->sending = allocate_zeroed(sizeof *burst);
    *burst = (Burst){start, NEVER, byte_time, radio->frequency_hz, power_dbm, {0}, node->index, 1};
    const Link *links = (const Link *)node->links.data;
    for (size_t i = 0; i < node->links.size / sizeof *links; i++) {
        Radio *receiver = receiver_of(node, &links[i]);
        if (receiver) reach(receiver, burst, links[i].gain_db);
    }
}

void radio_put(Radio *radio, uint8_t byte) {
    if (radio->sending) buffer_append(&radio->sending->bytes, &byte, 1);
}

static void log_burst(Medium *medium, const Burst *burst) {
    LoggedBurst entry = {time_in_seconds(burst->start),
                         time_in_seconds(burst->end),
                         burst->frequency_hz,
                         burst->power_dbm,
                         burst->sender,
                         (uint32_t)burst->bytes.size};
    buffer_append(&medium->log, &entry, sizeof entry);
    buffer_append(&medium->log, burst->bytes.data, burst->bytes.size);
}

void radio_end(Radio *radio, Time end) {
    Burst *burst = radio->sending;
    if (!burst) return;
    radio->sending = NULL;
    burst->end = later(end, burst->start);
    const Link *links = (const Link *)radio->node->links.data;
    for (size_t i = 0; i < radio->node->links.size / sizeof *links; i++) {
        Radio *receiver = receiver_of(radio->node, &links[i]);
        if (receiver) expect_change(receiver, burst, burst->end);
    }
    radio->radiated_j +=
        1e-3 * to_milliwatts(burst->power_dbm) * time_in_seconds(burst->end - burst->start);
    Medium *medium = &radio->node->network->medium;
    if (medium->logging && burst->end > burst->start) log_burst(medium, burst);
    release(burst);
}

static Air survey(const Radio *radio, Time at) {
    Air air = {{NULL, 0}, radio->noise_mw, NEVER};
    const Signal *signals = signals_of(radio);
    for (size_t i = 0; i < signal_count(radio); i++) {
        const Burst *burst = signals[i].burst;
        if (burst->end <= at || !in_band(radio->frequency_hz, radio, burst)) continue;
        air.until = earlier(air.until, burst->start > at ? burst->start : burst->end);
        if (burst->start > at) break;
        air.total_mw += signals[i].milliwatts;
        if (signals[i].milliwatts > air.strongest.milliwatts) air.strongest = signals[i];
    }
    return air;
}

Air radio_listen(Radio *radio, Time at) {
    if (at < radio->heard_at || at >= radio->heard.until ||
        radio->heard_hz != radio->frequency_hz) {
        radio->heard = survey(radio, at);
        radio->heard_at = at;
        radio->heard_hz = radio->frequency_hz;
    }
    return radio->heard;
}

Signal radio_next_signal(Radio *radio, Time after) {
    Signal first = {NULL, 0};
    const Signal *signals = signals_of(radio);
    for (size_t i = 0; i < signal_count(radio); i++) {
        const Burst *burst = signals[i].burst;
        if (burst->start <= after || !in_band(radio->frequency_hz, radio, burst)) continue;
        if (first.burst && burst->start > first.burst->start) break;
        if (signals[i].milliwatts > first.milliwatts) first = signals[i];
    }
    return first;
}

double radio_sinr(Radio *radio, Signal signal, Time at) {
    if (at < signal.burst->start || at >= signal.burst->end) return 0;
    double others_mw = radio_listen(radio, at).total_mw - signal.milliwatts;
    return signal.milliwatts / fmax(others_mw, radio->noise_mw);
}

uint8_t radio_corrupt(Radio *radio, uint8_t bits, double bit_error_rate) {
    if (bit_error_rate < 1e-12) return bits;
    uint32_t threshold = (uint32_t)(fmin(bit_error_rate, 0.5) * 0x1p32);
    for (unsigned bit = 0; bit < 8; bit += 2) {
        uint64_t draw = random_next(&radio->random);
        bits ^= (((uint32_t)draw < threshold) | (draw >> 32 < threshold) << 1) << bit;
    }
    return bits;
}
