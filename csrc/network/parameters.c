/* From counts to probabilities, and the likelihood of counts. */
#include "pyeda.h"

#include <math.h>

void pyeda_normalize_tables(int32_t variables, const int32_t *arities, const int64_t *table_start,
                            double prior, double *cells) {
    for (int variable = 0; variable < variables; variable++) {
        int arity = arities[variable];
        for (int64_t at = table_start[variable]; at < table_start[variable + 1]; at += arity) {
            double *row = cells + at, total = 0;
            for (int state = 0; state < arity; state++)
                total += row[state] += prior;
            for (int state = 0; state < arity; state++)
                row[state] = total > 0 ? row[state] / total : 1.0 / arity;
        }
    }
}

double pyeda_weighted_log_sum(int64_t cells, const double *counts, const double *probabilities) {
    double sum = 0;
    for (int64_t cell = 0; cell < cells; cell++)
        if (counts[cell] > 0)
            sum += counts[cell] * log(probabilities[cell]);
    return sum;
}
