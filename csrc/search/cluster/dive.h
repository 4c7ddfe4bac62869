/* A task: a depth-first search below one subproblem, for a limited amount of work. Its outcome
 * depends only on what it is given, and not on the thread that runs it or on what ran there before.
 */
#pragma once

#include "search/cluster/branching.h"
#include "search/ordering/moves.h"

enum { DEEPEST = 24 };

typedef struct {
    lp relaxation;
    int depth;
    int rounds;   /* of cuts so far */
    int stalls;   /* rounds in a row that closed little of the gap */
    split origin; /* its share is zero once the history has been told how it went */
    bool side;
    double before; /* the relaxation's loss before the split, or before the last round */
} subproblem;

typedef struct {
    subproblem start;
    int64_t work;      /* allowed; afterwards, done */
    int64_t best_loss; /* of the best network known; lowered when `choice` receives a better one */
    int64_t *choice;
    subproblem left[DEEPEST + 1]; /* what is still to be searched, shelved */
    int left_count;
    bool failed; /* for lack of memory; `left` is then incomplete */
    branch_log log;
} dive_task;

/* One thread's tools. */
typedef struct {
    lp_space space;
    ordering order;
    brancher branching;
    lp_support support;
    lp_buffer scratch;
    subproblem path[DEEPEST + 1];
    lp spare;
    dive_task *task;
    int64_t ceiling; /* the sum of the best scores, from which losses are measured */
} diver;

/* NULL if memory runs out. */
diver *diver_new(const ordering_index *index, int64_t ceiling);
void diver_free(diver *self);
void diver_run(diver *self, dive_task *task, const branch_history *history);
