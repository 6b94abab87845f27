/* The tasks that use the operating system: their ids and fields. All CPUs are little-endian.
 * motebench/tasks/radio.py and sensing.py are the host's side. */
#ifndef MB_SYSTEM_TASKS_H
#define MB_SYSTEM_TASKS_H

#include <stdint.h>

enum {
    MB_EMPTY_TASK = 0,

    /* In images built with MB_SENSORS. No input. Output: the raw 16-bit reading, or no field if
     * the sensor failed. */
    MB_LIGHT_READ = 0x10,
    MB_SHT11_HUMIDITY,
    MB_SHT11_TEMPERATURE,

    /* In images built with MB_RADIO. Input: mb_radio_settings, the payload, and on Mica2 the keys.
     * The radio is started before mb_ready(), so the idle state is listening, duty-cycled if
     * interval_ms is set. It is stopped by the next job that does not use it. */

    /* From the send call to its completion. Output: mb_send_report. */
    MB_RADIO_SEND = 0x20,
    /* Mica2 only: as MB_RADIO_SEND, but the window is the time on air. */
    MB_RADIO_TRANSMIT,
    /* Sends the cue, an empty frame sent once, to a peer that runs MB_RADIO_ANSWER. The window
     * opens wait_ms after that (on Mica2, at the answer's sync word) and closes when the answer is
     * delivered. Output: the payload and mb_receive_report, or no fields if none came within
     * MB_RECEIVE_PATIENCE_MS + interval_ms. */
    MB_RADIO_RECEIVE,
    /* Idle listening for wait_ms. No output. */
    MB_RADIO_LISTEN,

    /* The peer's tasks. Their radio is always on, whatever interval_ms is, and they wait for
     * their frame until a new request cancels them. */

    /* Output: the first frame's payload and mb_receive_report. */
    MB_RADIO_CATCH,
    /* Waits for the cue, then for wait_ms, then does as MB_RADIO_SEND. */
    MB_RADIO_ANSWER
};

enum { MB_SETTINGS_FIELD, MB_PAYLOAD_FIELD, MB_KEYS_FIELD };
enum { MB_RECEIVE_PATIENCE_MS = 1000, MB_AM_TYPE = 0x4D };

typedef struct {
    uint16_t address;
    uint16_t destination; /* 0xFFFF broadcasts */
    uint16_t wait_ms;
    uint16_t interval_ms; /* TelosB: the low-power listening interval; 0 is always on */
    uint16_t preamble;    /* Mica2: bytes */
    uint16_t counter;     /* Mica2: the first IV counter under these keys */
    uint8_t security;     /* Mica2: 0 none, 1 authenticated, 2 encrypted as well */
    uint8_t power;        /* the radio's own setting: PA_POW, or PA_LEVEL */
} mb_radio_settings;

typedef struct {
    uint8_t error; /* 0 if the frame went out */
    uint8_t acknowledged;
} mb_send_report;

typedef struct {
    uint16_t strength; /* as the radio gives it */
    uint8_t security;
    uint8_t unused;
} mb_receive_report;

#endif
