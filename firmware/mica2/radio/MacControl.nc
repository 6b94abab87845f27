interface MacControl {
    /* Acks are on by default. The addressee sends one, and nobody acknowledges a broadcast. */
    command void enableAck();
    command void disableAck();
    /* In bytes: 28 by default, and at least 4. It lasts longer if the frame is not sealed by then. */
    command error_t setPreambleLength(uint16_t bytes);
}
