/* The scores of families, counted from a table or looked up in lists. */
#pragma once

#include "pyeda.h"

int local_variables(const pyeda_local_problem *problem);

/* As pyeda_score_family and pyeda_score_additions. Parents with no listed subset are a bad
 * argument. */
pyeda_status local_family(const pyeda_local_problem *problem, int child, const uint64_t *parents,
                          int64_t *score);
pyeda_status local_additions(const pyeda_local_problem *problem, int child, const uint64_t *parents,
                             int64_t *scores);

/* Like local_family, and drops the parents that the score does not stand for. */
pyeda_status local_settle(const pyeda_local_problem *problem, int child, uint64_t *parents,
                          int64_t *score);
