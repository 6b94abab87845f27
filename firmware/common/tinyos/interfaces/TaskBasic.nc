/* TEP 106. The compiler turns `post` and `task` into this interface. */
interface TaskBasic {
    async command error_t postTask();
    event void runTask();
}
