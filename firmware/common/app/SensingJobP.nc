#include "system_tasks.h"

module SensingJobP {
    provides interface BenchJob;
    uses interface Read<uint16_t> as Light;
    uses interface Read<uint16_t> as Humidity;
    uses interface Read<uint16_t> as Temperature;
}
implementation {
    uint16_t reading;
    bool succeeded;

    task void announce() { signal BenchJob.prepared(SUCCESS); }

    command uint8_t BenchJob.prepare() {
        if (mb_job.task_id > MB_SHT11_TEMPERATURE) return MB_NO_SUCH_TASK;
        post announce();
        return 0;
    }

    void finish(error_t error, uint16_t value) {
        mb_close_window();
        succeeded = error == SUCCESS;
        reading = value;
        signal BenchJob.done();
    }

    error_t startReading() {
        if (mb_job.task_id == MB_LIGHT_READ) return call Light.read();
        return mb_job.task_id == MB_SHT11_HUMIDITY ? call Humidity.read() : call Temperature.read();
    }

    command void BenchJob.run() {
        mb_open_window();
        if (startReading() != SUCCESS) finish(FAIL, 0);
    }

    event void Light.readDone(error_t error, uint16_t value) { finish(error, value); }
    event void Humidity.readDone(error_t error, uint16_t value) { finish(error, value); }
    event void Temperature.readDone(error_t error, uint16_t value) { finish(error, value); }

    command void BenchJob.report(mb_fields *output) {
        output->field[0].data = (uint8_t *)&reading;
        output->field[0].size = sizeof reading;
        output->count = succeeded;
    }

    command void BenchJob.release() { signal BenchJob.released(); }

    default command error_t Humidity.read() { return FAIL; }
    default command error_t Temperature.read() { return FAIL; }
}
