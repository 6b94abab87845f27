#include "message.h"

/* TEP 105. Intervals are in binary milliseconds, and 0 is always on. */
interface LowPowerListening {
    command void setLocalWakeupInterval(uint16_t interval);
    command uint16_t getLocalWakeupInterval();
    command void setRemoteWakeupInterval(message_t *message, uint16_t interval);
    command uint16_t getRemoteWakeupInterval(message_t *message);
}
