/* How each rule moves one row of a table. */
#pragma once

#include "pyeda.h"

#define RULE_INLINE static inline __attribute__((always_inline))

enum { LAST_STATE = PYEDA_MISSING - 1 };

/* What one case says about one row. */
typedef struct {
    int64_t start; /* of the row */
    int32_t arity;
    double weight;       /* P(parents | case) */
    const double *joint; /* P(state, parents | case) */
} row_evidence;

/* The probability of a state that never comes stops shrinking here. It must not round to zero,
 * which would make that state impossible, and many CPUs are slow on subnormal numbers. */
static const double SMALLEST_SHRUNK = 1e-280;

/* Two doubles are one register on every CPU that we run on. */
typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t pair_bits __attribute__((vector_size(16)));

RULE_INLINE pair shrink(pair values, double share) {
    pair_bits large = (pair_bits)(values > (pair){SMALLEST_SHRUNK, SMALLEST_SHRUNK});
    return values - (pair)((pair_bits)(values * share) & large);
}

/* values += gain * joint - share * values */
RULE_INLINE void blend(double *values, row_evidence row, double share, double gain) {
    int32_t state = 0;
    for (; state + 1 < row.arity; state += 2)
        *(pair *)(values + state) =
            shrink(*(pair *)(values + state), share) + gain * *(const pair *)(row.joint + state);
    if (state < row.arity)
        values[state] = shrink((pair){values[state], 0}, share)[0] + gain * row.joint[state];
}

/* theta += rate * (P(state, parents | case) - P(parents | case) * theta) */
RULE_INLINE void vote(const pyeda_rule *rule, row_evidence row, double rate) {
    blend(rule->probabilities + row.start, row, rate * row.weight, rate);
}

RULE_INLINE void vote_decaying(const pyeda_rule *rule, row_evidence row) {
    double *visits = rule->visits + row.start;
    vote(rule, row, rule->rate * (rule->delay / (rule->delay + *visits)));
    *visits += row.weight;
}

/* The rate rises when the row strays further from its recent mean than noise explains, and falls
 * when the row has all but forgotten where it stood at the last change. */
RULE_INLINE void vote_adaptive(const pyeda_rule *rule, row_evidence row) {
    const double *theta = rule->probabilities + row.start;
    double *mean = rule->means + row.start, *rate = rule->rates + row.start;
    double *visits = rule->visits + row.start, *memory = rule->memory + row.start;
    vote(rule, row, *rate);
    *visits += row.weight;
    *memory *= 1 - *rate * row.weight;
    double variance = *rate / (2 - *rate) * 0.25 * (1 - *memory * *memory); /* at worst */
    double limit = rule->deviations * rule->deviations * variance;
    double share = row.weight / (1 + *visits);
    bool strayed = false;
    for (int32_t state = 0; state < row.arity; state++) {
        double gap = theta[state] - mean[state];
        strayed |= gap * gap > limit && limit > 0;
        mean[state] += share * gap;
    }
    if (!strayed && *memory >= rule->settled)
        return;
    double changed = strayed ? *rate * rule->factor : *rate / rule->factor;
    *rate = changed < rule->rate ? changed : rule->rate;
    *visits = 0;
    *memory = 1;
    for (int32_t state = 0; state < row.arity; state++)
        mean[state] = theta[state];
}

/* The counts fade and the prior does not, so that no state becomes impossible. */
RULE_INLINE void add_counts(const pyeda_rule *rule, row_evidence row) {
    double *restrict counts = rule->counts + row.start;
    const double *prior = rule->prior + row.start;
    double total = 0;
    blend(counts, row, rule->forgetting * row.weight, 1);
    for (int32_t state = 0; state < row.arity; state++)
        total += counts[state] + prior[state];
    for (int32_t state = 0; state < row.arity; state++)
        rule->probabilities[row.start + state] = (counts[state] + prior[state]) / total;
}

RULE_INLINE void apply_rule(const pyeda_rule *rule, pyeda_rule_kind kind, row_evidence row) {
    if (kind == PYEDA_RULE_VOTING)
        vote(rule, row, rule->rate);
    else if (kind == PYEDA_RULE_DECAYING)
        vote_decaying(rule, row);
    else if (kind == PYEDA_RULE_ADAPTIVE)
        vote_adaptive(rule, row);
    else
        add_counts(rule, row);
}
