/* The ADC converts all the time, so a reading is a register load. */
#ifndef LIGHT_H
#define LIGHT_H

/* Visible light. */
unsigned sensors_light1(void);

#endif
