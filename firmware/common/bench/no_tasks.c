/* The task table of an image that holds no algorithm. An algorithm's own table overrides it. */
#include "task.h"

__attribute__((weak)) const mb_task mb_tasks[1] = {{0, 0, 0}};
__attribute__((weak)) const uint8_t mb_task_count = 0;
