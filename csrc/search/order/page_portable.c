#include <stdint.h>

#define TARGET
#define LANE_BITS 0
typedef int64_t lanes;

static inline lanes lanes_of(int64_t value) {
    return value;
}

static inline lanes lanes_max(lanes a, lanes b) {
    return a > b ? a : b;
}

static inline lanes lanes_having(unsigned bits) {
    return (void)bits, 0;
}

static inline lanes lanes_without(lanes a, int bit) {
    return (void)bit, a;
}

#include "search/order/page_kernel.h"

void page_fill_portable(const page_job *job) {
    page_fill(job);
}
