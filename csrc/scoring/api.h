/* Local scores: step 1 of the exact learner.
 *
 * A score is a natural logarithm times 2^shift, as an integer. Sums are therefore exact in any
 * order, and the sum over any network stays within +-2^60. Sets of variables are as in bits.h. */
#pragma once

#define PYEDA_MOST_VARIABLES 4096

typedef enum {
    PYEDA_BIC,
    PYEDA_AIC,
    PYEDA_HQC,
    PYEDA_BDEU,
    PYEDA_BDQ,
    PYEDA_K2,
    PYEDA_FNML,
    PYEDA_QNML,
    PYEDA_LOO
} pyeda_score;

/* A complete table prepared for one score. It copies what it needs. One thread at a time. */
typedef struct pyeda_scorer pyeda_scorer;

/* The caller has checked that some DAG satisfies them. */
typedef struct {
    const uint64_t *required; /* a set of parents for each variable, or NULL for none */
    const uint64_t *allowed;  /* likewise, holding the required ones; NULL allows all */
    int32_t max_parents;      /* negative for no limit */
} pyeda_constraints;

/* The candidate parent sets of variable v are the entries first[v] .. first[v + 1), best first;
 * equal scores go by size, then by the set read as a number. */
typedef struct {
    int32_t variables;
    int64_t *first;
    int64_t *scores;
    uint64_t *sets;
    /* For each variable, an upper bound on the score of every parent set that was not examined;
     * INT64_MIN when its list is complete. NULL when all are. */
    int64_t *unscored;
} pyeda_lists;

typedef struct {
    /* Shard `shard` of `shards` examines its share of the sets. The union of all shards' lists,
     * less the entries that a subset then beats, is the whole. */
    int32_t shard, shards;
    /* Keeps every set that falls short of its best subset by less than this (fixed point), as the
     * k best networks need. With 0, only sets that beat all their subsets. */
    int64_t margin;
} pyeda_listing;
