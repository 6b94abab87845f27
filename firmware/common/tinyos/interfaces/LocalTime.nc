#include "Timer.h"

/* TEP 102 */
interface LocalTime<precision_tag> {
    async command uint32_t get();
}
