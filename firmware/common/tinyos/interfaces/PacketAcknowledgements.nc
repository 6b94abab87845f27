#include "message.h"

/* TEP 116 */
interface PacketAcknowledgements {
    async command error_t requestAck(message_t *message);
    async command error_t noAck(message_t *message);
    async command bool wasAcked(message_t *message);
}
