/* The search goes in rounds. Each takes the open subproblems with the best bounds, dives below them
 * on any threads, and merges the outcomes in a fixed order, so that timing changes nothing. */
#include "search/cluster/cluster.h"
#include "search/cluster/dive.h"

#include <string.h>

enum { MOST_TASKS = 64 };

struct cluster_search {
    search_part *part;
    int64_t ceiling, work;
    ordering_index index;
    branch_history history;
    diver *divers[MOST_TASKS];
    dive_task *tasks[MOST_TASKS];
    int task_count;
    atomic_int next_task;
    subproblem *open; /* the next to be searched come last */
    size_t open_count, open_room, open_bytes;
};

static int64_t best_loss(const cluster_search *self) {
    return self->ceiling - self->part->score;
}

static bool reserve_open(cluster_search *self, size_t count) {
    if (count <= self->open_room)
        return true;
    subproblem *grown = run_resize(self->part->run, self->open, 2 * count, sizeof *grown);
    if (grown)
        self->open = grown, self->open_room = 2 * count;
    return grown;
}

/* Best bound first; but deepest first while the open subproblems take much memory. */
static void add_open(cluster_search *self, const subproblem *node) {
    size_t memory = self->part->run->control.memory / 4, roomy = (size_t)128 << 20;
    bool crowded = self->open_bytes > (memory < roomy ? memory : roomy);
    size_t slot = self->open_count++;
    for (; slot && !crowded && self->open[slot - 1].relaxation.is.floor < node->relaxation.is.floor;
         slot--)
        self->open[slot] = self->open[slot - 1];
    self->open[slot] = *node;
    self->open_bytes += node->relaxation.bytes;
}

static bool open_root(cluster_search *self) {
    diver *first = self->divers[0] = diver_new(&self->index, self->ceiling);
    subproblem root = {0};
    if (!first || !reserve_open(self, 1) ||
        !lp_start(&first->path[0].relaxation, &first->space, best_loss(self)) ||
        !lp_shelve(&root.relaxation, &first->path[0].relaxation, &first->space))
        return false;
    add_open(self, &root);
    return true;
}

cluster_search *cluster_new(search_part *part) {
    cluster_search *self = run_zeroed(part->run, 1, sizeof *self);
    if (!self)
        return NULL;
    self->part = part;
    for (int variable = 0; variable < part->lists.variables; variable++)
        self->ceiling += part->lists.scores[part->lists.first[variable]];
    if (ordering_index_init(&self->index, part) && open_root(self))
        return self;
    cluster_free(self);
    return NULL;
}

void cluster_free(cluster_search *self) {
    if (!self)
        return;
    run_state *run = self->part->run;
    for (int slot = 0; slot < MOST_TASKS; slot++) {
        diver_free(self->divers[slot]);
        run_free(run, self->tasks[slot]);
    }
    for (size_t slot = 0; slot < self->open_count; slot++)
        lp_free(&self->open[slot].relaxation, run);
    run_free(run, self->open);
    ordering_index_free(&self->index);
    run_free(run, self);
}

static bool add_task(cluster_search *self, int64_t work) {
    dive_task **task = &self->tasks[self->task_count];
    size_t choice_bytes = (size_t)self->part->lists.variables * sizeof(int64_t);
    if (!*task && !(*task = run_alloc(self->part->run, 1, sizeof **task + choice_bytes)))
        return false;
    (*task)->start = self->open[--self->open_count];
    (*task)->work = work;
    (*task)->best_loss = best_loss(self);
    (*task)->choice = (int64_t *)(*task + 1);
    (*task)->left_count = (*task)->log.count = 0;
    (*task)->failed = true;
    self->open_bytes -= (*task)->start.relaxation.bytes;
    self->task_count++;
    return true;
}

/* Rounds grow with the work done, so that early news spreads fast and later rounds keep many
 * threads busy. */
static bool plan_round(cluster_search *self, int64_t work_left) {
    int64_t round = self->work / 4 + 4e6, task_work = 2e7;
    int tasks = 2;
    while (tasks < MOST_TASKS && round / tasks > task_work / 2)
        tasks *= 2;
    task_work = round / tasks < task_work ? round / tasks : task_work;
    if (self->open_count == 1)
        task_work = round < work_left ? round : work_left;
    for (self->task_count = 0; self->task_count < tasks && self->open_count;) {
        /* Loading a subproblem inverts its basis, which must not be most of the task. */
        const lp_header *next = &self->open[self->open_count - 1].relaxation.is;
        int64_t inversion = (int64_t)(next->rows - next->variables) * next->rows * next->rows / 16;
        if (!add_task(self, task_work + 4 * inversion))
            return false;
    }
    return true;
}

static void run_tasks(void *context, int worker) {
    cluster_search *self = context;
    if (!self->divers[worker] && !(self->divers[worker] = diver_new(&self->index, self->ceiling)))
        return;
    for (int slot; (slot = atomic_fetch_add(&self->next_task, 1)) < self->task_count;)
        diver_run(self->divers[worker], self->tasks[slot], &self->history);
}

/* Fails if part of the task's subproblem was lost for lack of memory. */
static bool merge_task(cluster_search *self, dive_task *task) {
    run_state *run = self->part->run;
    if (task->best_loss < best_loss(self))
        part_offer(self->part, task->choice);
    branch_replay(&self->history, &task->log);
    self->work += task->work;
    bool complete = !task->failed && reserve_open(self, self->open_count + DEEPEST + 1);
    while (task->left_count--)
        if (complete)
            add_open(self, &task->left[task->left_count]);
        else
            lp_free(&task->left[task->left_count].relaxation, run);
    lp_free(&task->start.relaxation, run);
    return complete;
}

/* Drops the open subproblems that cannot beat the best network; the others bound the score. */
static void report_bound(cluster_search *self) {
    int64_t least = best_loss(self);
    size_t kept = 0;
    for (size_t slot = 0; slot < self->open_count; slot++) {
        lp *relaxation = &self->open[slot].relaxation;
        least = relaxation->is.floor < least ? relaxation->is.floor : least;
        if (relaxation->is.floor < best_loss(self)) {
            self->open[kept++] = self->open[slot];
        } else {
            self->open_bytes -= relaxation->bytes;
            lp_free(relaxation, self->part->run);
        }
    }
    self->open_count = kept;
    part_tighten(self->part, self->ceiling - least);
}

pyeda_status cluster_advance(cluster_search *self, int64_t work) {
    run_state *run = self->part->run;
    int64_t start = self->work;
    report_bound(self);
    while (!part_solved(self->part) && self->work - start < work) {
        if (run_should_stop(run))
            return PYEDA_STOPPED;
        bool complete = plan_round(self, work - (self->work - start));
        int threads = run->control.threads;
        atomic_store(&self->next_task, 0);
        run_parallel(run, threads < self->task_count ? threads : self->task_count, run_tasks, self);
        for (int slot = 0; slot < self->task_count; slot++)
            complete &= merge_task(self, self->tasks[slot]);
        if (!complete)
            return PYEDA_OVER_MEMORY;
        report_bound(self);
    }
    return PYEDA_OK;
}
