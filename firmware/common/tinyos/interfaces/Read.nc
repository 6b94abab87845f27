/* TEP 114 */
interface Read<val_t> {
    command error_t read();
    event void readDone(error_t result, val_t value);
}
