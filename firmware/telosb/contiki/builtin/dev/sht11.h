/* The sensor is powered from boot, and the CPU polls it throughout a conversion. */
#ifndef SHT11_H
#define SHT11_H

void sht11_init(void);
/* Both give the raw reading, or 0xFFFF after a fault. */
unsigned sht11_temp(void);
unsigned sht11_humidity(void);

#endif
