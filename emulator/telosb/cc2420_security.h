/* What the CC2420's security engine computes (SWRS041B, section 21). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { SECURITY_OFF, SECURITY_CBC_MAC, SECURITY_CTR, SECURITY_CCM } SecurityMode;

static inline SecurityMode cc2420_security_mode(uint16_t secctrl0) { return secctrl0 & 3; }

/* Encrypts the stand-alone buffer in the chip's RAM. */
void cc2420_encrypt_alone(uint8_t *ram, uint16_t secctrl0);

/* Secures a frame to send, or opens a received one, in place. `frame` follows the length byte, and
   `size` includes the MIC but not the checksum. Returns the number of AES blocks that it took. */
unsigned cc2420_secure_frame(const uint8_t *ram, uint16_t secctrl0, uint16_t secctrl1,
                             uint8_t *frame, unsigned size, bool received);

unsigned cc2420_mic_size(uint16_t secctrl0);
