#include "message.h"

/* Whole messages, one at a time in each direction. */
interface FrameLink {
    command error_t send(message_t *message);
    event void sendDone(message_t *message, error_t error);
    /* Returns the buffer for the next message. */
    event message_t *receive(message_t *message);
    async command bool usesAcks();
}
