/* TEP 115. EALREADY means that the device is in that state, and no event follows. */
interface SplitControl {
    command error_t start();
    event void startDone(error_t error);
    command error_t stop();
    event void stopDone(error_t error);
}
