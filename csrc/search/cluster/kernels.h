/* The inner loops of the simplex method. Each works lane by lane, with no sums across lanes, so
 * every instruction set gives the same bits. Lengths are in blocks; arrays are aligned to them. */
#pragma once

#include "pyeda.h"

enum { BLOCK = 8 };

typedef struct {
    int8_t of[BLOCK];
} coefficient_block;

typedef struct {
    /* sums[places[i]] += factor * coefficients[i] */
    void (*add_row)(double *sums, double factor, const coefficient_block *coefficients,
                    const int32_t *places, int blocks);
    /* sums[i] = values[owners[i]] in every lane */
    void (*spread)(double *sums, const double *values, const int32_t *owners, int blocks);
    /* sums += factor * values */
    void (*add)(double *sums, double factor, const double *values, int blocks);
    /* costs = max(0, costs - step * rates) */
    void (*lower)(double *costs, double step, const double *rates, int blocks);
    /* Harris's ratio test: of the columns whose cost reaches zero before any falls below
     * -tolerance, the one with the greatest rate; -1 if no rate is above `least_rate`. */
    int (*entering)(const double *costs, const double *rates, double tolerance, double least_rate,
                    int32_t *scratch, int blocks);
    /* For each of the `count` vectors: products += factor * vector; vector -= factor * change. */
    void (*eliminate)(double *const *vectors, const double *factors, int count,
                      const double *change, double *products, int blocks);
} simplex_kernels;

extern const simplex_kernels simplex_portable, simplex_avx2, simplex_avx512;
