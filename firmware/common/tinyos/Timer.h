/* Precision tags (TEP 102): 1024, 32768 and about a million ticks a second. */
#ifndef TIMER_H
#define TIMER_H

typedef struct {
    int unused;
} TMilli;
typedef struct {
    int unused;
} T32khz;
typedef struct {
    int unused;
} TMicro;

#endif
