/* Estimated entropies of every child, given some cells and one more parent. */
#pragma once

enum { MOST_GROUPS = 4 };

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

/* Neighbouring groups of lanes, as a parent's states split the cells. */
typedef struct {
    const plane_layout *layout;
    const slice *slices;
    int first_plane;
    int groups, planes; /* several groups only with one plane each */
    int word, states;   /* the parent's; no states if the cells are split by it already */
    bool weighted;
    int tier; /* of the lookup that covers the current cell, if it is known */
} screening;

INLINE ints n_log_n(screening job, ints counts) {
    return job.tier ? looked_up(job.layout->estimates, counts, job.tier)
                    : computed(counts, job.layout->estimate_scale);
}

/* Adds size ln size, less k ln k for each of a lane's counts k, the implied state's included. */
INLINE void add_tiered(screening job, const ints *counts, int size, ints *entropy) {
    ints all = (ints){0} + size;
    ints whole = job.tier || size < job.layout->estimate_count
                     ? (ints){0} + job.layout->estimates[size]
                     : n_log_n(job, all);
    for (int group = 0; group < job.groups; group++) {
        ints rest = all, sum = whole;
        for (int plane = group; plane < group + job.planes; plane++) {
            sum -= n_log_n(job, counts[plane]);
            rest -= counts[plane];
        }
        entropy[group] += sum - n_log_n(job, rest);
    }
}

INLINE screening at_tier(screening job, int tier) {
    job.tier = tier;
    return job;
}

INLINE void add_entropy(screening job, const ints *counts, int size, ints *entropy) {
    if (job.tier)
        add_tiered(job, counts, size, entropy);
    else if (size < lookup_reach(job.layout, 2))
        add_tiered(at_tier(job, 2), counts, size, entropy);
    else
        add_tiered(job, counts, size, entropy);
}

INLINE void add_cell(screening job, cell source, const int32_t *totals, ints *counts, ints *rest,
                     ints *entropy) {
    int rest_size = (int)source.size, planes = job.groups * job.planes;
    for (int plane = 0; plane < planes; plane++)
        rest[plane] = ((const ints *)totals)[job.first_plane + plane];
    for (int state = 0, word = job.word; state < job.states; state++, word += WIDTH) {
        int size = totals[word];
        if (job.states > 1 && size == rest_size)
            break;
        if (job.states > 1 && !size)
            continue;
        for (int plane = 0; plane < planes; plane++)
            counts[plane] = (ints){0};
        const slice *part = job.slices + source.first, *end = job.slices + source.end;
        do {
            const words *block = (const words *)part->block + job.first_plane;
            words rows = ((words){0} + part->rows) & part->block[word];
            for (int plane = 0; plane < planes; plane++) {
                ints count = popcount(block[plane] & rows);
                counts[plane] +=
                    job.weighted ? count << ((ints){0} + (int)part->weight_shift) : count;
            }
        } while (++part < end);
        add_entropy(job, counts, size, entropy);
        for (int plane = 0; plane < planes; plane++)
            rest[plane] -= counts[plane];
        rest_size -= size;
    }
    add_entropy(job, rest, rest_size, entropy);
}

/* No cell lowers an entropy, so once every lane has had `enough` the rest need no counting. */
INLINE void sum_cells(screening job, const partition *cells, const ints *enough, ints *counts,
                      ints *rest, floats *result) {
    const int32_t *totals = cells->totals;
    ints entropy[MOST_GROUPS];
    for (int group = 0; group < job.groups; group++)
        entropy[group] = (ints){0};
    for (int at = 0; at < cells->count; at++, totals += job.layout->planes * WIDTH) {
        cell source = cells->cells[at];
        if (source.size < lookup_reach(job.layout, 1))
            add_cell(at_tier(job, 1), source, totals, counts, rest, entropy);
        else
            add_cell(job, source, totals, counts, rest, entropy);
        ints short_of = {0};
        for (int group = 0; group < job.groups; group++)
            short_of |= entropy[group] - enough[group];
        if (!any_negative(short_of))
            break;
    }
    for (int group = 0; group < job.groups; group++)
        result[group] = __builtin_convertvector(entropy[group], floats) * job.layout->estimate_unit;
}

/* With constant sizes, each call of this compiles to a loop of its own that stays in registers. */
INLINE void sum_sized(screening job, int groups, int planes, const partition *cells,
                      const ints *enough, floats *result) {
    ints counts[MOST_GROUPS], rest[MOST_GROUPS];
    job.groups = groups;
    job.planes = planes;
    job.tier = 0;
    if (job.states == 1 && !job.weighted) {
        job.states = 1;
        job.weighted = false;
        sum_cells(job, cells, enough, counts, rest, result);
    } else {
        job.weighted = true;
        sum_cells(job, cells, enough, counts, rest, result);
    }
}

static TARGET __attribute__((noinline)) void sum_wide(screening job, const partition *cells,
                                                      const ints *enough, floats *result) {
    ints counts[PYEDA_MISSING], rest[PYEDA_MISSING];
    job.groups = 1;
    job.tier = 0;
    job.weighted = true;
    sum_cells(job, cells, enough, counts, rest, result);
}

INLINE void sum_any(screening job, const partition *cells, const ints *enough, floats *result) {
    switch (job.groups > 1 ? -job.groups : job.planes) {
    case -4:
        return sum_sized(job, 4, 1, cells, enough, result);
    case -3:
        return sum_sized(job, 3, 1, cells, enough, result);
    case -2:
        return sum_sized(job, 2, 1, cells, enough, result);
    case 1:
        return sum_sized(job, 1, 1, cells, enough, result);
    case 2:
        return sum_sized(job, 1, 2, cells, enough, result);
    case 3:
        return sum_sized(job, 1, 3, cells, enough, result);
    case 4:
        return sum_sized(job, 1, 4, cells, enough, result);
    default:
        return sum_wide(job, cells, enough, result);
    }
}

/* Lanes are in falling order of arity, so the first in play needs the most planes. */
INLINE int planes_in_play(const plane_layout *layout, const float *limit, int lane) {
    while (limit[lane] <= 0)
        lane++;
    return layout->states_of[lane];
}

static TARGET bool screen(const plane_layout *layout, const partition *cells, int lane,
                          bool give_up, const lane_values *values) {
    screening job = {.layout = layout,
                     .slices = cells->slices,
                     .word = lane < 0 ? 0 : layout->word_of[lane],
                     .states = lane < 0 ? 0 : layout->states_of[lane],
                     .weighted = layout->weighted};
    const floats *limit = (const floats *)values->limit, zero = {0}, most = every(0x1p30f);
    floats *entropy = (floats *)values->entropy;
    bool hopeful = false;
    for (int group = 0; group < layout->groups; group += job.groups) {
        ints enough[MOST_GROUPS];
        job.first_plane = layout->range[group].first;
        job.planes = layout->range[group].count;
        int most_groups = job.planes > 1 ? 1 : MOST_GROUPS, next = group;
        for (; next < layout->groups && next < group + most_groups &&
               (!give_up || any_less(zero, limit[next]));
             next++) {
            floats scaled = lesser(greater(limit[next] * layout->estimate_scale + 1, -most), most);
            enough[next - group] = __builtin_convertvector(give_up ? scaled : most, ints);
        }
        job.groups = next > group ? next - group : 1;
        if (next == group) {
            entropy[group] = zero;
            continue;
        }
        if (give_up && job.planes > 1)
            job.planes = planes_in_play(layout, values->limit, group * WIDTH);
        sum_any(job, cells, enough, entropy + group);
        for (int at = group; at < next; at++)
            hopeful |= any_less(entropy[at], limit[at]);
    }
    return hopeful;
}
