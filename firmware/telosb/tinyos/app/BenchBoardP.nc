#include "Timer.h"

module BenchBoardP {
    provides interface BenchClock;
    uses interface Counter<T32khz, uint32_t> as Crystal;
}
implementation {
    async command uint32_t BenchClock.now() { return call Crystal.get(); }
    command uint32_t BenchClock.hz() { return 32768UL; }
    async event void Crystal.overflow() {}
}
