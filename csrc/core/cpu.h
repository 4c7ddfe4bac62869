/* Function attributes for the x86 kernels. They name what pyeda_kernel_supported checks. */
#pragma once

#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,fma")))
#define TARGET_AVX512                                                                              \
    __attribute__((target("avx2,bmi,bmi2,popcnt,fma,avx512f,avx512bw,avx512dq,avx512vl,"           \
                          "avx512vpopcntdq")))
