#include "message.h"

interface CC2420Packet {
    async command void setPower(message_t *message, uint8_t level);
    async command int8_t getRssi(message_t *message);
}
