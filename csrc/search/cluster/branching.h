/* Splitting a subproblem in two. */
#pragma once

#include "search/cluster/cuts.h"

/* "One of these variables has all the others as parents": two are adjacent, or three are a
 * collider or a triangle. Equivalent networks agree on that, so they stay on one side of the split.
 * An arc, where the first variable must be the child, tells them apart when that is needed. */
typedef struct {
    int32_t members[3];
    int16_t size;
    bool is_arc;
} feature;

enum { HISTORY_SLOTS = 1 << 13, MOST_LESSONS = 1 << 10 };

/* How far the bound has risen, per unit of share, on each side of a feature. Features may collide.
 */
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
    lp probe;
    lp_buffer scratch;
} brancher;

typedef struct {
    feature on;
    double share;
    bool first_side; /* the more promising one */
} split;

/* Keeps the networks that have the feature, or those that lack it. */
void feature_impose(const feature *self, bool present, lp *relaxation, lp_space *space);

/* Chooses among the features that the solution has only in part. False if there are none. */
bool branch_choose(brancher *self, const lp *relaxation, lp_space *space, const lp_support *support,
                   double cutoff, split *chosen);
/* Chooses any arc that two live columns disagree on. False if there is none. */
bool branch_choose_any(const lp *relaxation, lp_space *space, split *chosen);

/* Notes that imposing a side raised the loss by `rise`. */
void branch_learn(brancher *self, const split *made, bool side, double rise);
void branch_replay(branch_history *history, const branch_log *log);
