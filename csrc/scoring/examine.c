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

/* A guess at how often a set's cells are read: by each extension, and then by theirs. */
static int expected_passes(const walker *self, int depth) {
    const path_step *step = &self->path[depth];
    float growth = self->walk->growth;
    bool grandchildren =
        depth + 2 <= self->walk->depth &&
        step->values.configurations * growth * growth < step->limits.most_configurations;
    return grandchildren ? step->lane * (step->lane < 12 ? step->lane + 1 : 12) / 2 : step->lane;
}

/* Cells are made only when they are first needed. Those of a `last` set are read once. */
static bool split_at(walker *self, int depth, bool last) {
    path_step *step = &self->path[depth];
    step->wanted = true;
    if (step->split || self->walk->marginals)
        return true;
    step->split =
        split_at(self, depth - 1, false) &&
        cells_split(self->walk->scorer, self->walk->run, &self->cells[depth - 1], step->lane,
                    last ? 1 : expected_passes(self, depth), &self->cells[depth]);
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

/* Takes the costs to beat from the path's last set and the new parent alone, or from all subsets.
 */
static bool inherit(walker *self, int depth, bool all_subsets) {
    const walk *shared = self->walk;
    path_step *step = &self->path[depth];
    const float *sources[DEEPEST + 1];
    int count = 0;
    sources[count++] = step[-1].values.best;
    if (depth == 1) {
        sources[count++] = children_of(self, step->lane, step->caps);
    } else {
        const note *single =
            atomic_load_explicit(&shared->root->below[step->lane], memory_order_relaxed);
        sources[count++] = single->best;
    }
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
    return scorer->kernel->screen(&scorer->layout, &self->cells[split ? depth : depth - 1],
                                  split ? -1 : step->lane, last, &step->values);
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
static bool gather_subsets(walker *self, int depth) {
    path_step *step = &self->path[depth], *parent = step - 1;
    for (int at = 0; at < depth - 1; at++) {
        note *above = parent->subsets[at];
        step->subsets[at] =
            above ? atomic_load_explicit(&above->below[step->lane], memory_order_acquire) : NULL;
        if (step->subsets[at] == NOTE_CLOSED)
            return false;
    }
    step->subsets[depth - 1] = parent->note;
    return atomic_load_explicit(&self->walk->root->below[step->lane], memory_order_relaxed) !=
           NOTE_CLOSED;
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
    if (extensible && last && !atomic_load_explicit(&shared->cut_short, memory_order_relaxed))
        atomic_store(&shared->cut_short, true);

    self->examined++;
    self->effort += (int64_t)(self->cells[depth - 1].members + 8) * scorer->lanes;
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
                            shared->scorer->lanes, step->lane);
    note *earlier = NULL;
    if (step->note && !atomic_compare_exchange_strong(slot, &earlier, step->note))
        step->note = earlier == NOTE_CLOSED ? NULL : earlier;
    if (!step->note && depth == 1)
        walker_fail(self);
}

static void adopt(path_step *step, note *known, int lanes) {
    memcpy(step->values.best, known->best, (size_t)lanes * sizeof(float));
    memcpy(step->values.entropy, known->entropy, (size_t)lanes * sizeof(float));
    step->values.cap = known->cap;
    step->limits = known->limits;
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

bool walker_examine(walker *self, int depth, int lane) {
    const pyeda_scorer *scorer = self->walk->scorer;
    path_step *step = &self->path[depth], *parent = step - 1;
    _Atomic(note *) *slot = parent->note ? &parent->note->below[lane] : NULL;
    note *known = slot ? atomic_load_explicit(slot, memory_order_acquire) : NULL;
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
    if (known == NOTE_CLOSED)
        return false;
    if (!within(parent->limits, step->values.cap, step->values.configurations) ||
        !gather_subsets(self, depth))
        return close_set(slot);

    step->values.slack = walk_slack(scorer, step->configurations);
    if (known)
        adopt(step, known, scorer->lanes);
    else if (!score_set(self, depth))
        return close_set(slot);
    else if (slot)
        publish(self, depth, slot);
    if (scorer->penalised)
        cap_extensions(self, depth);
    return !self->stopped;
}
