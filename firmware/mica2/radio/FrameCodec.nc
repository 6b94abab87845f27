#include "message.h"
#include "tinysec_link.h"

/* Turns messages into frames and back. The async commands are called in interrupt handlers, and
 * let other interrupts in while a cipher runs. */
interface FrameCodec {
    /* Settles the mode and the key. False if the message cannot be sealed. */
    command bool admit(message_t *message);
    /* Returns the size of the frame, or 0. */
    async command uint8_t seal(message_t *message, uint8_t *frame);
    /* Given LINK_KEYING_BYTES of the frame, or all of a shorter one. False drops it. */
    async command bool beginOpening(const uint8_t *frame, message_t *message);
    async command link_verdict open(uint8_t received, message_t *message);
}
