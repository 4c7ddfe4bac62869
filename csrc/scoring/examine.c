/* Deciding which sets to score and which to extend, from what their subsets have shown. */
#include "scoring/step.h"
#include "scoring/tolerance.h"

#include <string.h>

static bool within(reach limits, float cap, float configurations) {
    return configurations < limits.most_configurations &&
           configurations * limits.least_penalty < cap;
}

/* Finds the notes of the set's subsets. False if one of them is closed, or the new parent is. */
static inline bool gather_subsets(walker *self, int depth, int lane) {
    path_step *step = &self->path[depth], *parent = step - 1;
    for (int at = 0; at < depth - 1; at++) {
        note *above = parent->subsets[at];
        if (above && !above->entropy) /* this set is two steps beyond it */
            return false;
        note *subset =
            above ? atomic_load_explicit(&above->below[lane], memory_order_acquire) : NULL;
        if (subset == NOTE_CLOSED)
            return false;
        step->subsets[at] = subset;
    }
    step->subsets[depth - 1] = parent->note;
    return single_note(self->walk, lane) != NOTE_CLOSED;
}

static void note_cut(walk *shared) {
    if (!atomic_load_explicit(&shared->cut_short, memory_order_relaxed))
        atomic_store(&shared->cut_short, true);
}

static void count_effort(walker *self, int depth, int sets) {
    self->examined += sets;
    self->effort +=
        (int64_t)sets * (self->cells[depth - 1].members + 8) * self->walk->scorer->lanes;
}

/* With no cell of two rows left, nothing is left for more parents to explain. */
static bool exhausted(const walker *self, int depth) {
    return self->path[depth].split && !self->cells[depth].count && !self->walk->margin;
}

static bool score_set(walker *self, int depth) {
    walk *shared = self->walk;
    const pyeda_scorer *scorer = shared->scorer;
    path_step *step = &self->path[depth], *parent = step - 1;
    bool extensible =
        within(parent->limits, step->values.cap, step->values.configurations * shared->growth);
    bool last = !extensible || depth == shared->depth;
    if (!step_inherit(self, depth, !last || !scorer->penalised))
        return false;
    if (!parent->wanted && !step_split(self, depth - 1, false))
        return false;
    if (extensible && last)
        note_cut(shared);
    count_effort(self, depth, 1);
    step->limits = parent->limits;
    step_score(self, depth, last);
    if (last || self->stopped || exhausted(self, depth))
        return false;
    step->limits = scorer->kernel->retire(&shared->constants, shared->growth, &step->values);
    return step->limits.most_configurations > 0;
}

/* Notes of small sets serve the most supersets, so deep ones may use only part of the budget. */
static void publish(walker *self, int depth, _Atomic(note *) *slot) {
    walk *shared = self->walk;
    path_step *step = &self->path[depth];
    double share = depth == 1 ? INFINITY : 1.0 / (1 + depth / 4.0);
    step->note = memo_write(&self->pages, &shared->memo, share, &step->values, step->limits,
                            shared->scorer->lanes,
                            depth == 1 || has_grandchildren(self, depth) ? step->lane : -1);
    note *earlier = NULL;
    if (step->note && !atomic_compare_exchange_strong(slot, &earlier, step->note))
        step->note = earlier == NOTE_CLOSED ? NULL : earlier;
    if (!step->note && depth == 1)
        walker_fail(self);
}

/* Another thread's note may keep in play some lanes that this path has stopped counting. */
static void adopt(const walk *shared, path_step *step, note *known) {
    const float *sources[] = {known->best, step[-1].values.best};
    step->values.cap = known->cap;
    shared->scorer->kernel->inherit(&shared->constants, sources, 2, &step->values);
    memcpy(step->values.entropy, known->entropy, (size_t)shared->scorer->lanes * sizeof(float));
    step->limits = known->limits;
    if (step[-1].limits.most_configurations < step->limits.most_configurations)
        step->limits.most_configurations = step[-1].limits.most_configurations;
    step->note = known;
}

static void cap_extensions(walker *self, int depth) {
    path_step *step = &self->path[depth];
    const float *without[DEEPEST];
    for (int at = 0; at < depth - 1; at++)
        without[at] = step->subsets[at] ? step->subsets[at]->entropy : NULL;
    without[depth - 1] = step[-1].values.entropy;
    self->walk->scorer->kernel->cap_extensions(&self->walk->constants, &step->values, without,
                                               self->members, depth, step->lane, step->caps);
}

static bool close_set(_Atomic(note *) *slot) {
    if (slot)
        atomic_store_explicit(slot, NOTE_CLOSED, memory_order_relaxed);
    return false;
}

static void enter(walker *self, int depth, int lane) {
    const pyeda_scorer *scorer = self->walk->scorer;
    path_step *step = &self->path[depth], *parent = step - 1;
    self->members[depth - 1] = step->lane = lane;
    if (step->predicted)
        step->often_wanted = (step->often_wanted + 4 * step->wanted) / 2;
    step->split = step->wanted = step->predicted = false;
    step->lane_set = parent->lane_set | UINT32_C(1) << (lane & 31);
    step->note = NULL;
    step->configurations = times_arity(parent->configurations, scorer->arity[lane]);
    step->values.configurations =
        (float)(step->configurations < 1e30 ? step->configurations : 1e30);
    step->values.cap = scorer->penalised ? parent->caps[lane] : INFINITY;
    step->values.slack = walk_slack(scorer, step->configurations);
}

static _Atomic(note *) *slot_of(const path_step *parent, int lane) {
    return parent->note && parent->note->entropy ? &parent->note->below[lane] : NULL;
}

bool walker_examine(walker *self, int depth, int lane) {
    const pyeda_scorer *scorer = self->walk->scorer;
    path_step *step = &self->path[depth], *parent = step - 1;
    _Atomic(note *) *slot = slot_of(parent, lane);
    note *known = slot ? atomic_load_explicit(slot, memory_order_acquire) : NULL;
    enter(self, depth, lane);
    if (known == NOTE_CLOSED)
        return false;
    if (!within(parent->limits, step->values.cap, step->values.configurations) ||
        !gather_subsets(self, depth, lane))
        return close_set(slot);
    if (known && known->entropy)
        adopt(self->walk, step, known);
    else if (!score_set(self, depth))
        return close_set(slot);
    else if (slot && !known)
        publish(self, depth, slot);
    if (scorer->penalised)
        cap_extensions(self, depth);
    return !self->stopped;
}

static void screen_leaves(walker *self, int depth, probe *probes, int count) {
    const walk *shared = self->walk;
    const pyeda_scorer *scorer = shared->scorer;
    path_step *step = &self->path[depth], *parent = step - 1;
    enter(self, depth, probes->lane);
    step->values.cap = parent->values.cap;
    const float *best = parent->values.best;
    if (!scorer->kernel->inherit(&shared->constants, &best, 1, &step->values) ||
        !step_split(self, depth - 1, false))
        return;
    count_effort(self, depth, count);
    scorer->kernel->screen(&(screen_request){&scorer->layout, &shared->constants,
                                             &self->cells[depth - 1], &step->values, probes, count,
                                             true});
    for (const probe *leaf = probes; leaf < probes + count; leaf++) {
        if (!leaf->hopeful)
            continue;
        enter(self, depth, leaf->lane);
        memcpy(step->values.entropy, leaf->entropy, (size_t)scorer->lanes * sizeof(float));
        if (gather_subsets(self, depth, leaf->lane) && step_inherit(self, depth, true))
            step_score_exactly(self, depth, true);
    }
}

int walker_sift(walker *self, int depth, int lane) {
    walk *shared = self->walk;
    const pyeda_scorer *scorer = shared->scorer;
    if (!scorer->penalised || !scorer->layout.in_use || shared->marginals)
        return lane;
    const path_step *parent = &self->path[depth];
    int arity = scorer->arity[lane], count = 0;
    float configurations = parent->values.configurations * (float)arity;
    probe probes[LEAF_BATCH];
    for (; lane < parent->lane && scorer->arity[lane] == arity && count < LEAF_BATCH; lane++) {
        float cap = parent->caps[lane];
        bool extensible = within(parent->limits, cap, configurations * shared->growth);
        if (extensible && depth + 1 < shared->depth)
            break;
        if (extensible)
            note_cut(shared);
        close_set(slot_of(parent, lane));
        if (within(parent->limits, cap, configurations) && gather_subsets(self, depth + 1, lane)) {
            float *entropy = self->leaf_entropies + count * scorer->lanes;
            probes[count++] = (probe){lane, cap, single_note(shared, lane)->best, entropy, false};
        }
    }
    if (count)
        screen_leaves(self, depth + 1, probes, count);
    return lane;
}
