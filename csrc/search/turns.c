/* No engine wins everywhere, and none can tell in advance what it will need. So they take turns of
 * growing length, which wastes a bounded share of the time, and each gains from the networks that
 * the others find. The dense search alone has a known cost: it ends the turns when they near it. */
#include "search/turns.h"

#include "search/lists.h"
#include "search/order/order.h"
#include "search/ordering/ordering.h"

static const int64_t FIRST_WORK = 20000;
static const int64_t FIRST_WORK_PER_ENTRY = 70;
static const int64_t GROWTH = 4;
static const int64_t DENSE_PERCENT = 60;
static const int64_t CLUSTER_FROM_VARIABLES = 23;
static const int64_t CLUSTER_FROM_WORK = 500000;
static const int64_t LEADING_SHARE = 4;
static const int64_t LARGE_PART = 37;
static const int64_t LARGE_SHARE = 4;
static const int64_t HEURISTIC_FROM_WORK = 400000;
static const int64_t HEURISTIC_SHARE = 8;
static const int64_t HEURISTIC_PASSES = 20;
static const int64_t LONGEST_TURN = INT64_C(1) << 44;

static int64_t work_of_turn(const part_solver *solver) {
    int64_t work = FIRST_WORK + FIRST_WORK_PER_ENTRY * lists_entries(&solver->part.lists);
    for (int turn = 0; turn < solver->turns && work < LONGEST_TURN; turn++)
        work *= GROWTH;
    return work;
}

static void drop_cluster(part_solver *solver) {
    if (solver->cluster)
        cluster_free(solver->cluster);
    solver->cluster = NULL;
}

/* An engine without memory leaves the part to the others. */
static pyeda_status unless_over_memory(pyeda_status status, bool *given_up) {
    *given_up |= status == PYEDA_OVER_MEMORY;
    return status == PYEDA_OVER_MEMORY ? PYEDA_OK : status;
}

static pyeda_status improve(part_solver *solver, int64_t work) {
    pyeda_status status = ordering_improve(&solver->part, work, (uint64_t)solver->turns);
    return status == PYEDA_OVER_MEMORY ? PYEDA_OK : status;
}

/* The engine with the tighter bound is the likelier to finish, and size favours the clusters. */
static int64_t cluster_share(const part_solver *solver, int64_t work) {
    int64_t share = solver->cluster_leads ? work * LEADING_SHARE : work / 2;
    return solver->part.lists.variables >= LARGE_PART ? share * LARGE_SHARE : share;
}

static pyeda_status cluster_turn(part_solver *solver, int64_t work) {
    int64_t bound = solver->part.bound;
    if (!solver->cluster)
        solver->cluster = cluster_new(&solver->part);
    pyeda_status status =
        solver->cluster ? cluster_advance(solver->cluster, work) : PYEDA_OVER_MEMORY;
    solver->cluster_leads = solver->part.bound < bound;
    if (status == PYEDA_OVER_MEMORY)
        drop_cluster(solver);
    return unless_over_memory(status, &solver->cluster_given_up);
}

/* A disk too small for the table is an error only for one who asked to visit every subset. */
static pyeda_status dense_turn(part_solver *solver, const pyeda_search_options *options) {
    drop_cluster(solver);
    solver->dense_given_up = true;
    pyeda_status status = order_search_densely(&solver->part, options->folder, !options->prune);
    return status == PYEDA_OVER_MEMORY ? PYEDA_OK : status;
}

static void rule_out_engines(part_solver *solver, const pyeda_search_options *options) {
    pyeda_engine engine = options->engine;
    bool any = engine == PYEDA_ENGINE_AUTO, order = any || engine == PYEDA_ENGINE_ORDER;
    solver->order_given_up = !order || solver->part.lists.variables > MOST_ORDER_VARIABLES;
    solver->cluster_given_up = !any && engine != PYEDA_ENGINE_CLUSTER;
    solver->dense_given_up = !order || order_dense_work(&solver->part) == INT64_MAX;
}

static bool has_engine(const part_solver *solver) {
    return !(solver->order_given_up && solver->cluster_given_up && solver->dense_given_up);
}

static pyeda_status run_engines(part_solver *solver, const pyeda_search_options *options,
                                int64_t work) {
    search_part *part = &solver->part;
    if (!solver->dense_given_up && (order_dense_work(part) <= DENSE_PERCENT * work / 100 ||
                                    (solver->order_given_up && solver->cluster_given_up)))
        return dense_turn(solver, options);
    pyeda_status status = PYEDA_OK;
    if (solver->order_given_up || work >= HEURISTIC_FROM_WORK)
        status = improve(solver, has_engine(solver) ? work / HEURISTIC_SHARE : work);
    if (status == PYEDA_OK && !part_solved(part) && !solver->order_given_up)
        status = unless_over_memory(order_search(part, work), &solver->order_given_up);
    bool cluster_pays =
        solver->order_given_up ||
        (part->lists.variables >= CLUSTER_FROM_VARIABLES && work >= CLUSTER_FROM_WORK);
    if (status == PYEDA_OK && !part_solved(part) && !solver->cluster_given_up && cluster_pays)
        status = cluster_turn(solver, cluster_share(solver, work));
    return status;
}

pyeda_status solver_take_turn(part_solver *solver, const pyeda_search_options *options) {
    int64_t work = work_of_turn(solver);
    if (!options->prune) {
        solver->finished = true;
        pyeda_status status = improve(solver, work);
        return status == PYEDA_OK ? dense_turn(solver, options) : status;
    }
    if (solver->turns++ == 0)
        rule_out_engines(solver, options);
    pyeda_status status = run_engines(solver, options, work);
    const pyeda_lists *lists = &solver->part.lists;
    bool tried_enough = work >= HEURISTIC_PASSES * lists->variables * lists_entries(lists);
    solver->finished = part_solved(&solver->part) || (!has_engine(solver) && tried_enough);
    if (solver->finished)
        drop_cluster(solver);
    return status;
}

void solver_free(part_solver *solver) {
    drop_cluster(solver);
}
