#include "radio_loan.h"

#include "drivers/mb_cc2420.h"
#include "drivers/mb_spi.h"

static bool was_powered;
static uint16_t systems_filter; /* Contiki 2.7 has the chip drop frames that are for others */

bool mb_borrow_radio(void) {
    was_powered = mb_cc2420_is_powered();
    mb_spi_start();
    if (!was_powered && !mb_cc2420_power_up()) {
        mb_cc2420_regulator(false);
        return false;
    }
    systems_filter = mb_cc2420_register(MB_CC2420_MDMCTRL0);
    mb_cc2420_set_register(MB_CC2420_MDMCTRL0, MB_CC2420_UNFILTERED);
    mb_cc2420_set_register(MB_CC2420_SECCTRL0, 0);
    return true;
}

void mb_return_radio(void) {
    mb_cc2420_set_register(MB_CC2420_MDMCTRL0, systems_filter);
    mb_cc2420_set_register(MB_CC2420_SECCTRL0, 0);
    if (!was_powered) mb_cc2420_regulator(false);
}
