#include "cc1000_port.h"

module PlatformP {
    provides interface Init;
    uses interface Init as ClockInit;
}
implementation {
    enum { LEDS = 0x07, FLASH_SELECT = 1 << PA3 };

    command error_t Init.init() {
        /* The LEDs and the flash's select line are active low. */
        PORTA = LEDS | FLASH_SELECT;
        DDRA = LEDS | FLASH_SELECT;
        PORTD = 1 << CC1000_PALE | 1 << CC1000_PCLK | 1 << CC1000_PDATA;
        DDRD = PORTD;
        cc1000_write(CC1000_MAIN, CC1000_RESET);
        /* Avrora ignores the power bits of the write that ends a reset. */
        cc1000_write(CC1000_MAIN, CC1000_CRYSTAL_ON);
        cc1000_write(CC1000_MAIN, CC1000_OFF);
        ACSR = 1 << ACD;
        return call ClockInit.init();
    }
}
