/* For reduction modulo delta = d0 + d1 tau, whose norm is n. */
#ifndef MB_TNAF_CONSTANTS_H
#define MB_TNAF_CONSTANTS_H

#include "flash.h"
#include "limbs.h"

#define HALF_LIMBS 6

/* A scalar k needs k * ratio / 2^176 steps of r + s tau. */
typedef struct {
    mb_limb ratio[HALF_LIMBS], r[HALF_LIMBS], s[HALF_LIMBS];
} lattice_step;

/* -delta, with the ratio 2^176 (d0 + d1) / n, and tau delta, with the ratio 2^176 d1 / n. */
static const lattice_step lattice_steps[] MB_FLASH = {
    {{0xfb96, 0x72d3, 0x9cef, 0x4909, 0x346b, 0x888d},
     {0x5f89, 0xcc53, 0x57d5, 0x5504, 0x7dbf, 0xfffe},
     {0xd526, 0xbfee, 0x8403, 0xd94e, 0x600b, 0xffff}},
    {{0x6bf7, 0x4ab6, 0x1004, 0x5eff, 0x09ac, 0x27fd},
     {0xaa4c, 0x7fdd, 0x0807, 0xb29d, 0xc017, 0xfffe},
     {0xcb51, 0x73bd, 0x2426, 0xd1ad, 0x2234, 0x0002}},
};

#endif
