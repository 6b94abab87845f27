#include "message.h"

/* TEP 116. The handler returns a buffer for the next message: this one, or another. */
interface Receive {
    event message_t *receive(message_t *message, void *payload, uint8_t length);
}
