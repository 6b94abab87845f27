#include "surge.h"

interface RouteActivity {
    event void frameSent(bool isReading);
    /* A beacon has come from the parent, and `route` has its latest estimate. */
    event void parentHeard(surge_route route);
}
