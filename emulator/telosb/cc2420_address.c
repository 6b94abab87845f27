/* The CC2420's address recognition (SWRS041B, section 18). */
#include <string.h>

#include "telosb/cc2420.h"

enum { IEEE_ADDRESS = 0x160, PAN_ID = 0x168, SHORT_ADDRESS = 0x16A };
enum { PAN_COORDINATOR = 0x1000, ACCEPT_RESERVED = 0x2000 }; /* MDMCTRL0 */
enum { ACCEPT_BEACONS = 0x800 };                             /* IOCFG0 */
enum { BEACON, DATA, ACK, COMMAND };
enum { NO_ADDRESS_MODE, SHORT_MODE = 2, LONG_MODE };
enum { PAN_OFFSET = 3, ADDRESS_OFFSET = 5 };

static AddressVerdict verdict(bool accepted) {
    return accepted ? ADDRESS_ACCEPTED : ADDRESS_REJECTED;
}

static bool is_own_or_broadcast(const uint8_t *field, const uint8_t *own) {
    return !memcmp(field, own, 2) || (field[0] & field[1]) == 0xFF;
}

AddressVerdict cc2420_check_address(const Cc2420 *chip, const uint8_t *frame, unsigned size) {
    if (size < 2) return ADDRESS_UNDECIDED;
    unsigned type = frame[0] & 7, destination = frame[1] >> 2 & 3, source = frame[1] >> 6;
    if (type > COMMAND) return verdict(chip->registers[MDMCTRL0] & ACCEPT_RESERVED);
    if (type == ACK) return ADDRESS_ACCEPTED;
    unsigned address_size = destination == LONG_MODE ? 8 : destination == SHORT_MODE ? 2 : 0;
    if (size < ADDRESS_OFFSET + address_size) return ADDRESS_UNDECIDED;

    const uint8_t *pan = frame + PAN_OFFSET, *address = frame + ADDRESS_OFFSET;
    if (destination == NO_ADDRESS_MODE) {
        bool from_own_pan = source && !memcmp(pan, chip->ram + PAN_ID, 2);
        if (type == BEACON)
            return verdict(from_own_pan || chip->registers[IOCFG0] & ACCEPT_BEACONS);
        return verdict(from_own_pan && chip->registers[MDMCTRL0] & PAN_COORDINATOR);
    }
    if (!address_size || !is_own_or_broadcast(pan, chip->ram + PAN_ID)) return ADDRESS_REJECTED;
    return verdict(destination == LONG_MODE
                       ? !memcmp(address, chip->ram + IEEE_ADDRESS, address_size)
                       : is_own_or_broadcast(address, chip->ram + SHORT_ADDRESS));
}
