#include "message.h"

/* TEP 116 */
interface AMPacket {
    command am_addr_t address();
    command am_addr_t destination(message_t *message);
    command am_addr_t source(message_t *message);
    command void setDestination(message_t *message, am_addr_t address);
    command void setSource(message_t *message, am_addr_t address);
    command bool isForMe(message_t *message);
    command am_id_t type(message_t *message);
    command void setType(message_t *message, am_id_t type);
    command am_group_t group(message_t *message);
    command void setGroup(message_t *message, am_group_t group);
    command am_group_t localGroup();
}
