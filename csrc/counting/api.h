/* Tables of cases, and counts in them. */
#pragma once

#define PYEDA_MISSING 255

typedef struct {
    int32_t variables;
    int64_t rows;
    const int32_t *arities; /* 1 to 255 */
    const uint8_t *codes;   /* codes[row * row_stride + variable * variable_stride] */
    int64_t row_stride, variable_stride;
    const double *weights; /* one for each row, or NULL for all ones */
} pyeda_table;

/* Adds each row's weight to one cell of every variable's table, skipping a family that the row does
 * not fully observe. Variable v has the parents parents[parent_start[v] .. parent_start[v + 1]) and
 * the cells from counts[table_start[v]]: the first parent slowest, the variable itself fastest. */
void pyeda_count_families(const pyeda_table *table, const int32_t *parent_start,
                          const int32_t *parents, const int64_t *table_start, double *counts);
