#if defined(__aarch64__)
#include <arm_neon.h>

#define KERNEL_NAME kernel_neon
#define TARGET
#define WIDTH 4
#include "scoring/kernels/vectors.h"

INLINE ints popcount(words bits) {
    return (ints)vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)bits)));
}

INLINE bool any_less(floats a, floats b) {
    return vmaxvq_u32((uint32x4_t)(a < b));
}

INLINE floats lesser(floats a, floats b) {
    return (floats)vminq_f32((float32x4_t)a, (float32x4_t)b);
}

INLINE floats greater(floats a, floats b) {
    return (floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}

INLINE float largest(floats values) {
    return vmaxvq_f32((float32x4_t)values);
}

INLINE floats multiply_add(floats a, floats b, floats c) {
    return (floats)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}

INLINE bool can_look_up(const plane_layout *layout, int size) {
    (void)layout;
    return size < 16;
}

INLINE ints looked_up(const int32_t *table, ints counts) {
    words byte_indices = (words)counts * 0x04040404u + 0x03020100u;
    return (ints)vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), (uint8x16_t)byte_indices);
}

#include "scoring/kernels/body.h"
#endif
