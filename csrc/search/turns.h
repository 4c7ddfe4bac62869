/* Which engine works on a part, and for how long. */
#pragma once

#include "search/part.h"

#define FIRST_TURN_WORK 8000

typedef struct {
    search_part part;
    int64_t work; /* of the next turn */
    bool order_given_up, dense_given_up, finished;
} part_solver;

/* Gives each engine that may still help a turn, longer than the last. Sets `finished` when the part
 * is solved or no engine can go on. */
pyeda_status solver_take_turn(part_solver *solver, const pyeda_search_options *options);
void solver_free(part_solver *solver);
