/* The radio stack's keys, IV counter and opener. Their sizes depend on the scheme; keeping them
 * behind these functions lets every scheme share one translation of the nesC program. */
#ifndef TINYSEC_LINK_H
#define TINYSEC_LINK_H

#include <stdbool.h>
#include <stdint.h>

enum { TINYSEC_DISABLED, TINYSEC_AUTH_ONLY, TINYSEC_ENCRYPT_AND_AUTH };
enum { TINYSEC_RECEIVE_AUTHENTICATED, TINYSEC_RECEIVE_CRC, TINYSEC_RECEIVE_ANY };
enum { TINYSEC_NO_KEY = 0xFF };
enum { LINK_LENGTH_AT = 3, LINK_KEYING_BYTES = 8, LINK_MAX_PAYLOAD = 29, LINK_MAX_FRAME = 41 };
typedef enum { LINK_WAITING, LINK_WORKING, LINK_ACCEPTED, LINK_REJECTED } link_verdict;

typedef struct {
    uint16_t destination;
    uint16_t source; /* as received: 0xFFFF unless the frame has an IV, which holds it */
    uint8_t type;
    uint8_t length;
    uint8_t group;
} link_header;

bool link_set_key(uint8_t slot, const uint8_t *key, uint8_t size);
void link_forget_keys(void);
void link_skip_counter_to(uint16_t counter);
uint16_t link_counter(void);

/* False if the slot has no key, or if the frame would need an IV and none is left. */
bool link_can_seal(uint8_t slot, uint8_t mode);
/* Returns the size of the frame, or 0. */
uint8_t link_seal(uint8_t slot, uint8_t mode, const link_header *header, uint8_t *payload,
                  uint8_t *frame);

/* Of the frame that has this length byte. The size is 0 if there is no such frame. */
uint8_t link_frame_size(uint8_t length_byte);
uint8_t link_frame_mode(uint8_t length_byte);
/* False if the frame is protected and the slot has no key. */
bool link_open_begin(uint8_t slot, const uint8_t *frame, uint8_t *payload);
/* Fills in the header once the frame is accepted. */
link_verdict link_open_step(uint8_t received, link_header *header);

#endif
