/* Shared by the tables that present an algorithm as tasks. They keep their data in the request's
 * own fields, so that an image's RAM is the algorithm's, but for a few pointers. */
#ifndef MB_TASK_ADAPTER_H
#define MB_TASK_ADAPTER_H

#include "task.h"

/* Follows a call that would otherwise become a jump, whose return would go uncounted. */
#define MB_NO_TAIL_CALL() __asm__ volatile("")

#define MB_TASK_COUNT (sizeof mb_tasks / sizeof mb_tasks[0])

#endif
