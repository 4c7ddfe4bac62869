/* Random numbers for the heuristics. */
#pragma once

#include <stdint.h>

/* SplitMix64, reduced to 0 .. count - 1. */
static inline uint32_t random_below(uint64_t *state, uint32_t count) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((bits >> 32) * count >> 32);
}
