#include "tinysec.h"

/* The RAM of one key slot, with the cipher's expanded keys. */
const uint16_t keying_slot_bytes = sizeof(tinysec_key);
