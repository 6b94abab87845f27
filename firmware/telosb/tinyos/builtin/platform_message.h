/* An active message in an IEEE 802.15.4 data frame, as TinyOS 2.1.2 lays it out (TEP 125). */
#ifndef PLATFORM_MESSAGE_H
#define PLATFORM_MESSAGE_H

typedef nx_struct {
    nxle_uint16_t control;
    nxle_uint8_t sequence;
    nxle_uint16_t group; /* the PAN */
    nxle_uint16_t destination;
    nxle_uint16_t source;
    nxle_uint8_t network;
    nxle_uint8_t type;
}
message_header_t;

typedef struct {
} message_footer_t;

typedef struct {
    uint16_t wakeupInterval;
    uint8_t payloadSize;
    uint8_t power;
    bool hasPower;
    int8_t strength;
    bool wantsAck;
    bool wasAcked;
} message_metadata_t;

enum { FRAME_TYPE_MASK = 7, FRAME_TYPE_DATA = 1, FRAME_TYPE_ACK = 2, FRAME_ACK_REQUEST = 0x20 };
enum { FRAME_SHORT_ADDRESSES = 0x8840, FRAME_ACK_SIZE = 3, TINYOS_NETWORK = 0x3F };

#endif
