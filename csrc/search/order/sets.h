/* Sets of at most 64 variables, in one word. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define FOR_EACH_MEMBER(variable, set)                                                             \
    for (uint64_t rest_##variable = (set), variable;                                               \
         rest_##variable && (variable = (uint64_t)__builtin_ctzll(rest_##variable), true);         \
         rest_##variable &= rest_##variable - 1)

static inline uint64_t only(uint64_t variable) {
    return UINT64_C(1) << variable;
}

static inline uint64_t first_variables(int count) {
    return count < 64 ? only((uint64_t)count) - 1 : UINT64_MAX;
}

/* Without the instruction, which plain x86-64 lacks, the builtin is a slow call. Compilers that may
 * use the instruction recognise this. */
static inline int count_members(uint64_t set) {
    set -= set >> 1 & UINT64_C(0x5555555555555555);
    set = (set & UINT64_C(0x3333333333333333)) + (set >> 2 & UINT64_C(0x3333333333333333));
    return (int)(((set + (set >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) *
                     UINT64_C(0x0101010101010101) >>
                 56);
}

/* Given a word for each variable, a table of chunks gives the union of the words of any set with
 * one look-up for every few variables. */
enum { CHUNK_BITS = 4, CHUNK_VALUES = 1 << CHUNK_BITS };

static inline int chunks_of(int variables) {
    return (variables + CHUNK_BITS - 1) / CHUNK_BITS;
}

/* Every union will also hold `always`. */
static inline void tabulate_chunks(const uint64_t *words, uint64_t always, int chunks,
                                   uint64_t *table) {
    for (int chunk = 0; chunk < chunks; chunk++, table += CHUNK_VALUES, words += CHUNK_BITS) {
        uint64_t low[4] = {always, always | words[0], always | words[1],
                           always | words[0] | words[1]};
        uint64_t high[4] = {0, words[2], words[3], words[2] | words[3]};
        for (int value = 0; value < CHUNK_VALUES; value++)
            table[value] = low[value % 4] | high[value / 4];
    }
}

static inline uint64_t look_up_chunks(const uint64_t *table, int chunks, uint64_t set) {
    uint64_t all = 0;
    for (int chunk = 0; chunk < chunks; chunk++, set >>= CHUNK_BITS)
        all |= table[chunk * CHUNK_VALUES + (int)(set % CHUNK_VALUES)];
    return all;
}
