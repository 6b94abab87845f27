#ifndef MB_NESC_STDDEF_H
#define MB_NESC_STDDEF_H

typedef unsigned size_t;

#define NULL ((void *)0)
#define offsetof(type, member) ((size_t)&((type *)0)->member)

#endif
