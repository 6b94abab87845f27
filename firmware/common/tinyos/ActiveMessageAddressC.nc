#include "AM.h"

/* The node's address is TOS_NODE_ID until it is set. */
module ActiveMessageAddressC {
    provides interface ActiveMessageAddress;
}
implementation {
    bool isSet;
    am_addr_t ownAddress;
    am_group_t ownGroup = TOS_AM_GROUP;

    async command am_addr_t ActiveMessageAddress.amAddress() {
        atomic return isSet ? ownAddress : TOS_NODE_ID;
    }

    async command am_group_t ActiveMessageAddress.amGroup() { atomic return ownGroup; }

    async command void ActiveMessageAddress.setAddress(am_group_t group, am_addr_t address) {
        atomic {
            isSet = TRUE;
            ownAddress = address;
            ownGroup = group;
        }
        signal ActiveMessageAddress.changed();
    }

    default async event void ActiveMessageAddress.changed() {}
}
