#include "bench.h"
#include "message.h"
#include "system_tasks.h"

/* What differs between radios. The task is mb_job.task_id. */
interface BenchRadio {
    /* Called with the radio off. `keys` is empty if the request has none. False refuses them. */
    command bool configure(const mb_radio_settings *settings, const mb_field *keys);
    /* Called before each send. A cue goes out once, to a radio that is always on. */
    command void stamp(message_t *message, bool isCue);
    command void describe(message_t *message, mb_receive_report *report);
    /* Called when the window is due. True if the radio stack is to open it later instead. */
    command bool takeWindow();
    /* Called when a frame has been sent or delivered. True if the radio stays on for a while,
     * and then settled() follows. */
    command bool lingers();
    event void settled();
}
