#include "Timer.h"
#include "bench.h"
#include "frame.h"
#include "system_tasks.h"

/* A replicate as a job of the benchmark. motebench/network/scenario.py is the host's side. */
module ScenarioP {
    provides interface BenchJob;
    provides interface Scenario;
    uses {
        interface BenchRadio;
        interface SplitControl as RadioControl;
        interface MacControl;
        interface TinySecControl;
        interface ActiveMessageAddress as Address;
        interface ParameterInit<uint16_t> as Seed;
        interface Timer<TMilli>;
    }
}
implementation {
    enum { RADIO_FIELD, TIMING_FIELD, KEY_FIELD, OWN_FIELD, FIELDS };
    enum { IDLE, SETTLING, RUNNING, ENDING };
    enum { RECORD = 'l', TICKS_PER_BYTE = 384 };

    struct {
        uint32_t settle;
        uint32_t duration;
        uint8_t acks;
    } timing;
    uint8_t state;
    uint16_t seed;
    uint32_t orderedAt, records;

    /* Emulated motes get their orders at one instant, and their radios would tick in step. */
    void takeRandomPhase() {
        uint32_t start = mb_port_clock();
        while (mb_port_clock() - start < seed % TICKS_PER_BYTE) continue;
    }

    command uint8_t BenchJob.prepare() {
        const mb_field *field = mb_job.input.field;
        const mb_radio_settings *radio = (const mb_radio_settings *)field[RADIO_FIELD].data;
        if (mb_job.input.count != FIELDS || field[RADIO_FIELD].size != sizeof *radio ||
            field[TIMING_FIELD].size != sizeof timing)
            return MB_BAD_INPUT;
        memcpy(&timing, field[TIMING_FIELD].data, sizeof timing);
        orderedAt = call Timer.getNow();
        records = 0;
        seed = mb_job.seed;
        call Seed.init(seed);
        call Address.setAddress(call Address.amGroup(), radio->address);
        if (timing.acks)
            call MacControl.enableAck();
        else
            call MacControl.disableAck();
        call TinySecControl.forgetKeys();
        if (!call BenchRadio.configure(radio, &field[KEY_FIELD]) ||
            !signal Scenario.configure(&field[OWN_FIELD]))
            return MB_BAD_INPUT;
        takeRandomPhase();
        return call RadioControl.start() == SUCCESS ? 0 : MB_DEVICE_FAILED;
    }

    event void RadioControl.startDone(error_t error) { signal BenchJob.prepared(error); }

    command void BenchJob.run() {
        mb_allow_cancel();
        mb_open_window();
        state = SETTLING;
        call Timer.startOneShotAt(orderedAt, timing.settle);
    }

    void radioIsOff() {
        if (state == ENDING) {
            state = IDLE;
            mb_close_window();
            signal BenchJob.done();
        } else {
            signal BenchJob.released();
        }
    }

    task void stopRadio() {
        error_t error = call RadioControl.stop();
        if (error == EALREADY)
            radioIsOff();
        else if (error != SUCCESS)
            post stopRadio();
    }

    event void RadioControl.stopDone(error_t error) { radioIsOff(); }

    void stop(uint8_t next) {
        bool wasRunning = state == RUNNING;
        state = next;
        call Timer.stop();
        if (wasRunning) signal Scenario.stopped();
        post stopRadio();
    }

    event void Timer.fired() {
        if (state == RUNNING) {
            stop(ENDING);
        } else {
            state = RUNNING;
            call Timer.startOneShot(timing.duration);
            signal Scenario.started();
        }
    }

    command void BenchJob.release() { stop(IDLE); }

    command void BenchJob.report(mb_fields *output) {
        output->field[0].data = (uint8_t *)&records;
        output->field[0].size = sizeof records;
        output->count = 1;
    }

    command void Scenario.log(uint8_t kind, const void *data, uint8_t size) {
        records++;
        mb_frame_begin(RECORD);
        mb_frame_write(&kind, 1);
        mb_frame_write(data, size);
        mb_frame_end();
    }

    command bool Scenario.isRunning() { return state == RUNNING; }
    command uint32_t Scenario.now() { return mb_port_clock(); }
    /* 40503 is 2^16 over the golden ratio. */
    command void Scenario.reseed(uint16_t salt) { call Seed.init(seed ^ salt * 40503u); }

    event void BenchRadio.settled() {}
    async event void Address.changed() {}
}
