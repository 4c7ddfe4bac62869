/* What each instruction set supplies.
 *
 * Counts are exact on all of them. Entropies are single-precision estimates within a known slack,
 * used only to discard sets that surely fail; all that is kept is scored exactly. So every kernel
 * gives the same lists. */
#pragma once

#include "scoring/sieve.h"

/* An estimate of n ln n is within ESTIMATE_ERROR * n + 1 / estimate_scale of the truth. The
 * polynomial contributes 1.2e-5, and rounding the rest, for n up to 2^28. */
#define ESTIMATE_ERROR 2.5e-5

/* Constants of a walk over parent sets, by lane. A cost is a negated score in nats. */
typedef struct {
    int lanes;
    float margin;                 /* sets this close to a subset are kept too */
    const float *penalty;         /* for one configuration of the parents; rounded down */
    const float *inverse_penalty; /* rounded up */
    const float *floor;           /* no parent set fits with less cost, penalty apart */
    const float *worth;           /* arity / (arity - 1) */
} lane_constants;

/* A parent set under examination. */
typedef struct {
    float configurations;
    float cap;      /* with a penalty this high, one of the parents cannot earn its share of it */
    float slack;    /* the error of an entropy, and of the arithmetic on it */
    float *best;    /* the cost to beat; minus infinity where the child is out of play */
    float *limit;   /* the entropy below which it may be beaten */
    float *entropy; /* N H(lane | the set) */
} lane_values;

typedef struct {
    float most_configurations; /* a superset with this many is of no use to any child */
    float least_penalty;       /* among the children in play */
} reach;

/* A parent to add to the cells. */
typedef struct {
    int lane; /* -1 if the cells are split by it already */
    float cap;
    const float *best; /* costs to beat, besides those of the request */
    float *entropy;    /* the result, by lane */
    bool hopeful;      /* set if some entropy is below its limit */
} probe;

typedef struct {
    const plane_layout *layout;
    const lane_constants *constants;
    const partition *cells;
    const lane_values *values; /* what the probes share: they are of one arity */
    probe *probes;
    int count;
    /* Skips the children out of play, and stops a sum once it has reached its limit. */
    bool give_up;
} screen_request;

typedef struct kernel {
    int width;
    void (*tabulate)(plane_layout *layout);
    void (*count)(const plane_layout *layout, const slice *slices, int count, int32_t *totals);
    /* Leaves out the cells of fewer than `least_size` rows. */
    void (*split)(const plane_layout *layout, const partition *parent, int lane, int least_size,
                  partition *child);
    /* Moves scattered cells' rows together, into `blocks`. Returns the blocks needed; with NULL it
     * does only that. */
    size_t (*compact)(const plane_layout *layout, partition *cells, int passes, uint32_t *blocks);
    void (*screen)(const screen_request *request);
    void (*sieve)(sieve_stem *stem);

    /* Sets `best` to the least of the sources, and `limit`. False if no child is in play. */
    bool (*inherit)(const lane_constants *constants, const float *const *sources, int count,
                    const lane_values *values);
    /* Takes out of play each child that no superset with `growth` times the configurations or more
     * can serve. */
    reach (*retire)(const lane_constants *constants, float growth, const lane_values *values);
    /* caps[y], for each y below `end`, is the cap of the set with y added. without[i] holds the
     * entropies given the set less members[i], or is NULL. */
    void (*cap_extensions)(const lane_constants *constants, const lane_values *values,
                           const float *const *without, const int32_t *members, int count, int end,
                           float *caps);
} kernel;

extern const kernel kernel_portable, kernel_neon, kernel_avx2, kernel_avx512;

static inline const kernel *kernel_for(pyeda_kernel name) {
    switch (name) {
#if defined(__x86_64__)
    case PYEDA_KERNEL_AVX512:
        return &kernel_avx512;
    case PYEDA_KERNEL_AVX2:
        return &kernel_avx2;
#elif defined(__aarch64__)
    case PYEDA_KERNEL_NEON:
        return &kernel_neon;
#endif
    default:
        return &kernel_portable;
    }
}
