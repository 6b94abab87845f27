/* nesC's preprocessor cannot read clang's own headers. These stand in for them. */
#ifndef MB_NESC_STDINT_H
#define MB_NESC_STDINT_H

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef int int16_t;
typedef unsigned uint16_t;
typedef long int32_t;
typedef unsigned long uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef unsigned uintptr_t;

#endif
