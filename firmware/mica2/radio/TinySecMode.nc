#include "tinysec_link.h"

/* By default frames go out with TINYSEC_AUTH_ONLY, and only authenticated ones are received. */
interface TinySecMode {
    command error_t setTransmitMode(uint8_t mode);
    command error_t setReceiveMode(uint8_t mode);
}
