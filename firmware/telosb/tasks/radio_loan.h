/* Lends the CC2420 to a task, past the operating system, whose own radio stack must be stopped.
 * From `prepare` to `finish` the radio idles with its crystal on. */
#ifndef MB_RADIO_LOAN_H
#define MB_RADIO_LOAN_H

#include <stdbool.h>

bool mb_borrow_radio(void);
void mb_return_radio(void);

#endif
