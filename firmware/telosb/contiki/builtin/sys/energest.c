#include "sys/energest.h"

struct energest_account energest_accounts[ENERGEST_TYPE_MAX];

void energest_flush(void) {
    for (uint8_t type = 0; type < ENERGEST_TYPE_MAX; type++) {
        if (!energest_accounts[type].is_on) continue;
        energest_off(type);
        energest_on(type);
    }
}
