#include <string.h>

#include "drivers/mb_cc2420.h"
#include "net/xmac.h"

rimeaddr_t rimeaddr_node_addr;

static xmac_frame packet;
static uint8_t packet_size;
static uint16_t attributes[PACKETBUF_NUM_ATTRS];
static struct broadcast_conn *listener;

int packetbuf_copyfrom(const void *data, uint16_t size) {
    packet_size = size < PACKETBUF_SIZE ? size : PACKETBUF_SIZE;
    memcpy(packet.payload, data, packet_size);
    memset(attributes, 0, sizeof attributes);
    return packet_size;
}

void *packetbuf_dataptr(void) { return packet.payload; }
uint16_t packetbuf_datalen(void) { return packet_size; }
uint16_t packetbuf_attr(uint8_t type) { return attributes[type]; }

int packetbuf_set_attr(uint8_t type, uint16_t value) {
    attributes[type] = value;
    return 1;
}

void broadcast_open(struct broadcast_conn *connection, uint16_t channel,
                    const struct broadcast_callbacks *callbacks) {
    *connection = (struct broadcast_conn){callbacks, channel};
    listener = connection;
}

int broadcast_send(struct broadcast_conn *connection) {
    uint8_t power = attributes[PACKETBUF_ATTR_RADIO_TXPOWER];
    packet.channel = connection->channel;
    packet.origin = rimeaddr_node_addr;
    return xmac_broadcast(&packet, packet_size, power ? power - 1 : MB_CC2420_FULL_POWER);
}

void xmac_deliver(xmac_frame *frame, uint8_t payload_size, int8_t strength) {
    if (!listener || frame->channel != listener->channel) return;
    packetbuf_copyfrom(frame->payload, payload_size);
    attributes[PACKETBUF_ATTR_RSSI] = strength;
    listener->callbacks->recv(listener, &frame->origin);
}
