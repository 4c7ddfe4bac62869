/* The kernels, written once. The including file defines KERNELS, TARGET, LANES, the type `lanes`,
 * and widen, positive_part and lanes_above. */

enum { PARTS = BLOCK / LANES };

TARGET static void add_row(double *sums, double factor, const coefficient_block *coefficients,
                           const int32_t *places, int blocks) {
    for (int block = 0; block < blocks; block++) {
        lanes *sum = (lanes *)sums + (size_t)places[block] * PARTS;
        for (int part = 0; part < PARTS; part++)
            sum[part] += factor * widen(coefficients[block].of + part * LANES);
    }
}

TARGET static void spread(double *sums, const double *values, const int32_t *owners, int blocks) {
    for (int block = 0; block < blocks; block++) {
        lanes value = values[owners[block]] - (lanes){0};
        for (int part = 0; part < PARTS; part++)
            ((lanes *)sums)[block * PARTS + part] = value;
    }
}

TARGET static void add(double *sums, double factor, const double *values, int blocks) {
    for (int at = 0; at < blocks * PARTS; at++)
        ((lanes *)sums)[at] += factor * ((const lanes *)values)[at];
}

TARGET static void lower(double *costs, double step, const double *rates, int blocks) {
    lanes *cost = (lanes *)costs;
    for (int at = 0; at < blocks * PARTS; at++)
        cost[at] = positive_part(cost[at] - step * ((const lanes *)rates)[at]);
}

TARGET static int entering(const double *costs, const double *rates, double tolerance,
                           double least_rate, int32_t *scratch, int blocks) {
    double step = 0x1p200;
    int count = 0, best = -1;
    for (int at = 0; at < blocks * PARTS; at++) {
        unsigned hits = lanes_above(step * ((const lanes *)rates)[at], ((const lanes *)costs)[at]);
        for (; hits; hits &= hits - 1) {
            int column = at * LANES + __builtin_ctz(hits);
            if (rates[column] <= least_rate || step * rates[column] <= costs[column])
                continue;
            scratch[count++] = column;
            double limit = (costs[column] + tolerance) / rates[column];
            step = limit < step ? limit : step;
        }
    }
    for (int at = 0; at < count; at++) {
        int column = scratch[at];
        if (step * rates[column] >= costs[column] && (best < 0 || rates[column] > rates[best]))
            best = column;
    }
    return best;
}

TARGET static inline void eliminate_group(double *const *vectors, const double *factors, int count,
                                          const double *change, double *products, int blocks) {
    lanes *vector[4];
    double factor[4];
    for (int member = 0; member < count; member++)
        vector[member] = (lanes *)vectors[member], factor[member] = factors[member];
    for (int at = 0; at < blocks * PARTS; at++) {
        lanes product = ((lanes *)products)[at], step = ((const lanes *)change)[at];
#pragma GCC unroll 4
        for (int member = 0; member < count; member++) {
            lanes old = vector[member][at];
            product += factor[member] * old;
            vector[member][at] = old - factor[member] * step;
        }
        ((lanes *)products)[at] = product;
    }
}

TARGET static void eliminate(double *const *vectors, const double *factors, int count,
                             const double *change, double *products, int blocks) {
    int done = 0;
    for (; done + 4 <= count; done += 4)
        eliminate_group(vectors + done, factors + done, 4, change, products, blocks);
    for (; done < count; done++)
        eliminate_group(vectors + done, factors + done, 1, change, products, blocks);
}

const simplex_kernels KERNELS = {add_row, spread, add, lower, entering, eliminate};
