/* Rime's identified broadcast, on one channel at a time, and its one packet buffer. */
#ifndef RIME_H
#define RIME_H

#include <stdint.h>

#define PACKETBUF_SIZE 100

typedef struct {
    uint8_t u8[2];
} rimeaddr_t;

enum { PACKETBUF_ATTR_RSSI, PACKETBUF_ATTR_RADIO_TXPOWER, PACKETBUF_NUM_ATTRS };

struct broadcast_conn;

struct broadcast_callbacks {
    void (*recv)(struct broadcast_conn *connection, rimeaddr_t *sender);
};

struct broadcast_conn {
    const struct broadcast_callbacks *callbacks;
    uint16_t channel;
};

/* Starts and stops duty cycling. */
struct mac_driver {
    int (*on)(void);
    int (*off)(int keep_radio_on);
};

extern const struct mac_driver *const rime_mac;
extern rimeaddr_t rimeaddr_node_addr;
static inline void rimeaddr_set_node_addr(rimeaddr_t *address) { rimeaddr_node_addr = *address; }

/* Also clears the attributes. */
int packetbuf_copyfrom(const void *data, uint16_t size);
void *packetbuf_dataptr(void);
uint16_t packetbuf_datalen(void);
/* The transmit power is the radio's level plus one; 0 is full power. */
int packetbuf_set_attr(uint8_t type, uint16_t value);
uint16_t packetbuf_attr(uint8_t type);

void broadcast_open(struct broadcast_conn *connection, uint16_t channel,
                    const struct broadcast_callbacks *callbacks);
/* Blocks until the frame has gone. Returns 0 if it was dropped. */
int broadcast_send(struct broadcast_conn *connection);

#endif
