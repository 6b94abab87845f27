#include "message.h"

/* Chooses a key slot, or TINYSEC_NO_KEY, for each protected frame. Unwired, it is slot 0. */
interface TinySecKeying {
    command uint8_t slotToSeal(message_t *message);
    /* Given the frame's first LINK_KEYING_BYTES, which are not yet authenticated. */
    async command uint8_t slotToOpen(const uint8_t *frame);
}
