/* The linear relaxation of one subproblem, with its simplex basis.
 *
 * A column is an entry of the lists, and costs what it loses against its variable's best entry.
 * Row v < variables says that variable v takes one column. Every later row is a cut: a sum of
 * columns with small whole coefficients, plus a slack, equals a whole limit. Cuts need hold only
 * for the subproblem's networks that beat the best one known.
 *
 * The simplex method only suggests prices for the cuts. Whatever they are, bound.c turns them into
 * a true bound without rounding, so numerical trouble can cost time but never a proof. */
#pragma once

#include "search/cluster/kernels.h"
#include "search/part.h"

#include <math.h>
#include <stdlib.h>

enum { NO_ENTRY = -1, ABSENT = -1, LARGEST_COEFFICIENT = 63 };

/* One thread's scratch space, and its count of work. */
typedef struct {
    const search_part *part;
    const simplex_kernels *kernels;
    int64_t work;
    bool over_memory;
    int column_room, row_room;
    double *rates; /* by column, the slacks included */
    int32_t *indices;
    int16_t *draft; /* by column: the coefficients of a cut being made */
    double *inverse_row, *direction, *products, *factors; /* by row */
    double **vectors;
} lp_space;

typedef struct {
    int32_t first, blocks; /* in `coefficients` and `places` */
    int32_t limit;
    int16_t idle;  /* rounds for which it has been loose */
    bool equality; /* the slack must be zero; such a row is never dropped */
} lp_row;

typedef struct {
    int variables, blocks, rows, stored_blocks;
    int live;       /* columns that are not ruled out */
    int pivots;     /* since the inverse was last made afresh; negative when there is none */
    int shift;      /* a weight of 1 is a cost of 2^shift */
    int64_t offset; /* a network's loss is this plus its columns' costs */
    int64_t floor;  /* proved: no network of the subproblem that beats the best known loses less */
    double objective; /* an estimate, in weights */
} lp_header;

typedef struct {
    lp_header is;
    int block_room, row_room, store_room;
    void *memory;
    size_t bytes;

    int32_t *start;  /* by variable: its first block of columns */
    int32_t *owners; /* by block */
    int32_t *entries;
    int64_t *costs;
    double *weights; /* whole numbers, never above cost / 2^shift */
    /* Reduced weights of the columns and then of the rows' slacks; infinite if it must be zero. */
    double *reduced;

    lp_row *row;
    int32_t *segments; /* by row and variable: where its blocks start in the row, or ABSENT */
    coefficient_block *coefficients;
    int32_t *places; /* the block of columns that each of those belongs to */

    double *prices; /* by row */
    int32_t *basic; /* by position in the basis: a column, or the complement of a slack's row */
    double *values, *norms;
    double *inverse; /* a vector over the positions for each row, `row_room` apart */
} lp;

static inline int blocks_for(int count) {
    return (count + BLOCK - 1) / BLOCK;
}

static inline int lp_columns(const lp *self) {
    return self->is.blocks * BLOCK;
}

static inline int lp_first(const lp *self, int variable) {
    return self->start[variable] * BLOCK;
}

static inline bool lp_is_live(const lp *self, int column) {
    return self->reduced[column] < INFINITY;
}

static inline void lp_rule_out(lp *self, int column) {
    self->is.live -= lp_is_live(self, column);
    self->reduced[column] = INFINITY;
}

static inline int32_t *lp_segments(const lp *self, int row) {
    return self->segments + (size_t)row * (size_t)self->is.variables;
}

/* The row's coefficients for the variable's columns, or NULL if all are zero. */
static inline const int8_t *lp_segment(const lp *self, int row, int variable) {
    int segment = lp_segments(self, row)[variable];
    return segment == ABSENT
               ? NULL
               : (const int8_t *)(self->coefficients + self->row[row].first + segment);
}

static inline int lp_coefficient(const lp *self, int row, int column) {
    int variable = self->owners[column / BLOCK];
    const int8_t *segment = lp_segment(self, row, variable);
    return segment ? segment[column - lp_first(self, variable)] : 0;
}

static inline double *lp_inverse(const lp *self, int row) {
    return self->inverse + (size_t)row * (size_t)self->row_room;
}

/* storage.c. A zeroed `lp` is empty. False means that memory ran out, which the space records. */

void lp_space_free(lp_space *space);
void lp_free(lp *self, run_state *run);
/* Makes room, and keeps the contents. */
bool lp_reserve(lp *self, lp_space *space, int blocks, int rows, int stored_blocks);
bool lp_copy(lp *self, const lp *source, lp_space *space);
/* A copy in as little memory as will do, without the inverse. `self` must be empty. */
bool lp_shelve(lp *self, const lp *source, lp_space *space);

/* columns.c */

/* The whole problem, less the entries that alone lose `best_loss` or more. */
bool lp_start(lp *self, lp_space *space, int64_t best_loss);
/* A copy without the columns that are ruled out. */
bool lp_compact(lp *self, const lp *source, lp_space *space);

/* rows.c */

/* Adds the cut whose coefficients, for the variables listed in rising order, are in `space->draft`.
 * Returns false if it is left out, for its large coefficients or for lack of memory. */
bool lp_add_row(lp *self, lp_space *space, const int32_t *variables, int count, int limit,
                bool equality);
/* Drops the cuts that have been loose at more than `patience` calls in a row. */
void lp_drop_loose_rows(lp *self, lp_space *space, int patience);

/* basis.c */

/* The basis of each variable's lightest column and every slack. */
void lp_reset_basis(lp *self, lp_space *space);
/* Makes the inverse, the values and the prices afresh. */
void lp_refactor(lp *self, lp_space *space);
/* Sets `space->inverse_row` to that of a position. */
void lp_load_inverse_row(const lp *self, lp_space *space, int position);
/* Sets `space->direction` to the inverse times a column, given as in `basic`. */
void lp_load_direction(const lp *self, lp_space *space, int column);
/* Puts the column in the basis. Both of the above must be loaded. */
void lp_exchange(lp *self, lp_space *space, int position, int column);
/* Adds to `sums` the cuts' coefficients, each row's times its factor. */
void lp_add_cuts(const lp *self, lp_space *space, const double *factors, double *sums);

/* simplex.c */

typedef enum { LP_OPTIMAL, LP_CUT_OFF, LP_UNFINISHED } lp_outcome;

/* Pivots until the objective is optimal or above `cutoff`, at most `most_pivots` times. */
lp_outcome lp_solve(lp *self, lp_space *space, double cutoff, int most_pivots);

/* bound.c */

/* Chooses the shift and the weights for costs of up to `range`. */
void lp_set_weights(lp *self, int64_t range);
/* The greatest total weight of a network that loses less than `best_loss`. */
double lp_cutoff(const lp *self, int64_t best_loss);
/* Raises `floor` by the present prices, and rules out the columns that they show cannot lose less
 * than `best_loss`. Returns the weight left below the cutoff: negative if no network can. */
double lp_prove(lp *self, lp_space *space, int64_t best_loss);
/* When the gap that lp_prove has just left is too small for the weights to resolve, restates the
 * problem in finer ones and says so. */
bool lp_magnify(lp *self, lp_space *space, int64_t best_loss, double gap);
