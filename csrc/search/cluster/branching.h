/* Splitting a subproblem in two: the networks with an arc, and those without it. */
#pragma once

#include "search/cluster/cuts.h"

typedef struct {
    int32_t parent, child;
    double share;    /* of the arc in the solution; zero if the split teaches nothing */
    bool first_side; /* the more promising one; true stands for "with" */
} split;

enum { HISTORY_SLOTS = 1 << 12, MOST_LESSONS = 1 << 9 };

/* How far the bound has risen, per unit of share, on each side of an arc. Arcs may share a slot. */
typedef struct {
    float rise[2], count[2];
} history_slot;

typedef struct {
    history_slot slots[HISTORY_SLOTS], overall;
} branch_history;

typedef struct {
    int32_t slot, side;
    float rise;
} branch_lesson;

/* What one task has learned, kept to be told to the others. */
typedef struct {
    int count;
    branch_lesson lessons[MOST_LESSONS];
} branch_log;

typedef struct {
    branch_history history;
    branch_log *log;
    lp core, probe;
    buffer scratch;
} brancher;

void branch_impose(const split *made, bool side, lp *relaxation);

/* Chooses among the arcs that the solution has only in part. False if there are none. */
bool branch_choose(brancher *self, const lp *relaxation, lp_space *space, const lp_support *support,
                   double cutoff, split *chosen);
/* Chooses any arc that two live columns disagree on. False if there is none. */
bool branch_choose_any(const lp *relaxation, const search_part *part, split *chosen);

/* Notes that imposing a side raised the loss by `rise`. */
void branch_learn(brancher *self, const split *made, bool side, double rise);
void branch_replay(branch_history *history, const branch_log *log);
