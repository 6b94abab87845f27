/* TEP 107 */
interface Boot {
    event void booted();
}
