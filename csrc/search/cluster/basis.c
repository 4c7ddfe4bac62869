/* The basis, held as an explicit inverse: with a few hundred rows, vector code updates that faster
 * than sparse factors could be solved. */
#include "search/cluster/lp.h"

#include <string.h>

static const double NEGLIGIBLE = 1e-11, LEAST_PIVOT = 1e-7, LEAST_NORM = 1e-4;
static const double TOLERATED_INFEASIBILITY = 0x1p16; /* in weights */

void lp_load_inverse_row(const lp *self, lp_space *space, int position) {
    int rows = self->is.rows;
    for (int row = 0; row < rows; row++) {
        double value = lp_inverse(self, row)[position];
        space->inverse_row[row] = fabs(value) > NEGLIGIBLE ? value : 0;
    }
    for (int row = rows; row % BLOCK; row++)
        space->inverse_row[row] = 0;
}

void lp_load_direction(const lp *self, lp_space *space, int column) {
    int blocks = blocks_for(self->is.rows), count = 0;
    int variable = column >= 0 ? self->owners[column / BLOCK] : ~column;
    memcpy(space->direction, lp_inverse(self, variable), (size_t)blocks * BLOCK * sizeof(double));
    if (column < 0)
        return;
    for (int row = self->is.variables; row < self->is.rows; row++) {
        space->indices[count] = row;
        count += lp_segments(self, row)[variable] != ABSENT;
    }
    for (int term = 0; term < count; term++) {
        int row = space->indices[term];
        int coefficient = lp_segment(self, row, variable)[column - lp_first(self, variable)];
        if (coefficient)
            space->kernels->add(space->direction, coefficient, lp_inverse(self, row), blocks);
    }
    space->work += self->is.rows + count * (4 + blocks / 4);
}

void lp_exchange(lp *self, lp_space *space, int position, int column) {
    int rows = self->is.rows, blocks = blocks_for(rows), count = 0;
    double *change = space->direction, *products = space->products, *norms = self->norms;
    double scale = 1 / change[position], norm = 0;
    for (int row = 0; row < rows; row++) {
        space->vectors[count] = lp_inverse(self, row);
        space->factors[count] = space->inverse_row[row];
        count += space->inverse_row[row] != 0;
    }
    for (int other = 0; other < blocks * BLOCK; other++) {
        change[other] *= scale;
        products[other] = 0;
    }
    change[position] = 1 - scale;
    space->kernels->eliminate(space->vectors, space->factors, count, change, products, blocks);
    norm = products[position];
    /* The squared lengths of the inverse's rows, for the steepest edge (Forrest and Goldfarb). */
    for (int other = 0; other < rows; other++) {
        double updated =
            norms[other] + change[other] * (change[other] * norm - 2 * products[other]);
        norms[other] = updated > LEAST_NORM ? updated : LEAST_NORM;
    }
    norms[position] = norm * scale * scale;
    space->kernels->add(self->values, -self->values[position], change, blocks);
    self->basic[position] = column;
    self->is.pivots++;
    space->work += 100 + 4 * rows + (int64_t)count * blocks * 3 / 4;
}

void lp_add_cuts(const lp *self, lp_space *space, const double *factors, double *sums) {
    for (int row = self->is.variables; row < self->is.rows; row++) {
        if (factors[row] == 0)
            continue;
        const lp_row *cut = &self->row[row];
        space->kernels->add_row(sums, factors[row], self->coefficients + cut->first,
                                self->places + cut->first, cut->blocks);
        space->work += 6 + cut->blocks * 3 / 4;
    }
}

/* Completes a basis that holds one column of each variable, at its position, with every slack. */
static void invert_simple_basis(lp *self, lp_space *space) {
    int variables = self->is.variables, rows = self->is.rows;
    size_t bytes = (size_t)blocks_for(rows) * BLOCK * sizeof(double);
    memset(self->values, 0, bytes);
    memset(self->norms, 0, bytes);
    for (int row = 0; row < rows; row++) {
        memset(lp_inverse(self, row), 0, bytes);
        lp_inverse(self, row)[row] = self->norms[row] = 1;
        self->values[row] = self->row[row].limit;
    }
    for (int row = variables; row < rows; row++) {
        self->basic[row] = ~row;
        for (int variable = 0; variable < variables; variable++) {
            int coefficient = lp_coefficient(self, row, self->basic[variable]);
            lp_inverse(self, variable)[row] = -coefficient;
            self->values[row] -= coefficient;
            self->norms[row] += coefficient * coefficient;
        }
    }
    self->is.pivots = 0;
    space->work += (int64_t)rows * (rows / 8 + 2 * variables);
}

/* Sets the prices and the reduced weights from the basis. False if some are far below zero. */
static bool price_basis(lp *self, lp_space *space) {
    int rows = self->is.rows, columns = lp_columns(self);
    double least = 0, *rates = space->rates;
    for (int position = 0; position < rows; position++)
        space->factors[position] =
            self->basic[position] >= 0 ? self->weights[self->basic[position]] : 0;
    memset(self->prices, 0, (size_t)blocks_for(rows) * BLOCK * sizeof(double));
    self->is.objective = 0;
    for (int row = 0; row < rows; row++) {
        double price = 0;
        for (int position = 0; position < rows; position++)
            price -= space->factors[position] * lp_inverse(self, row)[position];
        rates[columns + row] = self->prices[row] = price;
        self->is.objective -= price * self->row[row].limit;
    }
    space->kernels->spread(rates, self->prices, self->owners, self->is.blocks);
    space->kernels->add(rates, 1, self->weights, self->is.blocks);
    lp_add_cuts(self, space, self->prices, rates);
    for (int column = 0; column < columns + rows; column++) {
        if (!lp_is_live(self, column))
            continue;
        least = rates[column] < least ? rates[column] : least;
        self->reduced[column] = rates[column] > 0 ? rates[column] : 0;
    }
    space->work += (int64_t)rows * rows / 2 + columns;
    return least > -TOLERATED_INFEASIBILITY;
}

void lp_reset_basis(lp *self, lp_space *space) {
    for (int variable = 0; variable < self->is.variables; variable++) {
        int best = lp_first(self, variable);
        for (int column = best; column < lp_first(self, variable + 1); column++)
            if (lp_is_live(self, column) &&
                (!lp_is_live(self, best) || self->weights[column] < self->weights[best]))
                best = column;
        self->basic[variable] = best;
    }
    for (int row = 0; row < blocks_for(self->is.rows) * BLOCK; row++)
        self->reduced[lp_columns(self) + row] =
            row < self->is.rows && !self->row[row].equality ? 0 : INFINITY;
    invert_simple_basis(self, space);
    price_basis(self, space);
}

/* Brings the column in for the slack that suits it best among those that are to leave. */
static void restore_column(lp *self, lp_space *space, int column, const int16_t *stays) {
    int best = -1;
    double largest = LEAST_PIVOT;
    lp_load_direction(self, space, column);
    for (int position = self->is.variables; position < self->is.rows; position++)
        if (self->basic[position] < 0 && !stays[position] &&
            fabs(space->direction[position]) > largest)
            largest = fabs(space->direction[best = position]);
    if (best < 0)
        return;
    lp_load_inverse_row(self, space, best);
    lp_exchange(self, space, best, column);
}

void lp_refactor(lp *self, lp_space *space) {
    int rows = self->is.rows, count = 0;
    double *wanted = space->rates;
    int16_t *stays = space->draft;
    memset(stays, 0, (size_t)rows * sizeof *stays);
    for (int position = 0; position < rows; position++) {
        int column = self->basic[position];
        if (column < 0)
            stays[~column] = true;
        else
            wanted[count++] = column;
    }
    for (int variable = 0; variable < self->is.variables; variable++)
        self->basic[variable] = lp_first(self, variable);
    for (int at = 0; at < count; at++)
        self->basic[self->owners[(int)wanted[at] / BLOCK]] = (int)wanted[at];
    invert_simple_basis(self, space);
    for (int at = 0; at < count; at++) {
        int column = (int)wanted[at];
        if (self->basic[self->owners[column / BLOCK]] != column)
            restore_column(self, space, column, stays);
        if (at % 16 == 15 && run_should_stop(space->part->run))
            break;
    }
    self->is.pivots = 0;
    if (!price_basis(self, space))
        lp_reset_basis(self, space);
}
