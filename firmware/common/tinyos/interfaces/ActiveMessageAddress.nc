#include "AM.h"

interface ActiveMessageAddress {
    async command am_addr_t amAddress();
    async command am_group_t amGroup();
    async command void setAddress(am_group_t group, am_addr_t address);
    async event void changed();
}
