#include "search/turns.h"

#include "search/order/order.h"

pyeda_status solver_take_turn(part_solver *solver, const pyeda_search_options *options) {
    search_part *part = &solver->part;
    if (solver->work == FIRST_TURN_WORK)
        solver->work = 8000 + 1 + 30 * part->lists.first[part->lists.variables];
    int64_t work = solver->work;
    solver->work *= 4;
    pyeda_status status = PYEDA_OK;
    if (part->lists.variables > MOST_ORDER_VARIABLES || options->engine == PYEDA_ENGINE_HEURISTIC) {
        solver->finished = true;
        return status;
    }
    if (!options->prune || solver->order_given_up || order_dense_work(part) <= 4 * work) {
        solver->finished = true;
        return order_search_densely(part, options->folder);
    }
    status = order_search(part, work);
    solver->finished = part_solved(part);
    solver->order_given_up = status == PYEDA_OVER_MEMORY;
    return solver->order_given_up ? PYEDA_OK : status;
}

void solver_free(part_solver *solver) {
    (void)solver;
}
