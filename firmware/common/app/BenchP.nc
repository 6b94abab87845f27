#include "bench.h"
#include "system_tasks.h"

/* Joins the task loop of bench.h to TinyOS. */
module BenchP {
    uses {
        interface Boot;
        interface StdControl as UartControl;
        interface UartStream;
        interface UartByte;
        interface GeneralIO as Marker;
        interface GpioInterrupt as Trigger;
        interface BenchClock;
        interface BenchJob as Job[uint8_t family];
    }
}
implementation {
    enum { AWAITING_REQUEST, PREPARING, ARMED, RUNNING, FINISHED };

    uint8_t state;
    uint8_t family; /* of the last job */
    uint8_t edges;

    void mb_port_write(uint8_t byte) @C() @spontaneous() { call UartByte.send(byte); }
    uint32_t mb_port_clock() @C() @spontaneous() { return call BenchClock.now(); }
    uint32_t mb_port_clock_hz() @C() @spontaneous() { return call BenchClock.hz(); }
    void mb_keep_alive() @C() @spontaneous() {}

    void mb_port_marker(bool level) @C() @spontaneous() {
        if (level)
            call Marker.set();
        else
            call Marker.clr();
    }

    void startUart() {
        call UartControl.start();
        call UartStream.enableReceiveInterrupt();
    }

    event void Boot.booted() {
        call Marker.clr();
        call Marker.makeOutput();
        startUart();
        mb_greet();
    }

    task void accept() {
        /* A job that a request cancels is released even if the request is only a greeting. */
        state = PREPARING;
        call Job.release[family]();
    }

    async event void UartStream.receivedByte(uint8_t byte) {
        if (mb_receive(byte)) post accept();
    }

    task void advance();

    void begin() {
        mb_ready();
        state = ARMED;
        atomic edges = mb_job.triggered ? 0 : 2;
        if (mb_job.triggered) {
            call UartControl.stop();
            call Trigger.enableFallingEdge();
        } else {
            post advance();
        }
    }

    event void Job.released[uint8_t id]() {
        uint8_t refusal;
        state = AWAITING_REQUEST;
        if (!mb_accept()) return;
        family = mb_job.task_id >> 4;
        if (mb_job_computes()) {
            begin();
        } else if ((refusal = call Job.prepare[family]())) {
            mb_refuse(refusal);
        }
    }

    event void Job.prepared[uint8_t id](error_t error) {
        if (error == SUCCESS)
            begin();
        else
            mb_refuse(MB_DEVICE_FAILED);
    }

    async event void Trigger.fired() {
        atomic if (edges < 2) edges++;
        post advance();
    }

    void reply() {
        mb_fields output;
        output.count = 0;
        state = AWAITING_REQUEST;
        if (mb_job.triggered) {
            call Trigger.disable();
            startUart();
        }
        call Job.report[family](&output);
        mb_reply(&output);
    }

    task void advance() {
        uint8_t seen;
        atomic seen = edges;
        if (state == ARMED) {
            state = RUNNING;
            call Job.run[family]();
        } else if (state == FINISHED && seen == 2) {
            reply();
        }
    }

    event void Job.done[uint8_t id]() {
        state = FINISHED;
        post advance();
    }

    /* No family is wired for the tasks that compute. */
    default command uint8_t Job.prepare[uint8_t id]() { return MB_NO_SUCH_TASK; }
    default command void Job.report[uint8_t id](mb_fields *output) {}
    default command void Job.release[uint8_t id]() { signal Job.released[id](); }

    default command void Job.run[uint8_t id]() {
        mb_compute();
        signal Job.done[id]();
    }

    async event void UartStream.sendDone(uint8_t *buffer, uint16_t length, error_t error) {}
    async event void UartStream.receiveDone(uint8_t *buffer, uint16_t length, error_t error) {}
}
