/* The finest clock that keeps counting while mb_job runs. It wraps at 32 bits. */
interface BenchClock {
    async command uint32_t now();
    command uint32_t hz();
}
