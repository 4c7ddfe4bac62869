/* Two lanes, which the compiler turns into NEON or SSE2. */
#include "search/cluster/kernels.h"

#define KERNELS simplex_portable
#define TARGET
#define LANES 2
typedef double lanes __attribute__((vector_size(16), may_alias));
typedef int64_t lane_bits __attribute__((vector_size(16)));

static inline lanes widen(const int8_t *bytes) {
    return (lanes){bytes[0], bytes[1]};
}

static inline lanes positive_part(lanes values) {
    return (lanes)((lane_bits)values & (lane_bits)(values > (lanes){0}));
}

static inline unsigned lanes_above(lanes left, lanes right) {
    lane_bits above = (lane_bits)(left > right);
    return (unsigned)((above[0] & 1) | (above[1] & 2));
}

#include "search/cluster/kernels_body.h"
