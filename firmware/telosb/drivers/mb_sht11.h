/* The SHT11's two-wire protocol. How to wait for it is the operating system's choice. */
#ifndef MB_SHT11_H
#define MB_SHT11_H

#include "mb_mcu.h"

enum { MB_SHT11_MEASURE_TEMPERATURE = 0x03, MB_SHT11_MEASURE_HUMIDITY = 0x05 };
enum { MB_SHT11_DATA = BIT5 }; /* on port 1; it falls when a result is ready */

/* The sensor takes commands 11 ms after it is powered. */
void mb_sht11_power(bool on);
/* False if the sensor does not acknowledge. */
bool mb_sht11_start(uint8_t measurement);
static inline bool mb_sht11_is_ready(void) { return !(P1IN & MB_SHT11_DATA); }
uint16_t mb_sht11_read(void);
/* False if the checksum is wrong. */
bool mb_sht11_read_checked(uint8_t measurement, uint16_t *result);

#endif
