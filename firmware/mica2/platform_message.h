/* A message in memory. Its form on air is in tinysec.h. */
#ifndef PLATFORM_MESSAGE_H
#define PLATFORM_MESSAGE_H

#include "tinysec_link.h"

typedef link_header message_header_t;

typedef struct {
} message_footer_t;

typedef struct {
    uint16_t strength; /* the RSSI pin at the sync word, in ADC counts: lower is stronger */
    uint8_t security;  /* a transmit mode of tinysec_link.h */
    bool acknowledged;
} message_metadata_t;

#endif
