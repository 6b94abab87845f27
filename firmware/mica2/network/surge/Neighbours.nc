#include "surge.h"

interface Neighbours {
    command void clear();
    /* For every packet heard, whoever it was addressed to. */
    command void hear(const surge_header *header);
    command void hearBeacon(const surge_beacon *beacon);
    /* Once a beacon period: ages the estimates, and chooses the parent. */
    command void endPeriod();
    /* Fills in the parent and the reports. */
    command void describe(surge_beacon *beacon);
    command surge_route route();
}
