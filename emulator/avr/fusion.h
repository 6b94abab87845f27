/* Pairs of operations that run with one dispatch. */
#pragma once

/* clang-format off */
#define PAIRS(X) X(push, push) X(pop, pop)
/* clang-format on */
