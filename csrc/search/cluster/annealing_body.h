/* The annealing kernel, written once. The including file defines TARGET, the type `words` of 16-bit
 * lanes, and add_if_common. */

enum { WORD_LANES = sizeof(words) / sizeof(uint16_t) };
typedef int16_t signed_words __attribute__((vector_size(sizeof(words))));

#define AT(array, variable) (((words *)(array)[variable].of)[part])

TARGET static inline words blend(words chosen, words yes, words no) {
    return (yes & chosen) | (no & ~chosen);
}

TARGET static inline words splat(int value) {
    return (words){0} + (uint16_t)value;
}

TARGET static inline words span_of(const annealing *self, int part, const entry_view *view) {
    words span = {0};
    for (int at = view->first; at < view->end; at++)
        span |= AT(self->now, self->others[at]);
    return span;
}

/* The label that costs least after some noise. `rest` is the span of all the other variables. */
TARGET __attribute__((always_inline)) static inline words
best_label(annealing *self, int part, int variable, words rest, int heat, int labels) {
    const uint16_t *signatures = self->signatures;
    const entry_view *view = self->views + self->first[2 * variable];
    words costs[16];
    costs[0] = splat(0);
#pragma GCC unroll 16
    for (int label = 1; label < labels; label++)
        costs[label] = add_if_common(splat(self->size_cost), ~rest, splat(signatures[label]),
                                     splat(-self->rank_reward));
    for (; view < self->views + self->first[2 * variable + 1]; view++) {
        words unspanned = ~span_of(self, part, view), share = splat(view->share);
#pragma GCC unroll 16
        for (int label = 1; label < labels; label++)
            costs[label] = add_if_common(costs[label], unspanned, splat(signatures[label]), share);
    }
    for (; view < self->views + self->first[2 * variable + 2]; view++) {
        words unspanned = AT(self->now, view->child) & ~span_of(self, part, view);
        words share = splat(view->share);
#pragma GCC unroll 16
        for (int label = 0; label < labels; label++)
            costs[label] = add_if_common(costs[label], unspanned, splat(~signatures[label]), share);
    }
    words random = AT(&self->random, 0), least = splat(INT16_MAX), best = {0};
#pragma GCC unroll 16
    for (int label = 0; label < labels; label++) {
        words noise = (random * (uint16_t)(0x9e35 * label * 2 + 1) >> 8) * (uint16_t)heat >> 8;
        words lower = (words)((signed_words)(costs[label] + noise) < (signed_words)least);
        least = blend(lower, costs[label] + noise, least);
        best = blend(lower, splat(signatures[label]), best);
    }
    AT(&self->random, 0) = random * 25173 + 13849;
    return best;
}

TARGET __attribute__((always_inline)) static inline void sweep(annealing *self, int part, int heat,
                                                               int labels) {
    words earlier = {0};
    AT(self->later, self->variables) = earlier;
    for (int variable = self->variables - 1; variable > 0; variable--)
        AT(self->later, variable) = AT(self->later, variable + 1) | AT(self->now, variable);
    for (int variable = 0; variable < self->variables; variable++) {
        words rest = earlier | AT(self->later, variable + 1);
        earlier |= AT(self->now, variable) = best_label(self, part, variable, rest, heat, labels);
    }
}

TARGET static void keep_if_best(annealing *self, int part) {
    words merit = {0}, span = {0};
    for (int variable = 0; variable < self->variables; variable++) {
        words own = AT(self->now, variable);
        merit = add_if_common(merit, own, ~span, splat(WHOLE_SHARE));
        merit = add_if_common(merit, own, own, splat(-self->size_cost));
        span |= own;
        for (int at = self->first[2 * variable]; at < self->first[2 * variable + 1]; at++)
            merit = add_if_common(merit, own, ~span_of(self, part, &self->views[at]),
                                  splat(-self->views[at].share));
    }
    words better = (words)((signed_words)merit > (signed_words)AT(&self->merit, 0));
    AT(&self->merit, 0) = blend(better, merit, AT(&self->merit, 0));
    for (int variable = 0; variable < self->variables; variable++)
        AT(self->best, variable) = blend(better, AT(self->now, variable), AT(self->best, variable));
}

TARGET static void anneal(annealing *self) {
    for (int part = 0; part < TRIALS / WORD_LANES; part++)
        for (int left = self->sweeps - 1; left >= 0; left--) {
            int heat = 2 + self->heat * left / self->sweeps;
            if (self->rank == 2)
                sweep(self, part, heat, 4);
            else if (self->rank == 3)
                sweep(self, part, heat, 8);
            else
                sweep(self, part, heat, 16);
            keep_if_best(self, part);
        }
}
