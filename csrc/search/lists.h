/* Operations on lists of parent sets that the dispatcher and the order graph share. */
#pragma once

#include "core/run.h"

/* The lists of some variables, when all other variables may be their parents for free. */
typedef struct {
    pyeda_lists lists; /* variable i stands for members[i]; sets hold members only */
    int64_t *origin;   /* for each entry, the one that it was made from */
} projection;

bool projection_make(run_state *run, const pyeda_lists *whole, const int32_t *members, int count,
                     projection *made);
void projection_free(run_state *run, projection *made);

/* Some DAG, in about one pass over the lists. False if there is none. */
bool lists_first_network(const pyeda_lists *lists, int64_t *choice);

/* Splits the variables into parts whose best networks together are a best network of the whole.
 * Part p is members[start[p] .. start[p + 1]). Returns their number, or -1 without memory. */
int lists_split(run_state *run, const pyeda_lists *lists, int32_t *members, int32_t *start);

static inline int64_t lists_entries(const pyeda_lists *lists) {
    return lists->first[lists->variables];
}

static inline int64_t lists_best_score(const pyeda_lists *lists, int variable) {
    return lists->scores[lists->first[variable]];
}
