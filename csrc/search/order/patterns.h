/* A pattern database: an upper bound on what the unplaced variables can still score.
 *
 * The variables are split into groups, and cycles are forbidden only within a group. Each group
 * then has a table of its own, and their values add up (Yuan and Malone 2013). */
#pragma once

#include "search/order/best_parents.h"

typedef struct {
    int groups;
    int64_t *values[64]; /* of each group, by subset */
    uint8_t group[64];   /* of each variable */
    uint32_t bit[64];    /* of each variable, in its group's subsets */
} pattern_database;

/* Splits the variables into groups of at most `size` that hold as many of the likely cycles as
 * they can. Returns the number of groups. */
int patterns_choose_groups(const pyeda_lists *lists, int size, uint64_t *groups);

/* Free the database even after a failure. */
pyeda_status patterns_make(run_state *run, const pyeda_lists *lists, int size,
                           pattern_database *patterns);
void patterns_free(run_state *run, pattern_database *patterns);

/* Writes each group's share of `unplaced`, and returns the bound. */
static inline int64_t patterns_bound(const pattern_database *patterns, uint64_t unplaced,
                                     uint32_t *subsets) {
    for (int group = 0; group < patterns->groups; group++)
        subsets[group] = 0;
    FOR_EACH_MEMBER(variable, unplaced)
        subsets[patterns->group[variable]] |= patterns->bit[variable];
    int64_t bound = 0;
    for (int group = 0; group < patterns->groups; group++)
        bound += patterns->values[group][subsets[group]];
    return bound;
}

/* By how much the bound falls when the variable is placed. */
static inline int64_t patterns_share(const pattern_database *patterns, const uint32_t *subsets,
                                     uint64_t variable) {
    const int64_t *values = patterns->values[patterns->group[variable]];
    uint32_t subset = subsets[patterns->group[variable]];
    return values[subset] - values[subset ^ patterns->bit[variable]];
}
