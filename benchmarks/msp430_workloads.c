/* CPU-bound programs for the MSP430 benchmark. WORKLOAD names the one that main() repeats. */
#include <stdint.h>

#define REGISTER(address) (*(volatile uint16_t *)(address))
#define KEPT __attribute__((noinline))

volatile uint16_t checksum;
static uint8_t table[256], block[16];
static uint16_t numbers[256], product[20];
static uint16_t state = 1;

static uint16_t next_random(void) {
    state ^= state << 7;
    state ^= state >> 9;
    return state ^= state << 8;
}

KEPT static void multiply_160(const uint16_t *a, const uint16_t *b) {
    for (int i = 0; i < 10; i++) {
        uint32_t carry = 0;
        for (int j = 0; j < 10; j++) {
            REGISTER(0x130) = a[i];
            REGISTER(0x138) = b[j];
            carry += REGISTER(0x13A) | (uint32_t)REGISTER(0x13C) << 16;
            carry += product[i + j];
            product[i + j] = (uint16_t)carry;
            carry >>= 16;
        }
        product[i + 10] = (uint16_t)carry;
    }
}

/* Ten rounds of a table cipher, then a 160 x 160-bit product on the hardware multiplier. */
KEPT uint16_t cipher(void) {
    for (uint8_t round = 0; round < 10; round++)
        for (int i = 0; i < 16; i++) block[i] = table[block[i] ^ round] ^ block[(i + 5) & 15];
    numbers[0] = block[0];
    multiply_160(numbers, numbers + 10);
    return product[9];
}

KEPT uint16_t crc32(void) {
    uint32_t crc = checksum;
    for (int i = 0; i < 128; i++) {
        crc ^= table[i];
        for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
    }
    return (uint16_t)crc;
}

KEPT uint16_t sort(void) {
    for (int i = 0; i < 64; i++) {
        uint16_t value = next_random();
        int j = i;
        for (; j > 0 && numbers[j - 1] > value; j--) numbers[j] = numbers[j - 1];
        numbers[j] = value;
    }
    return numbers[32];
}

KEPT static uint16_t fibonacci(uint16_t n) {
    return n < 2 ? n + checksum : fibonacci(n - 1) ^ (fibonacci(n - 2) + 1);
}

KEPT uint16_t recursion(void) { return fibonacci(12); }

KEPT uint16_t xtea(void) {
    const uint16_t *key = numbers + 32;
    uint32_t left = checksum, right = 0, sum = 0;
    for (int round = 0; round < 64; round++) {
        left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
        sum += 0x9E3779B9;
        right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
    }
    return (uint16_t)left;
}

void main(void) {
    for (int i = 0; i < 256; i++) table[i] = (uint8_t)(numbers[i] = next_random());
    for (uint16_t i = 0; i < REPEAT; i++) checksum += WORKLOAD() + i;
}
