/* What every nesC file of the builtin runtime sees. */
#ifndef TOS_H
#define TOS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { FALSE, TRUE };
enum { SUCCESS, FAIL, ESIZE, ECANCEL, EOFF, EBUSY, EINVAL, ERETRY, ERESERVE, EALREADY };

#ifdef NESC
typedef uint8_t bool;
typedef uint8_t error_t @combine("ecombine");

error_t ecombine(error_t first, error_t second) { return first == second ? first : FAIL; }

/* Loaders give each node its own by patching the image. */
volatile uint16_t TOS_NODE_ID = 1;

#include "hardware.h"
#endif

#endif
