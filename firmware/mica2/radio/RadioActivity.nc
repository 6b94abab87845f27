interface RadioActivity {
    /* The channel is clear: the radio is about to turn round, and sealing to start. */
    async event void channelWon();
    /* The frame's last byte has been flushed. */
    async event void frameSent();
    /* A sync word has been received. */
    async event void frameBegins();
}
