/* Active messages (TEP 116). */
#ifndef AM_H
#define AM_H

typedef uint8_t am_id_t;
typedef uint8_t am_group_t;
typedef uint16_t am_addr_t;

#ifndef DEFINED_TOS_AM_GROUP
#define DEFINED_TOS_AM_GROUP 0x22
#endif

enum { AM_BROADCAST_ADDR = 0xFFFF, TOS_AM_GROUP = DEFINED_TOS_AM_GROUP };

#define UQ_AM_SENDER "AMSenderC"

#endif
