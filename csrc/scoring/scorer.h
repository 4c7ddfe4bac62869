/* The inside of a scorer.
 *
 * Variables sit in vector lanes, most states first, so that one pass over a parent set's cells
 * counts it for every child. Everything behind the public functions speaks of lanes. */
#pragma once

#include "scoring/cells.h"

/* What one thread needs in order to score. */
typedef struct {
    const pyeda_scorer *scorer;
    run_state *run;
    curve_shelf shelf;
    partition *stack; /* stack[d] is the table split by d variables; stack[0] is the scorer's */
} workbench;

struct pyeda_scorer {
    run_state run;
    const struct kernel *kernel;
    int variables;
    int lanes; /* padded to whole vectors */
    int32_t *variable_at, *lane_of;
    int32_t *arity; /* by lane */
    bool *varies;   /* by lane: whether two of its states occur */

    pyeda_score score;
    double ess;
    bool penalised; /* the score is the log-likelihood less `penalty` for each parameter */
    double penalty; /* a multiple of 2^-shift */
    int shift;
    curve_scale scale;
    int64_t lowest;   /* where scores are clamped */
    int64_t rounding; /* a family's score is within this of its real value */

    distinct_rows rows;
    plane_layout layout;
    partition whole;
    workbench bench;
};

bool bench_open(workbench *bench, const pyeda_scorer *scorer, run_state *run);
void bench_close(workbench *bench);

/* Splits stack[0] by each member in turn. Returns the depth reached, or -1 without memory. */
int bench_descend(workbench *bench, const uint64_t *variables, double *configurations);

/* Products of arities stop growing here, far past any that could be stored. */
static inline double times_arity(double configurations, int arity) {
    return configurations < 1e90 ? configurations * arity : configurations;
}
