#include "search/cluster/dive.h"
#include "core/bits.h"

typedef enum { CLOSED, TO_SPLIT, POSTPONED } verdict;

static const simplex_kernels *kernels_for(pyeda_kernel kernel) {
#ifdef __x86_64__
    if (kernel == PYEDA_KERNEL_AVX512)
        return &simplex_avx512;
    if (kernel == PYEDA_KERNEL_AVX2)
        return &simplex_avx2;
#endif
    (void)kernel;
    return &simplex_portable;
}

diver *diver_new(const ordering_index *index, int64_t ceiling) {
    run_state *run = index->part->run;
    diver *self = run_zeroed(run, 1, sizeof *self);
    if (!self)
        return NULL;
    self->space = (lp_space){.part = index->part, .kernels = kernels_for(run->control.kernel)};
    self->ceiling = ceiling;
    if (ordering_init(&self->order, index, 0))
        return self;
    diver_free(self);
    return NULL;
}

void diver_free(diver *self) {
    if (!self)
        return;
    run_state *run = self->space.part->run;
    for (int level = 0; level <= DEEPEST; level++)
        lp_free(&self->path[level].relaxation, run);
    lp_free(&self->spare, run);
    lp_free(&self->branching.probe, run);
    run_free(run, self->branching.scratch.memory);
    run_free(run, self->support.memory.memory);
    run_free(run, self->scratch.memory);
    ordering_free(&self->order);
    lp_space_free(&self->space);
    run_free(run, self);
}

static bool must_pause(diver *self) {
    return self->space.work >= self->task->work || self->space.over_memory ||
           run_should_stop(self->space.part->run);
}

/* Offers the best network near an order, and says whether it is the best yet. */
static bool try_order(diver *self, const int32_t *order) {
    ordering *near = &self->order;
    int64_t before = near->work;
    bool valid = ordering_set(near, order);
    if (valid)
        ordering_descend(near);
    self->space.work += near->work - before;
    if (!valid || self->ceiling - near->score >= self->task->best_loss)
        return false;
    self->task->best_loss = self->ceiling - near->score;
    for (int variable = 0; variable < near->variables; variable++)
        self->task->choice[variable] = near->choice[variable];
    return true;
}

static bool round_solution(diver *self) {
    int32_t order[PYEDA_MOST_VARIABLES];
    support_order(&self->support, &self->space, order);
    return try_order(self, order);
}

/* Settles a subproblem that has at most one parent set left for each variable. */
static void try_only_network(diver *self, const lp *relaxation) {
    const search_part *part = self->space.part;
    int32_t order[PYEDA_MOST_VARIABLES];
    uint64_t placed[PYEDA_MOST_VARIABLES / 64] = {0};
    int count = 0;
    for (int before = -1; count > before;) {
        before = count;
        for (int column = 0; column < lp_columns(relaxation); column++) {
            int variable = relaxation->owners[column / BLOCK];
            if (lp_is_live(relaxation, column) && !set_has(placed, variable) &&
                set_within(part_set(part, relaxation->entries[column]), placed, part->words))
                set_add(placed, order[count++] = variable);
        }
    }
    if (count == relaxation->is.variables)
        try_order(self, order);
}

static void compact_if_sparse(diver *self, lp *relaxation) {
    int needed = relaxation->is.live + relaxation->is.variables * BLOCK;
    if (needed > lp_columns(relaxation) * 0.8 ||
        !lp_compact(&self->spare, relaxation, &self->space))
        return;
    lp old = *relaxation;
    *relaxation = self->spare;
    self->spare = old;
}

static int add_cuts(diver *self, subproblem *node) {
    lp *relaxation = &node->relaxation;
    lp_space *space = &self->space;
    bool root = node->depth == 0;
    int patience = root ? 20 : 5;
    lp_drop_loose_rows(relaxation, space, root ? 1 : 1);
    int count = cuts_add_clusters(relaxation, space, &self->support, 1, patience, &self->scratch);
    if (self->support.whole)
        return count;
    for (int inside = 2; inside <= 2; inside++)
        count += cuts_add_clusters(relaxation, space, &self->support, inside, 5, &self->scratch);
    if (count < 5)
        count += cuts_add_halves(relaxation, space, root ? 10 : 5, &self->scratch);
    return count;
}

static double loss_of(const lp *relaxation, double weight) {
    return (double)relaxation->is.offset + ldexp(weight, relaxation->is.shift);
}

/* Tells the history what the split gained, or counts a round of cuts that gained little. */
static void note_progress(diver *self, subproblem *node, double cutoff) {
    const lp *relaxation = &node->relaxation;
    double objective = relaxation->is.objective < cutoff ? relaxation->is.objective : cutoff;
    double loss = loss_of(relaxation, objective), gap = loss_of(relaxation, cutoff) - loss;
    if (node->rounds == 0) {
        if (!0) {
            branch_learn(&self->branching, &node->origin, node->side, loss - node->before);
            node->origin.share = 0;
        }
    } else {
        bool slow = loss - node->before < gap * (node->depth ? 0.1 : 0.01);
        node->stalls = slow ? node->stalls + 1 : 0;
    }
    node->before = loss;
}

/* Solves the relaxation and adds cuts, for as long as that pays. */
static verdict tighten(diver *self, subproblem *node, lp_outcome *outcome) {
    lp *relaxation = &node->relaxation;
    lp_space *space = &self->space;
    double margin = 0x1p16;
    while (relaxation->is.floor < self->task->best_loss) {
        if (must_pause(self))
            return POSTPONED;
        double cutoff = lp_cutoff(relaxation, self->task->best_loss);
        *outcome = lp_solve(relaxation, space, cutoff + margin, 1000 + 20 * relaxation->is.rows);
        note_progress(self, node, cutoff);
        double gap = lp_prove(relaxation, space, self->task->best_loss);
        if (gap < 0)
            break;
        if (lp_magnify(relaxation, space, self->task->best_loss, gap))
            continue;
        if (*outcome != LP_OPTIMAL || !support_load(&self->support, relaxation, space))
            return TO_SPLIT;
        bool affordable = self->order.work <= space->work * 0.05;
        if ((self->support.whole || affordable) && round_solution(self))
            continue;
        if (node->stalls >= (node->depth ? 1 : 3) && !self->support.whole)
            return TO_SPLIT;
        compact_if_sparse(self, relaxation);
        if (!add_cuts(self, node))
            return TO_SPLIT;
        node->rounds++;
    }
    return CLOSED;
}

static void postpone(diver *self, const subproblem *node) {
    subproblem *shelved = &self->task->left[self->task->left_count];
    *shelved = *node;
    self->task->left_count += lp_shelve(&shelved->relaxation, &node->relaxation, &self->space);
}

static void take_side(diver *self, subproblem *node, const split *chosen, bool side) {
    lp *relaxation = &node->relaxation;
    *node = (subproblem){*relaxation, node->depth + 1, 0, 0, *chosen, side, node->before};
    feature_impose(&chosen->on, side, relaxation, &self->space);
}

/* Searches the first side of each split one level down, and then becomes the other side. */
static void explore(diver *self, int level) {
    subproblem *node = &self->path[level];
    lp *relaxation = &node->relaxation;
    lp_space *space = &self->space;
    for (;;) {
        lp_outcome outcome;
        if (level == DEEPEST)
            self->task->work = 0;
        verdict state = tighten(self, node, &outcome);
        if (state == CLOSED)
            return;
        if (state == POSTPONED || space->over_memory || run_should_stop(space->part->run)) {
            postpone(self, node);
            return;
        }
        lp_drop_loose_rows(relaxation, space, 0);
        compact_if_sparse(self, relaxation);
        split chosen;
        double cutoff = lp_cutoff(relaxation, self->task->best_loss);
        if (!(outcome == LP_OPTIMAL && branch_choose(&self->branching, relaxation, space,
                                                     &self->support, cutoff, &chosen))) {
            if (!branch_choose_any(relaxation, space, &chosen)) {
                try_only_network(self, relaxation);
                return;
            }
        }
        subproblem *child = node + 1;
        child->depth = node->depth;
        child->before = node->before;
        if (!lp_copy(&child->relaxation, relaxation, space))
            return;
        take_side(self, child, &chosen, chosen.first_side);
        explore(self, level + 1);
        take_side(self, node, &chosen, !chosen.first_side);
    }
}

void diver_run(diver *self, dive_task *task, const branch_history *history) {
    self->task = task;
    self->space.work = self->order.work = 0;
    self->space.over_memory = false;
    self->order.random = 0;
    while (self->order.queue_size) {
        self->order.queue_size--;
        self->order.queued[self->order.queue[(self->order.queue_start + self->order.queue_size) %
                                             self->order.variables]] = false;
    }
    self->branching.history = *history;
    self->branching.log = &task->log;
    task->log.count = task->left_count = 0;
    lp room = self->path[0].relaxation;
    self->path[0] = task->start;
    self->path[0].relaxation = room;
    if (lp_copy(&self->path[0].relaxation, &task->start.relaxation, &self->space))
        explore(self, 0);
    task->work = self->space.work;
    task->failed = self->space.over_memory;
}
