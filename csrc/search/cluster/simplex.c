/* The dual simplex method, with steepest edges. The prices give a bound after every pivot. */
#include "search/cluster/lp.h"

enum { PIVOTS_BETWEEN_INVERSIONS = 2000, WORK_BETWEEN_POLLS = 1 << 18 };
static const double FEASIBLE = 1e-6, LEAST_RATE = 1e-6, AGREEMENT = 1e-7;
static const double TOLERANCE = 1; /* in weights */

static int index_of(const lp *self, int column) {
    return column >= 0 ? column : lp_columns(self) + ~column;
}

static int leaving_position(const lp *self) {
    int best = -1;
    double steepest = 0;
    for (int position = 0; position < self->is.rows; position++) {
        double value = self->values[position];
        double most = lp_is_live(self, index_of(self, self->basic[position])) ? INFINITY : FEASIBLE;
        bool wrong = (value < -FEASIBLE) | (value > most);
        if (wrong & (value * value > steepest * self->norms[position]))
            steepest = value * value / self->norms[position], best = position;
    }
    return best;
}

/* How fast each reduced weight falls as the prices move to mend the position. */
static void load_rates(const lp *self, lp_space *space, double sign) {
    double *slack_rates = space->rates + lp_columns(self);
    for (int row = 0; row < blocks_for(self->is.rows) * BLOCK; row++)
        slack_rates[row] = sign * space->inverse_row[row];
    space->kernels->spread(space->rates, slack_rates, self->owners, self->is.blocks);
    lp_add_cuts(self, space, slack_rates, space->rates);
}

static void move_prices(lp *self, lp_space *space, double step, double value) {
    int row_blocks = blocks_for(self->is.rows);
    space->kernels->add(self->prices, -step, space->rates + lp_columns(self), row_blocks);
    space->kernels->lower(self->reduced, step, space->rates, self->is.blocks + row_blocks);
    self->is.objective += step * fabs(value);
}

/* Fails if the inverse has drifted. */
static bool pivot(lp *self, lp_space *space, int position, double cutoff) {
    double value = self->values[position], sign = value > 0 ? 1 : -1;
    int columns = lp_columns(self), blocks = self->is.blocks + blocks_for(self->is.rows);
    lp_load_inverse_row(self, space, position);
    load_rates(self, space, sign);
    int entering = space->kernels->entering(self->reduced, space->rates, TOLERANCE, LEAST_RATE,
                                            space->indices, blocks);
    space->work += 200 + 2 * blocks + 3 * self->is.rows;
    if (entering < 0) {
        /* Nothing is feasible, and the prices may rise as far as the proof of that needs. */
        move_prices(self, space, (2 * (cutoff - self->is.objective) + 0x1p24) / fabs(value), value);
        return true;
    }
    int column = entering < columns ? entering : ~(entering - columns);
    double rate = space->rates[entering];
    lp_load_direction(self, space, column);
    if (!(fabs(sign * space->direction[position] - rate) <= AGREEMENT * rate))
        return false;
    move_prices(self, space, self->reduced[entering] / rate, value);
    self->reduced[entering] = 0;
    if (self->basic[position] < 0)
        self->row[~self->basic[position]].idle = 0;
    lp_exchange(self, space, position, column);
    return true;
}

lp_outcome lp_solve(lp *self, lp_space *space, double cutoff, int most_pivots) {
    int64_t next_poll = space->work + WORK_BETWEEN_POLLS;
    if (self->is.pivots < 0 || self->is.pivots > PIVOTS_BETWEEN_INVERSIONS)
        lp_refactor(self, space);
    for (; self->is.objective <= cutoff; most_pivots--) {
        int position = leaving_position(self);
        if (position < 0)
            return LP_OPTIMAL;
        if (!most_pivots)
            return LP_UNFINISHED;
        if (!pivot(self, space, position, cutoff)) {
            if (self->is.pivots == 0)
                return LP_UNFINISHED;
            lp_refactor(self, space);
        }
        if (space->work >= next_poll) {
            if (run_should_stop(space->part->run))
                return LP_UNFINISHED;
            next_poll = space->work + WORK_BETWEEN_POLLS;
        }
    }
    return LP_CUT_OFF;
}
