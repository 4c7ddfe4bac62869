#include "scoring/marginals.h"

#include <math.h>

enum { MOST_LANES = 26, SHARED_LANES = 8, TABULATED = 1 << 14 };
static const double MOST_CELLS = 0x1p29, THREADS_EFFORT = 3e6;

static double table_cells(const pyeda_scorer *scorer, int extra_states) {
    double cells = 1;
    for (int lane = 0; lane < scorer->variables; lane++)
        cells *= scorer->arity[lane] + extra_states;
    return cells;
}

double marginals_effort(const pyeda_scorer *scorer) {
    if (!scorer->penalised || scorer->variables > MOST_LANES || scorer->rows.total > INT32_MAX ||
        table_cells(scorer, 0) > MOST_CELLS)
        return INFINITY;
    return table_cells(scorer, 1) + ldexp(100, scorer->variables) + 1e5;
}

typedef struct {
    const pyeda_scorer *scorer;
    run_state *run;
    int largest;
    const uint32_t *full; /* lane 0 varies fastest */
    size_t cells;
    int64_t *sums;
    atomic_llong next_task;
    atomic_bool abandoned;
} summation;

typedef struct {
    summation *job;
    curve *n_log_n;
    int64_t tabulated[TABULATED];
    int64_t task, claimed;
    size_t effort;
} summer;

static int64_t sum_n_log_n(summer *self, const uint32_t *counts, size_t cells) {
    uint32_t any = 0;
    for (size_t at = 0; at < cells; at++)
        any |= counts[at];
    int64_t sum = 0;
    if (any < TABULATED) {
#pragma GCC unroll 8
        for (size_t at = 0; at < cells; at++)
            sum += self->tabulated[counts[at]];
        return sum;
    }
    for (size_t at = 0; at < cells; at++)
        sum += counts[at] < TABULATED ? self->tabulated[counts[at]]
                                      : curve_at(self->n_log_n, counts[at]);
    return sum;
}

/* `stride` is the number of cells in which the variable does not change. */
static void sum_out(const uint32_t *restrict counts, size_t cells, size_t stride, size_t arity,
                    uint32_t *restrict summed) {
    for (const uint32_t *end = counts + cells; counts < end; counts += stride * arity) {
        for (size_t at = 0; at < stride; at++)
            summed[at] = counts[at] + counts[stride + at];
        for (size_t state = 2; state < arity; state++)
            for (size_t at = 0; at < stride; at++)
                summed[at] += counts[state * stride + at];
        summed += stride;
    }
}

/* All threads go through the choices for the first lanes, and share out what follows from each. */
static bool claim(summer *self) {
    if (self->claimed < 0)
        self->claimed = atomic_fetch_add(&self->job->next_task, 1);
    if (self->task++ < self->claimed)
        return false;
    self->claimed = -1;
    return true;
}

/* Visits the set, and its subsets that differ from it only from `lane` on. Lanes leave in rising
 * order, so most of the work has long strides. */
static void visit(summer *self, const uint32_t *counts, size_t cells, uint32_t set, int lane,
                  size_t stride, uint32_t *spare) {
    summation *job = self->job;
    const pyeda_scorer *scorer = job->scorer;
    int shared = scorer->variables < SHARED_LANES ? scorer->variables : SHARED_LANES;
    if ((self->effort += cells + 64) > 1 << 22) {
        self->effort = 0;
        run_should_stop(job->run);
    }
    if (atomic_load_explicit(&job->run->stopped, memory_order_relaxed))
        return;
    for (;; lane++) {
        if (lane == shared && !claim(self))
            return;
        if (lane == scorer->variables)
            break;
        size_t arity = (size_t)scorer->arity[lane];
        uint32_t rest = set & ~(UINT32_C(1) << lane);
        if (arity == 1) {
            visit(self, counts, cells, rest, lane + 1, stride, spare);
        } else if (__builtin_popcount(set & ((UINT32_C(1) << lane) - 1)) <= job->largest) {
            sum_out(counts, cells, stride, arity, spare);
            visit(self, spare, cells / arity, rest, lane + 1, stride, spare + cells / arity);
        }
        stride *= arity;
    }
    if (__builtin_popcount(set) <= job->largest)
        job->sums[set] = sum_n_log_n(self, counts, cells);
}

static void work(void *context, int thread) {
    summation *job = context;
    const pyeda_scorer *scorer = job->scorer;
    curve_shelf shelf;
    bool opened = shelf_open(&shelf, job->run, &scorer->scale, 0);
    summer *self = run_alloc(job->run, 1, sizeof *self);
    uint32_t *spare = run_alloc(job->run, job->cells, sizeof *spare);
    if (opened && self && spare) {
        self->job = job;
        self->n_log_n = shelf_curve(&shelf, CURVE_N_LOG_N, 0);
        self->task = 0;
        self->effort = 0;
        self->claimed = -1;
        for (int64_t count = 0; count < TABULATED && count <= scorer->rows.total; count++)
            self->tabulated[count] = curve_at(self->n_log_n, count);
        visit(self, job->full, job->cells, (UINT32_C(1) << scorer->variables) - 1, 0, 1, spare);
    } else if (!thread) {
        atomic_store(&job->abandoned, true);
    }
    run_free(job->run, spare);
    run_free(job->run, self);
    shelf_close(&shelf);
}

int64_t *marginals_of(const pyeda_scorer *scorer, run_state *run, int largest) {
    summation job = {.scorer = scorer, .run = run, .largest = largest};
    job.cells = (size_t)table_cells(scorer, 0);
    uint32_t *full = run_zeroed(run, job.cells, sizeof *full);
    job.full = full;
    job.sums = run_zeroed(run, (size_t)1 << scorer->variables, sizeof *job.sums);
    if (full && job.sums) {
        const distinct_rows *rows = &scorer->rows;
        for (int64_t row = 0; row < rows->count; row++) {
            size_t at = 0;
            for (int lane = scorer->variables - 1; lane >= 0; lane--)
                at = at * (size_t)scorer->arity[lane] +
                     rows->codes[row * rows->stride + scorer->variable_at[lane]];
            full[at] = (uint32_t)rows->weights[row];
        }
        run_parallel(run, marginals_effort(scorer) > THREADS_EFFORT ? run->control.threads : 1,
                     work, &job);
    }
    run_free(run, full);
    if (full && !job.abandoned && !run->stopped)
        return job.sums;
    run_free(run, job.sums);
    return NULL;
}
