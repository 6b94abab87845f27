#include "message.h"

/* Whole frames, over a radio that has been started. */
interface FrameRadio {
    command void send(message_t *message);
    /* Sends the last frame again. */
    command void resend();
    event void sent();
    /* A data frame for this node, or a broadcast. Returns the buffer for the next one. */
    event message_t *received(message_t *message);
    /* Polls the channel for a few milliseconds. True if anything is on the air. */
    command bool detectActivity();
}
