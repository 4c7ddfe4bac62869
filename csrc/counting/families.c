/* Counts for a whole network. Rows go in batches, so that each column is read in order. */
#include "pyeda.h"

#include <string.h>

enum { BATCH = 1024, COPIES = 4, SMALL_TABLE = 128 };

typedef struct {
    int size;
    uint32_t cell[BATCH];
    uint8_t missing[BATCH];
} row_batch;

static inline void fold_column(row_batch *restrict batch, const uint8_t *restrict column,
                               int64_t stride, uint32_t arity) {
    for (int row = 0, size = batch->size; row < size; row++) {
        uint8_t code = column[row * stride];
        batch->cell[row] = batch->cell[row] * arity + code;
        batch->missing[row] |= code == PYEDA_MISSING;
    }
}

static void fold_variable(row_batch *batch, const pyeda_table *table, int64_t start, int variable) {
    const uint8_t *column =
        table->codes + start * table->row_stride + variable * table->variable_stride;
    if (table->row_stride == 1) /* a constant stride lets the loop be vectorised */
        fold_column(batch, column, 1, (uint32_t)table->arities[variable]);
    else
        fold_column(batch, column, table->row_stride, (uint32_t)table->arities[variable]);
}

/* Successive rows often share a cell; counting them in separate copies keeps the adds apart. */
static void tally_small(const row_batch *batch, int cells, double *counts) {
    uint32_t tally[SMALL_TABLE + 1][COPIES]; /* one past the cells is for incomplete rows */
    memset(tally, 0, (size_t)(cells + 1) * sizeof *tally);
    uint32_t places[BATCH];
    for (int row = 0; row < batch->size; row++) {
        uint32_t cell = batch->cell[row];
        places[row] =
            COPIES * (batch->missing[row] ? (uint32_t)cells : cell) + (uint32_t)row % COPIES;
    }
#pragma GCC unroll 4
    for (int row = 0; row < batch->size; row++)
        ((uint32_t *)tally)[places[row]]++;
    for (int cell = 0; cell < cells; cell++)
        counts[cell] += tally[cell][0] + tally[cell][1] + tally[cell][2] + tally[cell][3];
}

static void tally_any(const row_batch *batch, const double *weights, double *counts) {
    for (int row = 0; row < batch->size; row++)
        if (!batch->missing[row])
            counts[batch->cell[row]] += weights ? weights[row] : 1;
}

void pyeda_count_families(const pyeda_table *table, const int32_t *parent_start,
                          const int32_t *parents, const int64_t *table_start, double *counts) {
    row_batch batch;
    for (int64_t start = 0; start < table->rows; start += BATCH) {
        batch.size = table->rows - start < BATCH ? (int)(table->rows - start) : BATCH;
        for (int child = 0; child < table->variables; child++) {
            memset(batch.cell, 0, (size_t)batch.size * sizeof *batch.cell);
            memset(batch.missing, 0, (size_t)batch.size);
            for (int at = parent_start[child]; at < parent_start[child + 1]; at++)
                fold_variable(&batch, table, start, parents[at]);
            fold_variable(&batch, table, start, child);
            int64_t cells = table_start[child + 1] - table_start[child];
            double *own = counts + table_start[child];
            if (!table->weights && cells <= SMALL_TABLE && COPIES * cells <= batch.size)
                tally_small(&batch, (int)cells, own);
            else
                tally_any(&batch, table->weights ? table->weights + start : NULL, own);
        }
    }
}
