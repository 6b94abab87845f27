#include "task.h"

/* What a network application is told, and how it reports. One mote runs many replicates between
 * resets, so configure() must set every variable afresh. */
interface Scenario {
    /* The radio is off, and has its address, mode, power and key. The settings are those of the
     * mote's order, and last only for this call. False refuses them. */
    event bool configure(const mb_field *settings);
    /* A fixed time after the order came, so all the motes start, and later stop, together. */
    event void started();
    /* Stop every timer, and log any totals. The radio goes off when its last frame is out. */
    event void stopped();

    /* True from started() until stopped(). */
    command bool isRunning();
    /* Writes a record to the serial log. It holds up other tasks for 0.2 ms a byte, plus 1.4 ms. */
    command void log(uint8_t kind, const void *data, uint8_t size);
    /* In ticks of about a microsecond; it wraps after 77 minutes. */
    command uint32_t now();
    /* Makes the next back-offs depend on the mote's seed and `salt` alone, so that a packet meets
     * the same ones in every security mode. */
    command void reseed(uint16_t salt);
}
