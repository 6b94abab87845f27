/* The divisions that are too rare to need assembly. arithmetic.S has the others. */
#include <stdint.h>

#define NEGATED_IF(condition, value) ((condition) ? -(value) : (value))

static uint16_t magnitude16(uint16_t x) { return NEGATED_IF((int16_t)x < 0, x); }
static uint32_t magnitude32(uint32_t x) { return NEGATED_IF((int32_t)x < 0, x); }
static uint64_t magnitude64(uint64_t x) { return NEGATED_IF((int64_t)x < 0, x); }

int16_t __mspabi_divi(int16_t a, int16_t b) {
    uint16_t quotient = magnitude16(a) / magnitude16(b);
    return NEGATED_IF((a ^ b) < 0, quotient);
}

int16_t __mspabi_remi(int16_t a, int16_t b) {
    uint16_t remainder = magnitude16(a) % magnitude16(b);
    return NEGATED_IF(a < 0, remainder);
}

int32_t __mspabi_divli(int32_t a, int32_t b) {
    uint32_t quotient = magnitude32(a) / magnitude32(b);
    return NEGATED_IF((a ^ b) < 0, quotient);
}

int32_t __mspabi_remli(int32_t a, int32_t b) {
    uint32_t remainder = magnitude32(a) % magnitude32(b);
    return NEGATED_IF(a < 0, remainder);
}

/* The divisor comes first, as it arrives in the registers of a first argument. */
__attribute__((noinline)) uint64_t mb_quotient_u64(uint64_t divisor, uint64_t dividend) {
    uint64_t remainder = 0;
    for (uint8_t bit = 0; bit < 64; bit++) {
        remainder += remainder + ((int64_t)dividend < 0);
        dividend += dividend;
        if (remainder >= divisor) {
            remainder -= divisor;
            dividend++;
        }
    }
    return dividend;
}

uint64_t mb_remainder_u64(uint64_t divisor, uint64_t dividend) {
    return dividend - mb_quotient_u64(divisor, dividend) * divisor;
}

int64_t mb_quotient_i64(int64_t divisor, int64_t dividend) {
    uint64_t quotient = mb_quotient_u64(magnitude64(divisor), magnitude64(dividend));
    return NEGATED_IF((divisor ^ dividend) < 0, quotient);
}

int64_t mb_remainder_i64(int64_t divisor, int64_t dividend) {
    return dividend - mb_quotient_i64(divisor, dividend) * divisor;
}
