#include "search/order/page.h"

#ifdef __x86_64__
#include "core/cpu.h"
#include <immintrin.h>

#define TARGET TARGET_AVX2
#define LANE_BITS 2
typedef __m256i lanes;

TARGET static inline lanes lanes_of(int64_t value) {
    return _mm256_set1_epi64x(value);
}

TARGET static inline lanes lanes_max(lanes a, lanes b) {
    return _mm256_blendv_epi8(b, a, _mm256_cmpgt_epi64(a, b));
}

TARGET static inline lanes lanes_having(unsigned bits) {
    return _mm256_cmpgt_epi64(_mm256_setr_epi64x(0, 1, 2, 3) & lanes_of(bits), lanes_of(0));
}

TARGET static inline lanes lanes_without(lanes a, int bit) {
    return bit == 0 ? _mm256_unpacklo_epi64(a, a) : _mm256_permute4x64_epi64(a, 0x44);
}

#include "search/order/page_kernel.h"

TARGET void page_fill_avx2(const page_job *job) {
    page_fill(job);
}
#endif
