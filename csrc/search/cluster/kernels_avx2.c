#include "search/cluster/kernels.h"

#ifdef __x86_64__
#include "core/cpu.h"
#include <immintrin.h>
#include <string.h>

#define KERNELS simplex_avx2
#define TARGET TARGET_AVX2
#define LANES 4
typedef __m256d lanes;

TARGET static inline lanes widen(const int8_t *bytes) {
    int32_t packed;
    memcpy(&packed, bytes, sizeof packed);
    return _mm256_cvtepi32_pd(_mm_cvtepi8_epi32(_mm_cvtsi32_si128(packed)));
}

TARGET static inline lanes positive_part(lanes values) {
    return _mm256_max_pd(values, _mm256_setzero_pd());
}

TARGET static inline unsigned lanes_above(lanes left, lanes right) {
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(left, right, _CMP_GT_OQ));
}

#include "search/cluster/kernels_body.h"
#endif
