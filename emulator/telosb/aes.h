/* AES-128 encryption (FIPS 197), for the CC2420's engine. */
#pragma once

#include <stdint.h>

enum { AES_BLOCK = 16 };

void aes_encrypt(const uint8_t key[AES_BLOCK], uint8_t block[AES_BLOCK]);
