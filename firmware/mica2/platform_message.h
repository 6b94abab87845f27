/* A message in memory. Its form on air is in tinysec.h. */
#ifndef PLATFORM_MESSAGE_H
#define PLATFORM_MESSAGE_H

typedef struct {
    uint16_t destination;
    uint16_t source; /* as received: 0xFFFF unless the frame has an IV, which holds it */
    uint8_t type;
    uint8_t length;
    uint8_t group;
} message_header_t;

typedef struct {
} message_footer_t;

typedef struct {
    uint16_t strength; /* the RSSI pin at the sync word, in ADC counts: lower is stronger */
    uint8_t security;  /* a transmit mode of tinysec_link.h */
    bool acknowledged;
} message_metadata_t;

#endif
