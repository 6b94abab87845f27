/* X-MAC's broadcast, and the frame buffer that it shares with Rime. */
#ifndef XMAC_H
#define XMAC_H

#include <stdbool.h>

#include "net/rime.h"

enum { XMAC_TIME_STAMP_SIZE = 3 };

/* Not an 802.15.4 MAC frame. A strobe is a header and a time stamp. */
typedef struct {
    uint16_t type;
    rimeaddr_t sender, receiver;
} xmac_header;

typedef struct {
    xmac_header header;
    uint16_t channel; /* Rime's header: this and the next */
    rimeaddr_t origin;
    uint8_t payload[PACKETBUF_SIZE + XMAC_TIME_STAMP_SIZE];
} xmac_frame;

void xmac_init(void);
/* False if a neighbour is strobing: the frame is then dropped. */
bool xmac_broadcast(xmac_frame *frame, uint8_t payload_size, uint8_t power);
/* Rime supplies this. */
void xmac_deliver(xmac_frame *frame, uint8_t payload_size, int8_t strength);

#endif
