/* Estimated entropies of every child, given some cells and one more parent. */
#pragma once

INLINE ints computed(ints counts, float scale) {
    floats n = __builtin_convertvector(counts, floats);
    floats exponent = __builtin_convertvector(((ints)n >> 23) - 127, floats);
    floats mantissa = (floats)(((ints)n & 0x7fffff) | 0x3f800000);
    /* ln on [1, 2], interpolated at Chebyshev's nodes */
    floats log = multiply_add(every(0.0298087652f), mantissa, every(-0.279001024f));
    log = multiply_add(log, mantissa, every(1.10173963f));
    log = multiply_add(log, mantissa, every(-2.41899948f));
    log = multiply_add(log, mantissa, every(3.49890675f));
    log = multiply_add(log, mantissa, every(-1.93244319f));
    log = multiply_add(exponent, every(0.693147181f), log);
    return __builtin_convertvector(n * scale * log, ints);
}

static TARGET void tabulate(plane_layout *layout) {
    ints counts;
    for (int place = 0; place < WIDTH; place++)
        counts[place] = place;
    for (int at = 0; at < layout->estimate_count / WIDTH; at++, counts += WIDTH)
        ((ints *)layout->estimates)[at] = computed(counts, layout->estimate_scale);
}

/* size ln size - the sum of k ln k over each lane's counts k, the implied state's included. */
INLINE ints cell_entropy(const plane_layout *layout, const ints *counts, int planes, int size) {
    ints rest = (ints){0} + size, sum = {0};
    if (can_look_up(layout, size)) {
        for (int plane = 0; plane < planes; plane++) {
            sum += looked_up(layout->estimates, counts[plane]);
            rest -= counts[plane];
        }
        return layout->estimates[size] - sum - looked_up(layout->estimates, rest);
    }
    float scale = layout->estimate_scale;
    ints whole =
        size < layout->estimate_count ? sum + layout->estimates[size] : computed(rest, scale);
    for (int plane = 0; plane < planes; plane++) {
        sum += computed(counts[plane], scale);
        rest -= counts[plane];
    }
    return whole - sum - computed(rest, scale);
}

/* One group of lanes, as a parent's states split a cell. */
typedef struct {
    const plane_layout *layout;
    const slice *slices;
    int first_plane, planes;
    int word, states; /* the parent's */
    bool weighted;
} screening;

INLINE ints split_cell_entropy(screening job, cell source, const int32_t *totals, ints *counts,
                               ints *rest) {
    int rest_size = (int)source.size;
    for (int plane = 0; plane < job.planes; plane++)
        rest[plane] = ((const ints *)totals)[job.first_plane + plane];
    ints entropy = {0};
    for (int state = 0, word = job.word; state < job.states; state++, word += WIDTH) {
        int size = totals[word];
        if (job.states > 1 && size == rest_size)
            break;
        if (job.states > 1 && !size)
            continue;
        for (int plane = 0; plane < job.planes; plane++)
            counts[plane] = (ints){0};
        for (const slice *part = job.slices + source.first; part < job.slices + source.end;
             part++) {
            const words *block = (const words *)part->block + job.first_plane;
            words rows = ((words){0} + part->rows) & part->block[word];
            for (int plane = 0; plane < job.planes; plane++) {
                ints count = popcount(block[plane] & rows);
                counts[plane] += job.weighted ? count << (int32_t)part->weight_shift : count;
            }
        }
        entropy += cell_entropy(job.layout, counts, job.planes, size);
        for (int plane = 0; plane < job.planes; plane++)
            rest[plane] -= counts[plane];
        rest_size -= size;
    }
    return entropy + cell_entropy(job.layout, rest, job.planes, rest_size);
}

/* No cell lowers an entropy, so once every lane has reached `enough` the rest need no counting. */
INLINE floats group_entropy(screening job, const partition *cells, floats enough, ints *counts,
                            ints *rest) {
    const int32_t *totals = cells->totals;
    ints entropy = {0};
    for (int at = 0; at < cells->count; at++, totals += job.layout->planes * WIDTH) {
        entropy += split_cell_entropy(job, cells->cells[at], totals, counts, rest);
        if (at % 2 && !any_less(__builtin_convertvector(entropy, floats), enough))
            break;
    }
    return __builtin_convertvector(entropy, floats);
}

/* Each call below has constant sizes, and so compiles to a loop of its own in registers. */
INLINE floats sized_entropy(screening job, int planes, int states, const partition *cells,
                            floats enough) {
    ints counts[3], rest[3];
    job.planes = planes;
    job.states = states;
    return group_entropy(job, cells, enough, counts, rest);
}

static TARGET floats wide_entropy(const screening *job, const partition *cells, floats enough) {
    ints counts[PYEDA_MISSING], rest[PYEDA_MISSING];
    return group_entropy(*job, cells, enough, counts, rest);
}

INLINE floats any_entropy(screening job, bool weighted, const partition *cells, floats enough) {
    job.weighted = weighted;
    if (job.planes == 1 && job.states == 1)
        return sized_entropy(job, 1, 1, cells, enough);
    if (job.planes == 1)
        return sized_entropy(job, 1, job.states, cells, enough);
    if (job.planes == 2)
        return sized_entropy(job, 2, job.states, cells, enough);
    if (job.planes == 3)
        return sized_entropy(job, 3, job.states, cells, enough);
    screening copy = job;
    return wide_entropy(&copy, cells, enough);
}

static TARGET bool screen(const plane_layout *layout, const partition *cells, int lane,
                          bool give_up, const lane_values *values) {
    screening job = {.layout = layout,
                     .slices = cells->slices,
                     .word = layout->word_of[lane],
                     .states = layout->states_of[lane]};
    bool hopeful = false;
    for (int group = 0; group < layout->groups; group++) {
        floats limit = ((const floats *)values->limit)[group], entropy = {0};
        if (!give_up || any_less(entropy, limit)) {
            job.first_plane = layout->range[group].first;
            job.planes = layout->range[group].count;
            floats enough = give_up ? limit * layout->estimate_scale : every(INFINITY);
            entropy = layout->weighted ? any_entropy(job, true, cells, enough)
                                       : any_entropy(job, false, cells, enough);
            entropy *= layout->estimate_unit;
            hopeful |= any_less(entropy, limit);
        }
        ((floats *)values->entropy)[group] = entropy;
    }
    return hopeful;
}
