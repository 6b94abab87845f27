/* Copies whole entries out of a table that is marked MB_FLASH. */
#ifndef MB_FLASH_H
#define MB_FLASH_H

#include <string.h>

#include "../portable.h"

#ifdef __AVR__
#define mb_flash_copy memcpy_P
#else
#define mb_flash_copy memcpy
#endif

#endif
