/* Step 2, best parents: a variable's best entry among those whose parents are all placed.
 *
 * bene tabulates this for every set. Here each list is a row of bits, best entry first, and a table
 * gives the entries that each few unplaced variables block (Yuan and Malone 2013). The answer is
 * the first bit left. For at most 64 variables. */
#pragma once

#include "core/run.h"

/* The score of having no entry. Twice this does not overflow, and no real score lifts it to one. */
#define NO_SCORE (-3 * (INT64_C(1) << 60))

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

enum { CHUNK_BITS = 4, CHUNK_VALUES = 1 << CHUNK_BITS };

typedef struct {
    const pyeda_lists *lists;
    int chunks;
    int64_t first_word[65]; /* of each variable's row */
    uint64_t *blocked;      /* [word][chunk of variables][those of them that are unplaced] */
    uint64_t *wanted;       /* for each entry, the parents of the list's entries up to it */
} parent_index;

bool parent_index_make(run_state *run, const pyeda_lists *lists, parent_index *index);
void parent_index_free(run_state *run, parent_index *index);

/* Which of the 64 entries of a word have no parent in `unplaced`. */
static inline uint64_t available_entries(const parent_index *index, int64_t word,
                                         uint64_t unplaced) {
    const uint64_t *table = index->blocked + word * index->chunks * CHUNK_VALUES;
    uint64_t blocked = 0;
    for (int chunk = 0; chunk < index->chunks; chunk++, unplaced >>= CHUNK_BITS)
        blocked |= table[chunk * CHUNK_VALUES + (int)(unplaced % CHUNK_VALUES)];
    return ~blocked;
}

/* The first entry that is available, or that scores no more than `floor`, or else the list's end.
 * It may pass over entries of the second kind. */
static inline int64_t best_parents(const parent_index *index, uint64_t variable, uint64_t unplaced,
                                   int64_t floor) {
    const pyeda_lists *lists = index->lists;
    int64_t entry = lists->first[variable], end = lists->first[variable + 1];
    for (int64_t word = index->first_word[variable];; word++) {
        uint64_t available = available_entries(index, word, unplaced);
        if (available)
            return entry + __builtin_ctzll(available);
        entry += 64;
        if (entry >= end)
            return end;
        if (lists->scores[entry] <= floor)
            return entry;
    }
}
