/* The message buffer (TEP 111). */
#ifndef MESSAGE_H
#define MESSAGE_H

#include "platform_message.h"

#include "AM.h"

#ifndef TOSH_DATA_LENGTH
#define TOSH_DATA_LENGTH 28
#endif

typedef struct {
    message_header_t header;
    uint8_t data[TOSH_DATA_LENGTH];
    message_footer_t footer;
    message_metadata_t metadata;
} message_t;

#endif
