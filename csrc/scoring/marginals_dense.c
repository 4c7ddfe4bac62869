/* Summing variables out of a table that is full enough to be stored whole. */
#include "scoring/marginals.h"

static int64_t sum_n_log_n(dense_summer *self, const uint32_t *counts, size_t size, bool small) {
    int64_t sum = 0;
    if (small) {
#pragma GCC unroll 8
        for (size_t at = 0; at < size; at++)
            sum += self->tabulated[counts[at]];
        return sum;
    }
    for (size_t at = 0; at < size; at++)
        sum += counts[at] < TABULATED_COUNTS ? self->tabulated[counts[at]]
                                             : curve_at(self->n_log_n, counts[at]);
    return sum;
}

/* `stride` is the number of counts over which the variable does not change. True if all sums are
 * tabulated. */
static bool sum_out(const uint32_t *restrict counts, size_t size, size_t stride, size_t arity,
                    uint32_t *restrict summed) {
    uint32_t bits = 0;
    for (const uint32_t *end = counts + size; counts < end; counts += stride * arity) {
        const uint32_t *partial = counts, *last = counts + (arity - 1) * stride;
        for (size_t state = 1; state < arity - 1; state++, partial = summed)
            for (size_t at = 0; at < stride; at++)
                summed[at] = (state == 1 ? counts : summed)[at] + counts[state * stride + at];
        if (partial == counts)
            for (size_t at = 0; at < stride; at++)
                bits |= summed[at] = counts[at] + last[at];
        else
            for (size_t at = 0; at < stride; at++)
                bits |= summed[at] += last[at];
        summed += stride;
    }
    return bits < TABULATED_COUNTS;
}

static void visit(dense_summer *self, marginal_choice choice, const uint32_t *counts, size_t size,
                  size_t stride, bool small, uint32_t *spare) {
    while (choice.lane < self->scorer->variables) {
        size_t arity = (size_t)self->scorer->arity[choice.lane], rest = size / arity;
        marginal_choice without = {choice.lane + 1, choice.lanes, choice.cells};
        if (arity == 1)
            visit(self, without, counts, size, stride, small, spare);
        else
            visit(self, without, spare, rest, stride, sum_out(counts, size, stride, arity, spare),
                  spare + rest);
        if (!choice_keep(&choice, (int)arity, self->limits))
            return;
        stride *= arity;
    }
    self->sums[choice.lanes] += sum_n_log_n(self, counts, size, small);
}

void marginals_add_dense(dense_summer *self, marginal_choice choice, const uint32_t *counts,
                         size_t size, size_t stride, uint32_t *spare) {
    uint32_t bits = 0;
    for (size_t at = 0; at < size; at++)
        bits |= counts[at];
    visit(self, choice, counts, size, stride, bits < TABULATED_COUNTS, spare);
}
