#include "bench.h"

/* A family of system tasks: those whose ids have the same upper four bits. */
interface BenchJob {
    /* Returns 0 if prepared() will follow, or else an mb_refusal. */
    command uint8_t prepare();
    event void prepared(error_t error);
    /* Opens and closes the window. */
    command void run();
    event void done();
    command void report(mb_fields *output);
    /* Drops a waiting job, and turns off what the family had turned on. */
    command void release();
    event void released();
}
