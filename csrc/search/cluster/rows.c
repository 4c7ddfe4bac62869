/* Adding and dropping cuts, with the basis kept ready for the next pivot. Arrays over the rows are
 * zero from the last row to the end of its block, and the reduced weights there infinite. */
#include "search/cluster/lp.h"

#include <string.h>

/* Stores the drafted coefficients of one variable, less the least of them, which every network
 * pays and so comes off the limit. Those of dead columns may be anything, and become zero. */
static bool store_segment(lp *self, const int16_t *draft, int row, int variable) {
    int first = lp_first(self, variable), end = lp_first(self, variable + 1);
    int least = INT16_MAX, most = INT16_MIN;
    for (int column = first; column < end; column++) {
        int low = lp_is_live(self, column) ? draft[column] : INT16_MAX;
        int high = lp_is_live(self, column) ? draft[column] : INT16_MIN;
        least = low < least ? low : least;
        most = high > most ? high : most;
    }
    lp_row *cut = &self->row[row];
    cut->limit -= least;
    if (most <= least || most - least > LARGEST_COEFFICIENT)
        return most <= least;
    lp_segments(self, row)[variable] = cut->blocks;
    int8_t *segment = (int8_t *)(self->coefficients + cut->first + cut->blocks);
    const double *reduced = self->reduced;
    for (int column = first; column < end; column++)
        segment[column - first] = (int8_t)(reduced[column] < INFINITY ? draft[column] - least : 0);
    for (int block = first / BLOCK; block < end / BLOCK; block++)
        self->places[cut->first + cut->blocks++] = block;
    return true;
}

static void open_block(lp *self, int row) {
    size_t bytes = BLOCK * sizeof(double);
    memset(self->prices + row, 0, bytes);
    memset(self->values + row, 0, bytes);
    memset(self->norms + row, 0, bytes);
    for (int lane = 0; lane < BLOCK; lane++)
        self->reduced[lp_columns(self) + row + lane] = INFINITY;
    for (int other = 0; other < row; other++)
        memset(lp_inverse(self, other) + row, 0, bytes);
}

/* The new row's slack joins the basis, in the last position. */
static void extend_basis(lp *self, lp_space *space, int row) {
    int count = 0;
    double value = self->row[row].limit, norm = 1;
    for (int position = 0; position < row; position++) {
        int column = self->basic[position];
        space->indices[count] = position;
        space->factors[count] = column >= 0 ? lp_coefficient(self, row, column) : 0;
        value -= space->factors[count] * self->values[position];
        count += space->factors[count] != 0;
    }
    for (int other = 0; other < row; other++) {
        double *vector = lp_inverse(self, other), sum = 0;
        for (int term = 0; term < count; term++)
            sum -= space->factors[term] * vector[space->indices[term]];
        vector[row] = sum;
        norm += sum * sum;
    }
    memset(lp_inverse(self, row), 0, (size_t)blocks_for(row + 1) * BLOCK * sizeof(double));
    lp_inverse(self, row)[row] = 1;
    self->basic[row] = ~row;
    self->values[row] = value;
    self->norms[row] = norm;
    self->reduced[lp_columns(self) + row] = self->row[row].equality ? INFINITY : 0;
    space->work += (int64_t)row * (6 + count / 2);
}

bool lp_add_row(lp *self, lp_space *space, const int32_t *variables, int count, int limit,
                bool equality) {
    int row = self->is.rows, blocks = 0;
    for (int member = 0; member < count; member++)
        blocks += self->start[variables[member] + 1] - self->start[variables[member]];
    if (!lp_reserve(self, space, self->is.blocks, row + 1, self->is.stored_blocks + blocks))
        return false;
    self->row[row] = (lp_row){self->is.stored_blocks, 0, limit, 0, equality};
    memset(lp_segments(self, row), ABSENT, (size_t)self->is.variables * sizeof(int32_t));
    space->work += 10 * (int64_t)blocks;
    for (int member = 0; member < count; member++)
        if (!store_segment(self, space->draft, row, variables[member]))
            return false;
    if (row % BLOCK == 0)
        open_block(self, row);
    extend_basis(self, space, row);
    self->is.stored_blocks += self->row[row].blocks;
    self->is.rows++;
    return true;
}

static void move_last(double *array, int target, int last, double padding) {
    array[target] = array[last];
    array[last] = padding;
}

/* Drops the row whose slack is basic at the position. The last row and position fill the holes. */
static void drop_row(lp *self, int position) {
    int row = ~self->basic[position], last = --self->is.rows;
    memmove(lp_inverse(self, row), lp_inverse(self, last), (size_t)(last + 1) * sizeof(double));
    memmove(lp_segments(self, row), lp_segments(self, last),
            (size_t)self->is.variables * sizeof(int32_t));
    self->row[row] = self->row[last];
    move_last(self->prices, row, last, 0);
    move_last(self->reduced + lp_columns(self), row, last, INFINITY);
    self->basic[position] = self->basic[last];
    move_last(self->values, position, last, 0);
    move_last(self->norms, position, last, 0);
    for (int other = 0; other < last; other++) {
        move_last(lp_inverse(self, other), position, last, 0);
        self->basic[other] = self->basic[other] == ~last ? ~row : self->basic[other];
    }
}

void lp_drop_loose_rows(lp *self, lp_space *space, int patience) {
    for (int position = self->is.rows - 1; position >= 0; position--) {
        if (self->basic[position] >= 0)
            continue;
        lp_row *row = &self->row[~self->basic[position]];
        if (!row->equality && ++row->idle > patience) {
            drop_row(self, position);
            space->work += 3 * self->is.rows;
        }
    }
}
