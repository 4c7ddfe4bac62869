/* Examining one parent set for every child: bound it, screen it, and score what survives. */
#include "core/bits.h"
#include "scoring/formulas.h"
#include "scoring/marginals.h"
#include "scoring/walk.h"

#include <math.h>
#include <string.h>

float walk_cost_above(const pyeda_scorer *scorer, int64_t cost) {
    double nats = (double)cost / scorer->scale.one;
    return (float)(nats + fabs(nats) * 1e-6);
}

float walk_cost_below(const pyeda_scorer *scorer, int64_t cost) {
    return -walk_cost_above(scorer, -cost);
}

float walk_slack(const pyeda_scorer *scorer, double configurations) {
    double rows = (double)scorer->rows.total * scorer->rows.unit;
    double cells = configurations < rows ? configurations : rows;
    /* An entropy is a difference of two sums of estimates, each over all rows. The rest covers
     * single-precision arithmetic on it, and the rounding of the exact scores. */
    return (float)((2 * ESTIMATE_ERROR + 1e-5) * rows +
                   cells * (scorer->arity[0] + 1) * scorer->layout.estimate_unit +
                   4 * (double)scorer->rounding / scorer->scale.one);
}

void walker_fail(walker *self) {
    self->stopped = true;
    atomic_store(&self->walk->out_of_memory, true);
    run_stop(self->walk->run);
}

static bool has_grandchildren(const walker *self, int depth) {
    const path_step *step = &self->path[depth];
    float growth = self->walk->growth;
    return depth + 2 <= self->walk->depth &&
           step->values.configurations * growth * growth < step->limits.most_configurations;
}

/* A guess at how often a set's cells are read: by each extension, and then by theirs. */
static int expected_passes(const walker *self, int depth) {
    int lanes = self->path[depth].lane;
    return has_grandchildren(self, depth) ? lanes * (lanes < 12 ? lanes + 1 : 12) / 2 : lanes;
}

/* The first lane that still matters, as a child or as a further parent. */
static int first_lane_needed(const walker *self, int depth, bool last) {
    const pyeda_scorer *scorer = self->walk->scorer;
    const path_step *step = &self->path[depth];
    float most_arity = last ? 0 : step->limits.most_configurations / step->values.configurations;
    int lane = self->cells[depth - 1].first_lane;
    while (lane < step->lane && step->values.best[lane] == -INFINITY &&
           (float)scorer->arity[lane] > most_arity * 1.001f)
        lane++;
    return lane;
}

/* Cells are made only when they are first needed. Those of a `last` set are read once. */
static bool split_at(walker *self, int depth, bool last) {
    path_step *step = &self->path[depth];
    step->wanted = true;
    if (step->split || self->walk->marginals)
        return true;
    step->split = split_at(self, depth - 1, false) &&
                  cells_split(self->walk->scorer, self->walk->run, &self->cells[depth - 1],
                              step->lane, last ? 1 : expected_passes(self, depth),
                              first_lane_needed(self, depth, last), &self->cells[depth]);
    if (!step->split)
        walker_fail(self);
    return step->split;
}

static void keep(walker *self, int depth, int lane, int64_t score) {
    const walk *shared = self->walk;
    if (self->stopped)
        return;
    const int32_t *variable_at = shared->scorer->variable_at;
    uint64_t *set = found_add(self->found, shared->run, variable_at[lane], score);
    if (!set) {
        walker_fail(self);
        return;
    }
    if (shared->required)
        memcpy(set, shared->required, (size_t)self->found->words * sizeof *set);
    for (int at = 0; at < depth; at++)
        set_add(set, variable_at[self->members[at]]);
}

static void consider(walker *self, int depth, int lane, int64_t score) {
    const walk *shared = self->walk;
    path_step *step = &self->path[depth];
    if (walk_cost_below(shared->scorer, -score) >= step->values.best[lane])
        return;
    if (depth > shared->kept_depth)
        keep(self, depth, lane, score);
    float to_beat = walk_cost_above(shared->scorer, shared->margin - score);
    if (to_beat < step->values.best[lane])
        step->values.best[lane] = to_beat;
}

/* Scores each child whose entropy is below its limit. Unscreened, all entropies stand at zero. */
static void score_exactly(walker *self, int depth, bool last) {
    const walk *shared = self->walk;
    const pyeda_scorer *scorer = shared->scorer;
    const path_step *step = &self->path[depth];
    family_terms terms = {0};
    for (int lane = 0; lane < scorer->variables; lane++) {
        if (!(step->values.entropy[lane] < step->values.limit[lane]) ||
            !split_at(self, depth, last))
            continue;
        int arity = scorer->arity[lane];
        if (shared->marginals) {
            int64_t fit = marginal_fit(shared->marginals, step->lane_set, lane);
            consider(self, depth, lane,
                     formula_finish(&self->bench, fit, step->configurations, arity));
            continue;
        }
        if (terms.arity != arity)
            terms = formula_terms(&self->bench, &self->cells[depth], step->configurations, arity);
        consider(self, depth, lane, formula_complete(scorer, &self->cells[depth], terms, lane));
    }
}

/* A lane is no child of itself, nor of a parent that it is not allowed. Larger sets inherit this
 * from the single parent's note. */
static const float *children_of(walker *self, int parent_lane, float *best) {
    const pyeda_scorer *scorer = self->walk->scorer;
    const uint64_t *allowed = self->walk->allowed;
    int parent = scorer->variable_at[parent_lane], words = set_words(scorer->variables);
    for (int lane = 0; lane < scorer->lanes; lane++)
        best[lane] = allowed && !set_has(allowed + scorer->variable_at[lane] * words, parent)
                         ? -INFINITY
                         : INFINITY;
    best[parent_lane] = -INFINITY;
    return best;
}

static const note *single_note(const walk *shared, int lane) {
    return atomic_load_explicit(&shared->root->below[lane], memory_order_relaxed);
}

/* Takes the costs to beat from the path's last set and the new parent alone, or from all subsets.
 */
static bool inherit(walker *self, int depth, bool all_subsets) {
    const walk *shared = self->walk;
    path_step *step = &self->path[depth];
    const float *sources[DEEPEST + 1];
    int count = 0;
    sources[count++] = step[-1].values.best;
    sources[count++] = depth == 1 ? children_of(self, step->lane, step->caps)
                                  : single_note(shared, step->lane)->best;
    for (int at = 0; all_subsets && at < depth - 1; at++)
        if (step->subsets[at])
            sources[count++] = step->subsets[at]->best;
    return shared->scorer->kernel->inherit(&shared->constants, sources, count, &step->values);
}

static bool screen_runs(walker *self, int depth, bool last) {
    const pyeda_scorer *scorer = self->walk->scorer;
    const lane_values *values = &self->path[depth].values;
    if (!split_at(self, depth, last))
        return false;
    curve *n_log_n = shelf_curve(&self->bench.shelf, CURVE_N_LOG_N, 0);
    int64_t parents = cells_sum(&self->cells[depth], n_log_n);
    for (int lane = 0; lane < scorer->variables; lane++)
        if (!last || values->limit[lane] > 0) {
            int64_t family = cells_joint_sum(scorer, &self->cells[depth], lane, n_log_n);
            values->entropy[lane] = (float)((double)(parents - family) / scorer->scale.one);
        }
    return true;
}

static bool screen_marginals(walker *self, int depth) {
    const walk *shared = self->walk;
    const path_step *step = &self->path[depth];
    double unit = 1 / shared->scorer->scale.one;
    for (int lane = 0; lane < shared->scorer->variables; lane++)
        step->values.entropy[lane] =
            (float)((double)-marginal_fit(shared->marginals, step->lane_set, lane) * unit);
    return true;
}

/* Splitting counts all that screening does, so it goes first where the cells are likely to be
 * wanted anyway. */
static bool screen_planes(walker *self, int depth, bool last) {
    const pyeda_scorer *scorer = self->walk->scorer;
    path_step *step = &self->path[depth];
    bool split = !last && step->lane > 0 && step->often_wanted > 1 && split_at(self, depth, last);
    step->wanted = false;
    step->predicted = !last && step->lane > 0;
    probe added = {split ? -1 : step->lane, INFINITY, step->values.best, step->values.entropy,
                   false};
    scorer->kernel->screen(&(screen_request){&scorer->layout, &self->walk->constants,
                                             &self->cells[split ? depth : depth - 1], &step->values,
                                             &added, 1, last});
    return added.hopeful;
}

static void score_penalised(walker *self, int depth, bool last) {
    bool hopeful = self->walk->marginals               ? screen_marginals(self, depth)
                   : self->walk->scorer->layout.in_use ? screen_planes(self, depth, last)
                                                       : screen_runs(self, depth, last);
    if (hopeful && (!last || depth <= 2 || inherit(self, depth, true)))
        score_exactly(self, depth, last);
}

static void score_unpenalised(walker *self, int depth, bool last) {
    const walk *shared = self->walk;
    const pyeda_scorer *scorer = shared->scorer;
    path_step *step = &self->path[depth];
    score_exactly(self, depth, last);
    for (int lane = 0; !last && step->split && lane < scorer->variables; lane++) {
        float *best = &step->values.best[lane];
        if (*best == -INFINITY)
            continue;
        int64_t ceiling = formula_ceiling(&self->bench, &self->cells[depth], step->configurations,
                                          lane, shared->least_entropies[scorer->variable_at[lane]]);
        if (walk_cost_below(scorer, -ceiling) >= *best)
            *best = -INFINITY;
    }
}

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
    if (!inherit(self, depth, !last || !scorer->penalised))
        return false;
    if (!parent->wanted && !split_at(self, depth - 1, false))
        return false;
    if (extensible && last)
        note_cut(shared);
    count_effort(self, depth, 1);
    step->limits = parent->limits;
    (scorer->penalised ? score_penalised : score_unpenalised)(self, depth, last);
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

/* Another thread's note may know less than this path does, which has stopped counting some lanes.
 */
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
    if (known == NOTE_CLOSED)
        return false;
    enter(self, depth, lane);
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
        !split_at(self, depth - 1, false))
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
        if (gather_subsets(self, depth, leaf->lane) && inherit(self, depth, true))
            score_exactly(self, depth, true);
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
