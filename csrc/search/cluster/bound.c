/* Exact bounds from inexact prices.
 *
 * Take any price for each cut, not negative unless it is an equality. A network that keeps the cuts
 * weighs at least its weight plus the priced coefficients less the priced limits, and each variable
 * adds to that at least the least of its columns. Weights and prices are whole numbers here, and
 * every sum is kept below 2^53, so the doubles that hold them never round. */
#include "search/cluster/lp.h"

#include <string.h>

enum { WEIGHT_BITS = 40, FINEST_SHIFT = -24, JITTER_BITS = 7 };
static const double EXACT_BELOW = 0x1p52; /* leaves room for a weight */
static const double UNRESOLVED = 0x1p19;  /* a gap that rounding and jitter could account for */

static int shift_for(int64_t range) {
    return 64 - __builtin_clzll((uint64_t)range | 1) - WEIGHT_BITS;
}

static double weight_of(int64_t cost, int shift) {
    return shift >= 0 ? (double)(cost >> shift) : ldexp((double)cost, -shift);
}

void lp_set_weights(lp *self, int64_t range) {
    self->is.shift = shift_for(range);
    for (int column = 0; column < lp_columns(self); column++) {
        /* Equivalent networks tie, and ties stall the simplex method. Lighter is always safe. */
        uint32_t hash = (uint32_t)self->entries[column] * 0x9e3779b1u;
        uint32_t jitter = (hash ^ hash >> 15) * 0x85ebca6bu >> (32 - JITTER_BITS);
        self->weights[column] = weight_of(self->costs[column], self->is.shift) - jitter;
    }
}

double lp_cutoff(const lp *self, int64_t best_loss) {
    return weight_of(best_loss - 1 - self->is.offset, self->is.shift);
}

/* Rounds the prices into `space->factors`. False if they are too large for exact sums. */
static bool round_prices(const lp *self, lp_space *space, double *priced_limits) {
    double size = 0;
    *priced_limits = 0;
    for (int row = self->is.variables; row < self->is.rows; row++) {
        double price = self->prices[row];
        if (!(fabs(price) < EXACT_BELOW))
            return false;
        price = price > 0 || self->row[row].equality ? (double)(int64_t)price : 0;
        space->factors[row] = price;
        *priced_limits += price * self->row[row].limit;
        size += fabs(price) * (abs(self->row[row].limit) + LARGEST_COEFFICIENT);
    }
    return size < EXACT_BELOW;
}

static double least_live(const lp *self, const double *totals, int variable) {
    double least = INFINITY;
    for (int column = lp_first(self, variable); column < lp_first(self, variable + 1); column++) {
        double total = lp_is_live(self, column) ? totals[column] : INFINITY;
        least = total < least ? total : least;
    }
    return least;
}

static void raise_floor(lp *self, int64_t weight) {
    int shift = self->is.shift;
    if (weight <= 0)
        return;
    int64_t cost = shift >= 0 ? weight << shift : ((weight - 1) >> -shift) + 1;
    if (self->is.offset + cost > self->is.floor)
        self->is.floor = self->is.offset + cost;
}

double lp_prove(lp *self, lp_space *space, int64_t best_loss) {
    double priced_limits, *totals = space->rates, *least = space->products;
    if (self->is.floor >= best_loss || self->is.offset >= best_loss)
        return -1;
    if (!round_prices(self, space, &priced_limits)) {
        lp_reset_basis(self, space);
        round_prices(self, space, &priced_limits);
    }
    memcpy(totals, self->weights, (size_t)lp_columns(self) * sizeof *totals);
    lp_add_cuts(self, space, space->factors, totals);
    space->work += 2 * lp_columns(self);
    __int128 bound = -(int64_t)priced_limits;
    for (int variable = 0; variable < self->is.variables; variable++) {
        least[variable] = least_live(self, totals, variable);
        if (least[variable] == INFINITY)
            return -1;
        bound += (int64_t)least[variable];
    }
    __int128 gap = (int64_t)lp_cutoff(self, best_loss) - bound;
    if (gap < 0)
        return -1;
    if (gap >= (int64_t)EXACT_BELOW / 2)
        return EXACT_BELOW;
    raise_floor(self, (int64_t)bound);
    /* Taking a column adds its excess over the least to the bound. */
    int live = 0;
    for (int block = 0; block < self->is.blocks; block++) {
        double most = least[self->owners[block]] + (double)(int64_t)gap, *reduced = self->reduced;
        for (int column = block * BLOCK; column < (block + 1) * BLOCK; column++) {
            reduced[column] = totals[column] > most ? INFINITY : reduced[column];
            live += reduced[column] < INFINITY;
        }
    }
    self->is.live = live;
    return (double)(int64_t)gap;
}

/* The price, as a cost, of a row that every better network keeps with equality; otherwise zero. A
 * slack is a whole number, and each unit of it adds the price to the bound. */
static __int128 binding_price(const lp *self, int row, double price, double gap) {
    return self->row[row].equality || price > gap ? (__int128)ldexp(price, self->is.shift) : 0;
}

static __int128 restated_cost(const lp *self, const __int128 *prices, int column) {
    __int128 cost = self->costs[column];
    for (int row = self->is.variables; row < self->is.rows; row++)
        cost += prices[row] * lp_coefficient(self, row, column);
    return cost;
}

static __int128 least_restated_cost(const lp *self, const __int128 *prices, int variable) {
    __int128 least = (__int128)1 << 120;
    for (int column = lp_first(self, variable); column < lp_first(self, variable + 1); column++) {
        __int128 cost = lp_is_live(self, column) ? restated_cost(self, prices, column) : least;
        least = cost < least ? cost : least;
    }
    return least;
}

static void restate_variable(lp *self, const __int128 *prices, int variable, int64_t range) {
    __int128 least = least_restated_cost(self, prices, variable);
    for (int column = lp_first(self, variable); column < lp_first(self, variable + 1); column++) {
        __int128 cost =
            lp_is_live(self, column) ? restated_cost(self, prices, column) - least : range;
        self->costs[column] = cost < range ? (int64_t)cost : 0;
        if (cost >= range)
            lp_rule_out(self, column);
    }
}

/* Adding multiples of equalities to the costs changes no network's loss. With the prices as the
 * multiples, all that is left of the costs is about as small as the gap. */
bool lp_magnify(lp *self, lp_space *space, int64_t best_loss, double gap) {
    if (gap > UNRESOLVED || self->is.shift <= FINEST_SHIFT)
        return false;
    __int128 *prices = (__int128 *)space->rates, offset = self->is.offset;
    for (int row = self->is.variables; row < self->is.rows; row++) {
        prices[row] = binding_price(self, row, space->factors[row], gap);
        offset -= prices[row] * self->row[row].limit;
    }
    for (int variable = 0; variable < self->is.variables; variable++)
        offset += least_restated_cost(self, prices, variable);
    space->work += 6 * (int64_t)self->is.live * self->is.rows;
    if (offset >= best_loss) {
        self->is.floor = best_loss;
        return true;
    }
    if (offset <= self->is.offset || shift_for(best_loss - (int64_t)offset) >= self->is.shift)
        return false;
    self->is.offset = (int64_t)offset;
    for (int variable = 0; variable < self->is.variables; variable++)
        restate_variable(self, prices, variable, best_loss - self->is.offset);
    for (int row = self->is.variables; row < self->is.rows; row++)
        self->row[row].equality |= space->factors[row] > gap;
    lp_set_weights(self, best_loss - self->is.offset);
    lp_reset_basis(self, space);
    return true;
}
