#include "drivers/mb_spi.h"

module PlatformP {
    provides interface Init;
    uses interface Init as TimerInit;
}
implementation {
    command error_t Init.init() {
        mb_pins_init();
        mb_dco_calibrate(MB_DCO_TARGET(CPU_HZ));
        BCSCTL2 = DIVS_2;
        mb_spi_start();
        mb_flash_power_down();
        return call TimerInit.init();
    }
}
