#include "search/order/page.h"

#ifdef __x86_64__
#include "core/cpu.h"
#include <immintrin.h>

#define TARGET TARGET_AVX512
#define LANE_BITS 3
typedef __m512i lanes;

TARGET static inline lanes lanes_of(int64_t value) {
    return _mm512_set1_epi64(value);
}

TARGET static inline lanes lanes_max(lanes a, lanes b) {
    return _mm512_max_epi64(a, b);
}

TARGET static inline lanes lanes_having(unsigned bits) {
    return ((lanes){0, 1, 2, 3, 4, 5, 6, 7} & lanes_of(bits)) != lanes_of(0);
}

TARGET static inline lanes lanes_without(lanes a, int bit) {
    return bit == 0   ? _mm512_unpacklo_epi64(a, a)
           : bit == 1 ? _mm512_permutex_epi64(a, 0x44)
                      : _mm512_shuffle_i64x2(a, a, 0x44);
}

#include "search/order/page_kernel.h"

TARGET void page_fill_avx512(const page_job *job) {
    page_fill(job);
}
#endif
