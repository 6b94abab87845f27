#include "message.h"

/* Holds one outgoing frame, whether or not the radio is awake. */
interface FrameQueue {
    command bool isBusy();
    /* Only while it is not busy. */
    command error_t send(message_t *message);
    event void sendDone(message_t *message, error_t error);
    event message_t *received(message_t *message);
}
