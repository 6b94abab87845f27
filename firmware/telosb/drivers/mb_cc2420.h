/* The CC2420 radio (SWRS041B). Every call blocks; waits for the regulator, the crystal and the air
 * are the caller's. A frame is held without its length byte and its two trailing bytes. */
#ifndef MB_CC2420_H
#define MB_CC2420_H

#include "mb_mcu.h"

enum {
    MB_CC2420_SNOP = 0x00,
    MB_CC2420_SXOSCON = 0x01,
    MB_CC2420_SRXON = 0x03,
    MB_CC2420_STXON = 0x04,
    MB_CC2420_STXONCCA = 0x05,
    MB_CC2420_SRFOFF = 0x06,
    MB_CC2420_SFLUSHRX = 0x08,
    MB_CC2420_SFLUSHTX = 0x09,
    MB_CC2420_SACK = 0x0A,
    MB_CC2420_STXENC = 0x0D,
    MB_CC2420_SAES = 0x0E
};

enum {
    MB_CC2420_RSSI_VALID = BIT1,
    MB_CC2420_TX_ACTIVE = BIT3,
    MB_CC2420_ENC_BUSY = BIT4,
    MB_CC2420_CRYSTAL_STABLE = BIT6
};

enum { MB_CC2420_MDMCTRL0 = 0x11, MB_CC2420_SECCTRL0 = 0x19, MB_CC2420_SECCTRL1 = 0x1A };
enum { MB_CC2420_UNFILTERED = 0x02E2 }; /* MDMCTRL0: checksums, but no address filter and no acks */
enum { MB_CC2420_KEY0 = 0x100, MB_CC2420_TX_NONCE = 0x140 };
enum { MB_CC2420_FIFOP = BIT0, MB_CC2420_FIFO = BIT3, MB_CC2420_CCA = BIT4 }; /* on port 1 */
enum { MB_CC2420_SFD = BIT1, MB_CC2420_VREG = BIT5 };                         /* on port 4 */
enum { MB_CC2420_FULL_POWER = 31, MB_CC2420_TRAILER_SIZE = 2, MB_CC2420_MAX_FRAME = 125 };
enum { MB_CC2420_REGULATOR_TICKS = 20 }; /* of the 32 kHz crystal: 0.6 ms */

void mb_cc2420_regulator(bool on);
/* Once the regulator has settled: resets the chip, selects channel 26, starts the crystal. */
void mb_cc2420_start(void);
/* All of the above, with busy waits. False if the crystal does not start. */
bool mb_cc2420_power_up(void);

/* Returns the status byte. */
uint8_t mb_cc2420_strobe(uint8_t strobe);
/* Polls the status for at least 10 ms. False if its `bits` did not take the `wanted` values. */
bool mb_cc2420_await(uint8_t bits, uint8_t wanted);
uint16_t mb_cc2420_register(uint8_t address);
void mb_cc2420_set_register(uint8_t address, uint16_t value);
void mb_cc2420_set_power(uint8_t level);

/* A key or a nonce: 16 bytes, which the chip holds last byte first. */
void mb_cc2420_write_secret(uint16_t address, const uint8_t *block);
/* Stand-alone AES under key 0, in place. */
void mb_cc2420_encrypt(uint8_t *block);

/* `added` is how many bytes the chip's security engine will append. */
void mb_cc2420_load(const uint8_t *frame, uint8_t size, uint8_t added);
/* Call while mb_cc2420_has_frame(). Returns the frame's size, or 0 if it was damaged or too long.
 */
uint8_t mb_cc2420_take(uint8_t *frame, uint8_t capacity, int8_t *strength);
void mb_cc2420_flush(void);
/* Sends the loaded frame with no carrier sense, and returns when it has gone. */
void mb_cc2420_transmit(void);

static inline bool mb_cc2420_is_powered(void) { return (P4OUT & MB_CC2420_VREG) != 0; }
static inline bool mb_cc2420_has_frame(void) { return (P1IN & MB_CC2420_FIFOP) != 0; }
static inline bool mb_cc2420_channel_is_clear(void) { return (P1IN & MB_CC2420_CCA) != 0; }
static inline bool mb_cc2420_is_in_frame(void) { return (P4IN & MB_CC2420_SFD) != 0; }

/* A whole frame raises mb_port1_interrupt. */
static inline void mb_cc2420_frame_interrupt(bool on) {
    P1IE &= ~MB_CC2420_FIFOP;
    P1IES &= ~MB_CC2420_FIFOP;
    P1IFG &= ~MB_CC2420_FIFOP;
    if (on) P1IE |= MB_CC2420_FIFOP;
}

#endif
