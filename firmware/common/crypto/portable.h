/* What portable C needs to run well on 8- and 16-bit processors, all of them little-endian. */
#ifndef MB_PORTABLE_H
#define MB_PORTABLE_H

#include <stdint.h>

/* The AVR would copy a plain constant table into its 4 KB of RAM. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define MB_FLASH PROGMEM
#define MB_LOOKUP(table, index) pgm_read_byte(&(table)[(uint8_t)(index)])
#else
#define MB_FLASH
#define MB_LOOKUP(table, index) ((table)[(uint8_t)(index)])
#endif

/* Hides a value's origin from avr-gcc, which would rearrange the code for the worse. */
#ifdef __AVR__
#define MB_OPAQUE(variable) __asm__("" : "+r"(variable))
#else
#define MB_OPAQUE(variable) (void)0
#endif

/* Hides that a value is a mask from clang, which would branch on it. */
#ifdef __MSP430__
#define MB_SECRET(variable) __asm__("" : "+r"(variable))
#else
#define MB_SECRET(variable) (void)0
#endif

/* A block does not fit the MSP430's twelve registers, and clang spills it badly. Ending each row
 * or column with this keeps the block in memory there, and in registers on the AVR. */
#ifdef __MSP430__
#define MB_SETTLE(bytes) __asm__ volatile("" : : "m"(*(bytes)) : "memory")
#else
#define MB_SETTLE(bytes) (void)0
#endif

/* Keeps clang from starting on later steps before these are known, which would spill registers. */
#ifdef __MSP430__
#define MB_END_STEP(a, b, c) __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c))
#else
#define MB_END_STEP(a, b, c) (void)0
#endif

/* Firmware is built for size, where the compiler neither inlines nor unrolls unasked. */
#define MB_INLINE static inline __attribute__((always_inline))
#define MB_EACH_4(step, i) step(i), step(i + 1), step(i + 2), step(i + 3)
#define MB_EACH_8(step, i) MB_EACH_4(step, i), MB_EACH_4(step, i + 4)
#define MB_EACH_12(step, i) MB_EACH_8(step, i), MB_EACH_4(step, i + 8)
#define MB_EACH_16(step, i) MB_EACH_8(step, i), MB_EACH_8(step, i + 8)

/* A little-endian word within a byte array, at an even address on the MSP430. */
typedef uint32_t __attribute__((may_alias, aligned(2))) mb_word32;

/* Copies and xors a block of 12 or 16 bytes. On the MSP430 both are at even addresses, and this
 * goes by words. On the AVR, a local copy of a block can live in registers. */
#ifdef __MSP430__
typedef uint16_t __attribute__((may_alias)) mb_lane;
#else
typedef uint8_t mb_lane;
#endif
#define MB_LANE(bytes, i) ((mb_lane *)(bytes))[i]

MB_INLINE void mb_copy_state(uint8_t *to, const uint8_t *from, uint8_t size) {
#define MB_COPY_LANE(i) (void)((i) < size / sizeof(mb_lane) && (MB_LANE(to, i) = MB_LANE(from, i)))
    MB_EACH_16(MB_COPY_LANE, 0);
    MB_SETTLE(to);
}

MB_INLINE void mb_add_round_key(uint8_t *to, const uint8_t *from, uint8_t size) {
#define MB_XOR_LANE(i) (void)((i) < size / sizeof(mb_lane) && (MB_LANE(to, i) ^= MB_LANE(from, i)))
    MB_EACH_16(MB_XOR_LANE, 0);
    MB_SETTLE(to);
}

/* Multiplies by x in GF(2^8), without a branch. `modulus` lacks its x^8 term. */
MB_INLINE uint8_t mb_times_x(uint8_t value, uint8_t modulus) {
#ifdef __MSP430__
    int16_t extended = (int8_t)value; /* a byte swap then does what would take seven shifts */
    MB_SECRET(extended);
    uint8_t overflow = (uint8_t)(extended >> 8);
#else
    uint8_t overflow = (uint8_t)((int8_t)value >> 7);
#endif
    return (uint8_t)(value << 1) ^ (overflow & modulus);
}

/* avr-gcc has short sequences for rotations by 1, 8, 16 and 24 bits, and loops for the others.
 * It must not merge several of the first kind into one of the second. */
MB_INLINE uint32_t mb_rotate_left(uint32_t word, uint8_t constant_count) {
#ifdef __MSP430__
    if (constant_count == 8 || constant_count == 24) { /* two byte swaps and one exchange */
        uint16_t low = (uint16_t)word, high = (uint16_t)(word >> 16);
        if (constant_count == 8) low = __builtin_bswap16(low), high = __builtin_bswap16(high);
        uint16_t difference = (uint8_t)(low ^ high);
        __asm__("" : "+r"(difference));
        low ^= difference, high ^= difference;
        if (constant_count == 24) low = __builtin_bswap16(low), high = __builtin_bswap16(high);
        return (uint32_t)high << 16 | low;
    }
#endif
    word = word << constant_count | word >> (32 - constant_count);
    MB_OPAQUE(word);
    return word;
}

MB_INLINE uint32_t mb_rotate_left_3(uint32_t word) {
    return mb_rotate_left(mb_rotate_left(mb_rotate_left(word, 1), 1), 1);
}

#endif
