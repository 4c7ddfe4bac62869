/* The dual simplex method, with steepest edges. The prices give a bound after every pivot. */
#include "search/cluster/lp.h"

#include <string.h>

enum { WORK_BETWEEN_POLLS = 1 << 18 };
static const double FEASIBLE = 1e-6, LEAST_RATE = 1e-6, AGREEMENT = 1e-7;
static const double TOLERANCE = 1; /* in weights */

typedef enum { PIVOTED, NO_COLUMN, DRIFTED } pivot_outcome;

/* A basic column that must be zero has to leave if it is not. */
static void load_caps(const lp *self, lp_space *space) {
    for (int position = 0; position < blocks_for(self->is.rows) * BLOCK; position++) {
        int column = position < self->is.rows ? self->basic[position] : 0;
        bool live = column >= 0 ? lp_is_live(self, column) : !self->row[~column].equality;
        space->caps[position] = live ? INFINITY : FEASIBLE;
    }
}

static int leaving_position(const lp *self, const lp_space *space) {
    return space->kernels->leaving(self->values, space->caps, self->norms, FEASIBLE,
                                   blocks_for(self->is.rows));
}

/* How fast each reduced weight falls as the prices move to push the position's value to zero. */
static void load_rates(const lp *self, lp_space *space, int position, double sign) {
    double *slack_rates = space->rates + lp_columns(self);
    lp_load_inverse_row(self, space, position);
    for (int row = 0; row < blocks_for(self->is.rows) * BLOCK; row++)
        slack_rates[row] = sign * space->inverse_row[row] + 0; /* not -0, which has a bit set */
    lp_combine_rows(self, space, NULL, slack_rates);
}

static void move_prices(lp *self, lp_space *space, double step, double gain) {
    int row_blocks = blocks_for(self->is.rows);
    space->kernels->add(self->prices, -step, space->rates + lp_columns(self), row_blocks);
    space->kernels->lower(self->reduced, step, space->rates, lp_columns(self) / BLOCK + row_blocks);
    self->is.objective += step * gain;
}

/* A rise that proves the cutoff with room to spare. More could make the prices too large for exact
 * sums, so a longer step is not taken. */
static double ample_rise(const lp *self, double cutoff) {
    return 2 * (cutoff - self->is.objective) + 0x1p24;
}

static pivot_outcome pivot(lp *self, lp_space *space, int position, double cutoff) {
    double value = self->values[position], sign = value > 0 ? 1 : -1;
    int columns = lp_columns(self), blocks = columns / BLOCK + blocks_for(self->is.rows);
    load_rates(self, space, position, sign);
    int entering = space->kernels->entering(self->reduced, space->rates, TOLERANCE, LEAST_RATE,
                                            space->indices, blocks);
    space->work += 300 + 2 * blocks + self->is.rows;
    if (entering < 0 ||
        self->reduced[entering] * fabs(value) > ample_rise(self, cutoff) * space->rates[entering])
        return NO_COLUMN;
    int column = entering < columns ? entering : ~(entering - columns);
    double rate = space->rates[entering];
    lp_load_direction(self, space, column);
    if (!(fabs(sign * space->direction[position] - rate) <= AGREEMENT * rate))
        return DRIFTED;
    move_prices(self, space, self->reduced[entering] / rate, fabs(value));
    self->reduced[entering] = 0;
    if (self->basic[position] < 0)
        self->row[~self->basic[position]].idle = 0;
    lp_exchange(self, space, position, column);
    space->caps[position] = INFINITY;
    return PIVOTED;
}

lp_outcome lp_solve(lp *self, lp_space *space, double cutoff, int most_pivots) {
    int64_t next_poll = space->work + WORK_BETWEEN_POLLS;
    load_caps(self, space);
    for (; self->is.objective <= cutoff; most_pivots--) {
        int position = leaving_position(self, space);
        if (position < 0)
            return LP_OPTIMAL;
        if (!most_pivots)
            return LP_UNFINISHED;
        pivot_outcome outcome = pivot(self, space, position, cutoff);
        if (outcome == NO_COLUMN)
            return LP_INFEASIBLE;
        if (outcome == DRIFTED) {
            if (self->is.pivots == 0)
                return LP_UNFINISHED;
            lp_refactor(self, space);
            space->kernels->lower(self->reduced, 0, self->weights, lp_columns(self) / BLOCK);
            load_caps(self, space);
        }
        if (space->work >= next_poll) {
            if (run_should_stop(space->part->run))
                return LP_UNFINISHED;
            next_poll = space->work + WORK_BETWEEN_POLLS;
        }
    }
    return LP_CUT_OFF;
}

void lp_follow_ray(lp *self, lp_space *space, double cutoff) {
    double gain = fabs(self->values[leaving_position(self, space)]);
    move_prices(self, space, ample_rise(self, cutoff) / gain, gain);
    self->is.pivots = INT32_MAX / 2; /* the prices are no longer those of the basis */
}

/* Fills the next row with the columns that are too light, and a limit that no network reaches. */
static void list_light_columns(lp *self) {
    int row = self->is.rows, owners = 0;
    for (int chunk = 0; chunk < self->is.chunks; chunk++)
        lp_chunk(self, chunk)[row] = 0;
    for (int variable = 0; variable < self->is.variables; variable++) {
        bool any = false;
        for (int column = self->start[variable]; column < self->start[variable + 1]; column++) {
            if (self->reduced[column] >= -LP_NEARLY_ZERO)
                continue;
            lp_chunk(self, column / CHUNK)[row] |= UINT64_C(1) << column % CHUNK;
            any = true;
        }
        owners += any;
    }
    memset(lp_labels(self, row), 0, (size_t)self->is.variables);
    self->row[row] = (lp_row){.limit = owners + 1};
}

/* That row is made tight at a price that lifts them all. The simplex method then loosens it again.
 */
void lp_mend(lp *self, lp_space *space) {
    int lightest = -1, row = self->is.rows;
    double least = -LP_NEARLY_ZERO;
    for (int column = 0; column < lp_columns(self); column++)
        if (self->reduced[column] < least)
            least = self->reduced[lightest = column];
    space->work += lp_columns(self);
    if (lightest < 0 || !lp_reserve_row(self, space)) {
        space->kernels->lower(self->reduced, 0, self->weights, lp_columns(self) / BLOCK);
        return;
    }
    list_light_columns(self);
    lp_append_row(self, space);
    load_rates(self, space, row, -1);
    lp_load_direction(self, space, lightest);
    move_prices(self, space, -least, -self->values[row]);
    lp_exchange(self, space, row, lightest);
}
