/* TEP 106 */
interface Scheduler {
    command bool runNextTask();
    command void taskLoop();
}
