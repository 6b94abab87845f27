/* Rime broadcasts. A window lasts for as long as its frame keeps the radio on. */
#include "jobs.h"

#ifdef MB_RADIO
#include <string.h>

#include "dev/watchdog.h"
#include "radio-watch.h"
#include "system_tasks.h"

enum { RIME_CHANNEL = 129, MAX_PAYLOAD = 96, BROADCAST_ADDRESS = UINT16_MAX };

static enum {
    SHIFTING_PHASE,
    SENDING,
    AWAITING_CUE,
    PAUSING,
    AWAITING_FRAME,
    LINGERING,
    LISTENING,
    DONE
} state;

static struct broadcast_conn connection;
static struct etimer timer;
static mb_radio_settings settings;
static uint8_t payload[MAX_PAYLOAD], payload_size; /* to send, or as received */
static bool sent, heard;
static mb_send_report send_report;
static mb_receive_report receive_report;

static bool is_peer(void) { return mb_job.task_id >= MB_RADIO_CATCH; }
static bool is_cycling(void) { return settings.interval_ms && !is_peer(); }
static clock_time_t ticks(uint32_t ms) { return (ms * CLOCK_SECOND + 500) / 1000; }

static clock_time_t frame_patience(void) {
    return ticks((uint32_t)MB_RECEIVE_PATIENCE_MS + settings.interval_ms);
}

static void on_sent(struct broadcast_conn *from, int status, int transmissions) {
    send_report.error = status;
    sent = true;
    process_poll(&mb_bench_process);
}

static void on_frame(struct broadcast_conn *from, mb_sender *sender) {
    if (heard || (state != AWAITING_CUE && state != AWAITING_FRAME)) return;
    if (packetbuf_datalen() > sizeof payload) return;
    if (state == AWAITING_FRAME) {
        payload_size = packetbuf_datalen();
        memcpy(payload, packetbuf_dataptr(), payload_size);
        receive_report.strength = packetbuf_attr(PACKETBUF_ATTR_RSSI);
    }
    heard = true;
    process_poll(&mb_bench_process);
}

#if MB_SENDS_IN_BACKGROUND
static const struct broadcast_callbacks callbacks = {on_frame, on_sent};
static void broadcast(void) { broadcast_send(&connection); }
#else
static const struct broadcast_callbacks callbacks = {on_frame};

/* The radio falls into receive after the frame, and looks off during that turn of 192 us. */
static void broadcast(void) {
    enum { TURN_POLLS = 40 };
    on_sent(&connection, !broadcast_send(&connection), 1);
    for (uint8_t polls = TURN_POLLS; polls && mb_watch_radio() == MB_RADIO_OFF;) polls--;
}
#endif

static bool take_input(const mb_field *field, uint8_t count) {
    if (count <= MB_PAYLOAD_FIELD || field[MB_SETTINGS_FIELD].size != sizeof settings ||
        field[MB_PAYLOAD_FIELD].size > sizeof payload)
        return false;
    memcpy(&settings, field[MB_SETTINGS_FIELD].data, sizeof settings);
    payload_size = field[MB_PAYLOAD_FIELD].size;
    memcpy(payload, field[MB_PAYLOAD_FIELD].data, payload_size);
    return settings.destination == BROADCAST_ADDRESS && settings.power <= 31 && !settings.security;
}

static uint8_t prepare(void) {
    static bool is_open;
    if (mb_job.task_id == MB_RADIO_TRANSMIT || mb_job.task_id > MB_RADIO_ANSWER)
        return MB_NO_SUCH_TASK;
    if (!take_input(mb_job.input.field, mb_job.input.count)) return MB_BAD_INPUT;
    rimeaddr_t address = {{settings.address & 0xFF, settings.address >> 8}};
    rimeaddr_set_node_addr(&address);
    if (!is_open) broadcast_open(&connection, RIME_CHANNEL, &callbacks);
    is_open = true;
    state = DONE;
    heard = false;
    if (is_cycling())
        MB_DUTY_CYCLE.on();
    else
        MB_DUTY_CYCLE.off(1);
    return 0;
}

/* Returns when the radio wakes and finds the peer sending. This spins, but before the window. */
static void await_peer(void) {
    clock_time_t start = clock_time(), patience = frame_patience();
    while (mb_watch_radio() != MB_AIR_BUSY && clock_time() - start < patience) watchdog_periodic();
}

static void wait(uint8_t next, clock_time_t interval) {
    state = next;
    etimer_set(&timer, interval);
}

static void send(void) {
    bool is_cue = mb_job.task_id == MB_RADIO_RECEIVE;
    packetbuf_copyfrom(payload, is_cue ? 0 : payload_size);
    packetbuf_set_attr(PACKETBUF_ATTR_RADIO_TXPOWER, settings.power + 1);
    state = SENDING;
    sent = false;
    if (!is_cue) mb_open_window();
    broadcast();
}

static void finish_once_radio_is_off(void) {
    if (is_cycling() && mb_watch_radio() != MB_RADIO_OFF)
        wait(LINGERING, 1);
    else
        state = DONE;
}

static void begin(void) {
    if (is_peer()) {
        state = mb_job.task_id == MB_RADIO_CATCH ? AWAITING_FRAME : AWAITING_CUE;
        etimer_stop(&timer);
        mb_allow_cancel();
    } else if (mb_job.task_id == MB_RADIO_LISTEN) {
        mb_open_window();
        wait(LISTENING, ticks(settings.wait_ms));
    } else {
        /* The cost depends on where in the MAC's period a frame falls, so the seed picks that. */
        wait(SHIFTING_PHASE, mb_job.seed % (CLOCK_SECOND / 2));
    }
}

static void after_pause(void) {
    if (mb_job.task_id == MB_RADIO_ANSWER) {
        send();
        return;
    }
    await_peer();
    mb_open_window();
    wait(AWAITING_FRAME, frame_patience());
}

static void after_timer(void) {
    switch (state) {
    case SHIFTING_PHASE: send(); break;
    case PAUSING: after_pause(); break;
    case LINGERING: finish_once_radio_is_off(); break;
    case AWAITING_FRAME:
    case LISTENING: state = DONE; break;
    default: break;
    }
}

static void after_radio(void) {
    if (state == AWAITING_CUE && heard) {
        heard = false;
        wait(PAUSING, ticks(settings.wait_ms));
    } else if (state == SENDING && sent && mb_job.task_id == MB_RADIO_RECEIVE) {
        wait(PAUSING, ticks(settings.wait_ms));
    } else if ((state == SENDING && sent) || (state == AWAITING_FRAME && heard)) {
        finish_once_radio_is_off();
    }
}

static bool step(process_event_t event) {
    if (event == PROCESS_EVENT_INIT) begin();
    if (event == PROCESS_EVENT_POLL) after_radio();
    if (event == PROCESS_EVENT_TIMER && etimer_expired(&timer)) after_timer();
    if (state != DONE) return false;
    mb_close_window();
    etimer_stop(&timer);
    return true;
}

static void report(mb_fields *output) {
    if (heard) {
        output->field[output->count++] = (mb_field){payload, payload_size};
        output->field[output->count++] =
            (mb_field){(uint8_t *)&receive_report, sizeof receive_report};
    } else if (mb_job.task_id == MB_RADIO_SEND || mb_job.task_id == MB_RADIO_ANSWER) {
        output->field[output->count++] = (mb_field){(uint8_t *)&send_report, sizeof send_report};
    }
}

static void release(void) {
    state = DONE;
    etimer_stop(&timer);
    MB_DUTY_CYCLE.off(0);
}

const mb_contiki_job mb_radio_job = {prepare, step, report, release};
#endif
