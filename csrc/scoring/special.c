#include "scoring/special.h"

#include <string.h>

static const double LN2 = 0.693147180559945309417;

double special_log(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t root_half = 0x3fe6a09e667f3bcd;
    int64_t exponent = (int64_t)(bits - root_half) >> 52;
    bits -= (uint64_t)exponent << 52;
    double mantissa; /* between the roots of 1/2 and 2 */
    memcpy(&mantissa, &bits, sizeof bits);

    /* ln m = 2 atanh((m - 1) / (m + 1)), in two interleaved series */
    double ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio,
           fourth = square * square;
    double even =
        1. / 3 + fourth * (1. / 7 + fourth * (1. / 11 + fourth * (1. / 15 + fourth / 19)));
    double odd = 1. / 5 + fourth * (1. / 9 + fourth * (1. / 13 + fourth * (1. / 17 + fourth / 21)));
    return (double)exponent * LN2 + 2 * (ratio + ratio * square * (even + square * odd));
}

static double log_one_plus(double x) {
    double sum = 1 + x;
    return sum == 1 ? x : special_log(sum) * (x / (sum - 1));
}

static double stirling_remainder(double x) {
    double s = 1 / (x * x);
    return (1. / 12 - s * (1. / 360 - s * (1. / 1260 - s * (1. / 1680 - s / 1188)))) / x;
}

double special_log_rising(double start, double steps) {
    if (steps == 0)
        return 0;
    /* Stirling's series reaches double precision from 16 on. */
    double below = 1, above = 1;
    for (; start < 16; start++) {
        below *= start;
        above *= start + steps;
    }
    double end = start + steps;
    return (start - 0.5) * log_one_plus(steps / start) + steps * (special_log(end) - 1) +
           stirling_remainder(end) - stirling_remainder(start) + special_log(below / above);
}

/* The sum over k of rows^(falling k) (states - 1)^(rising k) / (rows^k k!). Its terms rise, then
 * fall faster than geometrically. */
double special_log_regret(int64_t rows, double states) {
    double term = 1, sum = 1, n = (double)rows;
    int64_t rescalings = 0;
    for (double k = 1; k <= n && term > sum * 0x1p-64; k++) {
        term *= (n - k + 1) * (states + k - 2) / (n * k);
        sum += term;
        if (sum > 0x1p500) {
            sum *= 0x1p-500;
            term *= 0x1p-500;
            rescalings++;
        }
    }
    return special_log(sum) + 500 * LN2 * (double)rescalings;
}
