#ifndef MB_NESC_STDBOOL_H
#define MB_NESC_STDBOOL_H

typedef unsigned char bool; /* nesC has no _Bool */
#define true 1
#define false 0

#endif
