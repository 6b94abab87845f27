/* The accumulator of Marvin and LetterSoup (Simplicio, Barbuda, Barreto, Carvalho and Margi,
 * Security and Communication Networks 2(2), 2009). */
#ifndef MB_MARVIN_SUM_H
#define MB_MARVIN_SUM_H

#include "mode_support.h"

void marvin_sum(uint8_t *sum, const uint8_t *seed, const uint8_t *data, uint16_t size,
                uint8_t tag_size);

#endif
