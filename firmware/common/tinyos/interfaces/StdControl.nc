/* TEP 115 */
interface StdControl {
    command error_t start();
    command error_t stop();
}
