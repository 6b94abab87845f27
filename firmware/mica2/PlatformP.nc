module PlatformP {
    provides interface Init;
    uses interface Init as ClockInit;
}
implementation {
    enum { LEDS = 0x07, FLASH_SELECT = 1 << PA3, RADIO_PORT = 1 << PD4 | 1 << PD6 | 1 << PD7 };

    command error_t Init.init() {
        /* The LEDs and the flash's select line are active low. */
        PORTA = DDRA = LEDS | FLASH_SELECT;
        PORTD = DDRD = RADIO_PORT;
        ACSR = 1 << ACD;
        return call ClockInit.init();
    }
}
