#include "pyeda.h"

bool pyeda_kernel_supported(pyeda_kernel kernel) {
    switch (kernel) {
    case PYEDA_KERNEL_PORTABLE:
        return true;
#if defined(__x86_64__)
    case PYEDA_KERNEL_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
               __builtin_cpu_supports("fma");
    case PYEDA_KERNEL_AVX512:
        return pyeda_kernel_supported(PYEDA_KERNEL_AVX2) && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vpopcntdq");
#elif defined(__aarch64__)
    case PYEDA_KERNEL_NEON:
        return true;
#endif
    default:
        return false;
    }
}
