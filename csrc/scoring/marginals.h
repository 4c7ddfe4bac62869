/* With few variables and many rows, it is quicker to count the full contingency table once and sum
 * variables out of it. The time then depends on the arities alone. */
#pragma once

#include "scoring/scorer.h"

/* In processor cycles, roughly; infinite where the method does not apply. */
double marginals_effort(const pyeda_scorer *scorer);

/* The sum of n ln n over the cells of each set of at most `largest` lanes, indexed by the set.
 * NULL if time or memory runs out. */
int64_t *marginals_of(const pyeda_scorer *scorer, run_state *run, int largest);

/* A child's log-likelihood. */
static inline int64_t marginal_fit(const int64_t *marginals, uint32_t parents, int lane) {
    return marginals[parents | UINT32_C(1) << lane] - marginals[parents];
}
