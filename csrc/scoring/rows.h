/* A table with its equal rows merged. */
#pragma once

#include "scoring/curves.h"

typedef struct {
    int variables;
    int stride; /* a multiple of 8; the padding is zero */
    int64_t count;
    uint8_t *codes;   /* codes[row * stride + variable] */
    int64_t *weights; /* positive, in units of `unit` rows */
    int64_t total;
    double unit; /* 1, or a smaller power of two when the weights are not whole */
} distinct_rows;

pyeda_status rows_merge(distinct_rows *rows, const pyeda_table *table, run_state *run);
void rows_free(distinct_rows *rows, run_state *run);

/* For each variable, N H(variable | all the others) in fixed point: no parent set leaves less
 * unexplained. Where time or memory runs out it is 0, which is still a lower bound. */
void rows_least_entropies(const distinct_rows *rows, curve *n_log_n, run_state *run,
                          int64_t *least);
