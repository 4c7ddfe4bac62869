/* Networks: their layout, parameters and samples. */
#pragma once

#define PYEDA_MAX_CELLS 67108864

/* Variable v has the parents parent_index[parent_start[v] .. parent_start[v + 1]) and the cells
 * from probabilities[table_start[v]]: the first parent slowest, the variable itself fastest. */
typedef struct {
    int32_t variables;
    const int32_t *arities;
    const int32_t *parent_start, *parent_index;
    const int64_t *table_start;
    const int32_t *order; /* parents before their children */
    const double *probabilities;
} pyeda_network;

/* Fills table_start[variables + 1]. Returns -1, or the variable at which the tables together pass
 * PYEDA_MAX_CELLS. */
int32_t pyeda_place_tables(int32_t variables, const int32_t *arities, const int32_t *parent_start,
                           const int32_t *parent_index, int64_t *table_start);

/* Fills the first third of order[3 * variables]; the rest is scratch. False if there is a cycle. */
bool pyeda_order_variables(int32_t variables, const int32_t *parent_start,
                           const int32_t *parent_index, int32_t *order);

/* Adds `prior` to every cell and scales each row to sum to one. A row of zeros becomes uniform. */
void pyeda_normalize_tables(int32_t variables, const int32_t *arities, const int64_t *table_start,
                            double prior, double *cells);

/* The sum of count * ln(probability) over the cells with a count. */
double pyeda_weighted_log_sum(int64_t cells, const double *counts, const double *probabilities);

/* Writes the cases first_row .. first_row + rows of the endless sample that `seed` names, to
 * codes[variable * rows + row]. `scratch` has one element for each cell. */
void pyeda_sample(const pyeda_network *network, uint64_t seed, int64_t first_row, int64_t rows,
                  uint64_t *scratch, uint8_t *codes);
