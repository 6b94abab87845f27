#include "surge.h"

interface AdaptivePower {
    /* False refuses the settings. */
    command bool configure(const power_settings *settings);
    /* Both are places in the settings' `steps`. */
    command uint8_t step();
    command uint8_t floorStep();
}
