/* nesC has no _Bool. It gets a type of the same size, so that it can read C headers. */
#ifndef NESC
#include_next <stdbool.h>
#elif !defined(true)
#define true 1
#define false 0
#endif
