/* The nine scores. Each is a sum over the family's cells, less a sum over the parents' cells, less
 * a term that depends on the arities alone. */
#pragma once

#include "scoring/scorer.h"

/* `configurations` is the product of the parents' arities; `arity` is the child's. A curve is valid
 * until the next call of any of these. */
curve *formula_family_curve(workbench *bench, double configurations, int arity);
curve *formula_parent_curve(workbench *bench, double configurations, int arity);

/* From the family's sum less the parents' sum. */
int64_t formula_finish(workbench *bench, int64_t fit, double configurations, int arity);

/* What all children of one arity share, given the parents. Valid as long as its curve. */
typedef struct {
    int arity;
    curve *family;
    int64_t parents_sum, arities_term;
} family_terms;

family_terms formula_terms(workbench *bench, const partition *parents, double configurations,
                           int arity);
int64_t formula_complete(const pyeda_scorer *scorer, const partition *parents, family_terms terms,
                         int lane);
int64_t formula_score(workbench *bench, const partition *parents, double configurations, int lane);

/* No superset of the parents scores more than this. `least_entropy` is N H(child | all others). */
int64_t formula_ceiling(workbench *bench, const partition *parents, double configurations, int lane,
                        int64_t least_entropy);

/* Whether a set has the same curve as a family and as parents, whatever the child. */
bool formula_one_curve(pyeda_score score);

/* Whether the score never exceeds the log-likelihood. */
bool formula_below_likelihood(pyeda_score score);

/* Sets the scorer's penalty and fixed point from its score and rows. */
void formula_prepare(pyeda_scorer *scorer);
