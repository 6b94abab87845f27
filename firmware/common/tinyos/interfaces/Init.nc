/* TEP 107 */
interface Init {
    command error_t init();
}
