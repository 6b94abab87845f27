#include "surge.h"

interface MultiHop {
    /* The first beacon goes out after `delay`. Times are in timer ticks. */
    command void start(uint32_t delay, uint32_t period);
    /* What is still queued is dropped. */
    command void stop();
    /* Towards the root, or as a broadcast that nobody forwards if there is no parent. */
    command void send(uint8_t kind, uint16_t light);
    /* At the root. */
    event void arrived(const surge_reading *reading);
}
