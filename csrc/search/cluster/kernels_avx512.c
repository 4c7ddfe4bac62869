#include "search/cluster/kernels.h"

#ifdef __x86_64__
#include "core/cpu.h"
#include <immintrin.h>

#define KERNELS simplex_avx512
#define TARGET TARGET_AVX512
#define LANES 8
typedef __m512d lanes;

TARGET static inline lanes widen(const int8_t *bytes) {
    return _mm512_cvtepi64_pd(_mm512_cvtepi8_epi64(_mm_loadu_si64(bytes)));
}

TARGET static inline lanes positive_part(lanes values) {
    return _mm512_max_pd(values, _mm512_setzero_pd());
}

TARGET static inline unsigned lanes_above(lanes left, lanes right) {
    return _mm512_cmp_pd_mask(left, right, _CMP_GT_OQ);
}

#include "search/cluster/kernels_body.h"
#endif
