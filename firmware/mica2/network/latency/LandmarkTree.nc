#include "AM.h"

/* Every route climbs a spanning tree to its root, the landmark, and then follows the trail that
 * its destination has laid. A next hop is AM_BROADCAST_ADDR where there is none. */
interface LandmarkTree {
    /* Forgets the tree. Only `neighbours` can become the parent. False if they are too many. */
    command bool reset(bool isLandmark, const am_addr_t *neighbours, uint16_t count);
    /* Offers this mote as a parent, if it is in the tree. */
    command void beacon();
    /* Makes this mote the destination. */
    command void layTrail();
    command am_addr_t up();
    command am_addr_t down();
}
