/* Step 1 of the exact learner: each variable's candidate parent sets, with their local scores.
 *
 * A long job goes in rounds of growing depth, so that whenever it is stopped all small sets are
 * known, and the penalty bounds the rest. */
#include "core/bits.h"
#include "scoring/formulas.h"
#include "scoring/marginals.h"
#include "scoring/sieve.h"
#include "scoring/walk.h"

#include <math.h>
#include <string.h>

/* In processor cycles, roughly, and as if nothing were pruned. */
static const double SMALL_EFFORT = 1e6, ONE_ROUND_EFFORT = 2e8, THREADS_EFFORT = 1e7;

static const double CYCLES_PER_SECOND = 1e9;

/* The walk of the children that require the same parents as its leader. */
typedef struct {
    int leader;
    int most_depth; /* from the parent limit and the penalty alone */
    int kept_depth;
    bool complete;
} child_group;

typedef struct {
    pyeda_scorer *scorer;
    run_state run;
    const pyeda_constraints *constraints;
    const pyeda_listing *options;
    child_group *groups; /* by leader */
    int32_t *leader_of;
    bool *included;
    int64_t *root_scores, *least_entropies;
    int64_t *marginals;
    double *root_configurations;
    found_sets *found;
    int most_depth, most_required;
    double most_effort; /* after which a walk gives up */
    bool out_of_memory;
} listing_job;

static const uint64_t *required_of(const listing_job *job, int child) {
    const uint64_t *required = job->constraints->required;
    return required ? required + child * set_words(job->scorer->variables) : NULL;
}

/* The fewest configurations with `added` more parents. Lanes are in falling order of arity. */
static double least_configurations(const listing_job *job, int child, int added) {
    double configurations = job->root_configurations[child];
    for (int lane = job->scorer->variables - 1; lane >= 0 && added; lane--)
        if (job->scorer->arity[lane] > 1) {
            configurations = times_arity(configurations, job->scorer->arity[lane]);
            added--;
        }
    return configurations;
}

static int useful_depth(const listing_job *job, int child) {
    const pyeda_scorer *scorer = job->scorer;
    const uint64_t *required = required_of(job, child);
    int limit = job->constraints->max_parents, arity = scorer->arity[scorer->lane_of[child]];
    limit = limit < 0 || limit >= scorer->variables ? scorer->variables - 1 : limit;
    limit -= required ? set_size(required, set_words(scorer->variables)) : 0;
    double room = (double)(job->options->margin - job->root_scores[child] + scorer->rounding);
    double each = scorer->penalty * scorer->scale.one * (arity - 1) * (1 - 1e-12);
    int depth = 0;
    while (arity > 1 && depth < limit && depth < DEEPEST &&
           each * least_configurations(job, child, depth + 1) <= room)
        depth++;
    return depth;
}

static void join_group(listing_job *job, int child) {
    size_t bytes = (size_t)set_words(job->scorer->variables) * sizeof(uint64_t);
    int leader = 0;
    while (job->constraints->required &&
           memcmp(required_of(job, leader), required_of(job, child), bytes))
        leader++;
    job->leader_of[child] = leader;
    job->groups[child].complete = true;
    child_group *group = &job->groups[leader];
    int depth = useful_depth(job, child);
    job->most_depth = depth > job->most_depth ? depth : job->most_depth;
    group->leader = leader;
    group->most_depth = depth > group->most_depth ? depth : group->most_depth;
    group->complete = !group->most_depth;
}

static pyeda_status score_roots(listing_job *job) {
    pyeda_scorer *scorer = job->scorer;
    for (int child = 0; child < scorer->variables; child++) {
        const uint64_t *required = required_of(job, child);
        if (required && set_has(required, child))
            return PYEDA_BAD_ARGUMENT;
        int depth = bench_descend(&scorer->bench, required, &job->root_configurations[child]);
        if (depth < 0)
            return PYEDA_OVER_MEMORY;
        int64_t score = formula_score(&scorer->bench, &scorer->bench.stack[depth],
                                      job->root_configurations[child], scorer->lane_of[child]);
        if (score == scorer->lowest)
            return PYEDA_BAD_ARGUMENT;
        uint64_t *set = found_add(job->found, &job->run, child, job->root_scores[child] = score);
        if (!set)
            return PYEDA_OVER_MEMORY;
        if (required)
            memcpy(set, required, (size_t)job->found->words * sizeof *set);
        job->most_required = depth > job->most_required ? depth : job->most_required;
        join_group(job, child);
    }
    return PYEDA_OK;
}

static double effort_to(const pyeda_scorer *scorer, int depth) {
    double rows = (double)scorer->rows.count, cells = fmin(ldexp(1, depth), rows);
    double each = scorer->layout.in_use
                      ? (scorer->whole.members + 4 * cells) * scorer->layout.planes
                      : rows * scorer->variables;
    return tasks_tree_size(scorer->variables, depth) * (each + 100);
}

/* Returns the number of sets examined. */
static int64_t walk_group(listing_job *job, child_group *group, int depth) {
    const pyeda_scorer *scorer = job->scorer;
    for (int child = 0; child < scorer->variables; child++)
        job->included[child] = job->leader_of[child] == group->leader;
    walk tour = {.scorer = scorer,
                 .run = &job->run,
                 .required = required_of(job, group->leader),
                 .allowed = job->constraints->allowed,
                 .root_scores = job->root_scores,
                 .least_entropies = job->least_entropies,
                 .included = job->included,
                 .marginals = job->marginals,
                 .polls_left = (int64_t)fmin(job->most_effort / CYCLES_BETWEEN_POLLS, 1e18),
                 .margin = job->options->margin,
                 .depth = depth < group->most_depth ? depth : group->most_depth,
                 .kept_depth = group->kept_depth};
    int threads = effort_to(scorer, tour.depth) > THREADS_EFFORT ? job->run.control.threads : 1;
    bool sharded = job->options->shards > 1;
    tasks_start(&tour.queue, scorer->variables, sharded ? group->most_depth : tour.depth,
                sharded ? 1 : (threads > 1 ? 64 : 4096), job->options->shard, job->options->shards);
    walk_run(&tour, job->found, threads);
    job->out_of_memory |= tour.out_of_memory;
    if (!job->run.stopped && tour.polls_left >= 0) {
        group->kept_depth = tour.depth;
        group->complete =
            !tour.cut_short || (tour.depth == group->most_depth && tour.depth < DEEPEST);
    }
    return tour.examined;
}

static int64_t walk_round(listing_job *job, int depth) {
    int64_t examined = 0;
    for (child_group *group = job->groups; group < job->groups + job->scorer->variables; group++)
        if (!group->complete && !run_should_stop(&job->run))
            examined += walk_group(job, group, depth);
    return examined;
}

/* With more cells than this, a family's penalty alone loses to the required parents. The walk,
 * which rounds against itself, may go a little further. */
static family_limits limits_of(const listing_job *job) {
    const pyeda_scorer *scorer = job->scorer;
    double most = 1;
    for (int child = 0; child < scorer->variables; child++) {
        double arity = scorer->arity[scorer->lane_of[child]];
        double cost =
            (double)(job->options->margin - job->root_scores[child] + 4 * scorer->rounding);
        double room = (1.001 * cost - (double)job->least_entropies[child]) / scorer->scale.one;
        if (arity > 1)
            most = fmax(most,
                        scorer->penalty ? room / scorer->penalty * arity / (arity - 1) : INFINITY);
    }
    return (family_limits){job->most_depth + job->most_required + 1, most};
}

/* Each round repeats the one before. With time enough for `effort`, one small round gives an
 * interrupt something to find; otherwise they go on while they grow fast. */
static void walk_early_rounds(listing_job *job, int full, double effort) {
    double affordable = fmax(run_seconds_left(&job->run) * CYCLES_PER_SECOND, 0);
    bool pressed = effort > affordable;
    if (!pressed && effort < ONE_ROUND_EFFORT)
        return;
    int depth = 1;
    while (depth < full &&
           effort_to(job->scorer, depth + 1) <= (pressed ? affordable / 4 : SMALL_EFFORT))
        depth++;
    for (int64_t before = 0; depth < full && !job->run.stopped; depth++) {
        int64_t examined = walk_round(job, depth);
        if (!pressed || examined < 3 * before)
            break;
        before = examined;
    }
}

static bool all_complete(const listing_job *job) {
    for (int leader = 0; leader < job->scorer->variables; leader++)
        if (!job->groups[leader].complete)
            return false;
    return true;
}

static sieve_request sieve_for(listing_job *job) {
    return (sieve_request){job->scorer,
                           &job->run,
                           job->constraints->allowed,
                           job->root_scores,
                           job->least_entropies,
                           job->options->margin,
                           job->most_depth};
}

static double sieving_effort(listing_job *job) {
    sieve_request request = sieve_for(job);
    return job->most_required || job->options->shards > 1 ? INFINITY : sieve_effort(&request);
}

/* The walk's pruning cannot be foreseen, so it may try before a method of known cost sets out. */
static bool walk_beats(listing_job *job, double effort) {
    if (effort > ONE_ROUND_EFFORT) {
        job->most_effort = fmin(effort, run_seconds_left(&job->run) * CYCLES_PER_SECOND) / 16;
        walk_round(job, job->most_depth);
        job->most_effort = INFINITY;
    }
    return all_complete(job);
}

static void list_by_sieve(listing_job *job) {
    sieve_request request = sieve_for(job);
    int finished = sieve_run(&request, job->found, &job->out_of_memory);
    job->groups->kept_depth = finished;
    job->groups->complete = finished == job->most_depth;
}

static void list_by_best_method(listing_job *job) {
    pyeda_scorer *scorer = job->scorer;
    double walking = effort_to(scorer, job->most_depth), sieving = sieving_effort(job);
    if (fmin(walking, sieving) > 2000.0 * (double)scorer->rows.count * scorer->variables) {
        rows_least_entropies(&scorer->rows, shelf_curve(&scorer->bench.shelf, CURVE_N_LOG_N, 0),
                             &job->run, job->least_entropies);
        sieving = sieving_effort(job);
    }
    double summing = fmin(walking, sieving) > SMALL_EFFORT
                         ? marginals_effort(scorer, limits_of(job), job->options->shards)
                         : INFINITY;
    double known = fmin(sieving, summing);
    if (!isinf(known) && walk_beats(job, known))
        return;
    if (sieving < summing)
        list_by_sieve(job);
    else /* rounds are for when even a quick machine has no hope of the marginals */
        walk_early_rounds(job, job->most_depth, fmin(walking, summing / 4));
    if (summing <= sieving && !isinf(summing) && !run_should_stop(&job->run))
        job->marginals = marginals_of(scorer, &job->run, limits_of(job));
    walk_round(job, job->most_depth);
    run_free(&job->run, job->marginals);
}

static bool bound_unscored(listing_job *job, pyeda_lists *lists) {
    pyeda_scorer *scorer = job->scorer;
    if (all_complete(job))
        return true;
    if (!(lists->unscored = run_alloc(&job->run, (size_t)scorer->variables, sizeof(int64_t))))
        return false;
    for (int child = 0; child < scorer->variables; child++) {
        const child_group *group = &job->groups[job->leader_of[child]];
        double configurations = least_configurations(job, child, group->kept_depth + 1);
        /* A ceiling holds for the supersets of its cells, and the whole table's are all sets. */
        lists->unscored[child] =
            group->complete ? INT64_MIN
                            : formula_ceiling(&scorer->bench, &scorer->whole, configurations,
                                              scorer->lane_of[child], job->least_entropies[child]);
    }
    return true;
}

static bool job_allocate(listing_job *job) {
    run_state *run = &job->run;
    size_t variables = (size_t)job->scorer->variables, threads = (size_t)run->control.threads;
    job->groups = run_zeroed(run, variables, sizeof *job->groups);
    job->leader_of = run_alloc(run, variables, sizeof *job->leader_of);
    job->included = run_alloc(run, variables, sizeof *job->included);
    job->root_scores = run_zeroed(run, 2 * variables, sizeof *job->root_scores);
    job->root_configurations = run_alloc(run, variables, sizeof *job->root_configurations);
    job->found = run_zeroed(run, threads, sizeof *job->found);
    if (!job->groups || !job->leader_of || !job->included || !job->root_scores ||
        !job->root_configurations || !job->found)
        return false;
    job->least_entropies = job->root_scores + variables;
    job->most_effort = INFINITY;
    /* The rest of the memory is for notes, and later for gathering and sorting these. */
    size_t most_bytes = run_memory_left(run) / 6 / threads;
    for (size_t thread = 0; thread < threads; thread++)
        job->found[thread] = (found_sets){.variables = (int)variables,
                                          .margin = job->options->margin,
                                          .words = set_words((int)variables),
                                          .most_bytes = most_bytes};
    return true;
}

static void job_free(listing_job *job) {
    for (int thread = 0; job->found && thread < job->run.control.threads; thread++)
        run_free(&job->run, job->found[thread].entries);
    void *blocks[] = {job->groups,      job->leader_of,           job->included,
                      job->root_scores, job->root_configurations, job->found};
    for (size_t at = 0; at < sizeof blocks / sizeof *blocks; at++)
        run_free(&job->run, blocks[at]);
}

static pyeda_status list_sets(listing_job *job, pyeda_lists *lists) {
    pyeda_status status = job_allocate(job) ? score_roots(job) : PYEDA_OVER_MEMORY;
    if (status)
        return status;
    list_by_best_method(job);
    if (!bound_unscored(job, lists))
        return PYEDA_OVER_MEMORY;
    if (lists->unscored && !job->out_of_memory)
        found_drop_largest(job->found, job->run.control.threads, job->most_required + 1,
                           lists->unscored);
    if (!found_gather(job->found, job->run.control.threads, &job->run, lists))
        return PYEDA_OVER_MEMORY;
    return lists_tidy(lists, job->options->margin, &job->run);
}

pyeda_status pyeda_list_parent_sets(pyeda_scorer *scorer, const pyeda_constraints *constraints,
                                    const pyeda_listing *listing, const pyeda_control *control,
                                    pyeda_lists *lists) {
    *lists = (pyeda_lists){.variables = scorer->variables};
    if (listing->shard < 0 || listing->shard >= listing->shards || listing->margin < 0 ||
        listing->margin > INT64_C(1) << 61 || control->threads < 1)
        return PYEDA_BAD_ARGUMENT;
    listing_job job = {.scorer = scorer, .constraints = constraints, .options = listing};
    run_start(&job.run, control);
    job.run.allocated = atomic_load(&scorer->run.allocated);
    pyeda_status status = list_sets(&job, lists);
    job_free(&job);
    if (status)
        pyeda_lists_free(lists);
    else if (lists->unscored)
        status = job.out_of_memory ? PYEDA_OVER_MEMORY : PYEDA_STOPPED;
    return status;
}

bool pyeda_shards_pay(pyeda_scorer *scorer, const pyeda_constraints *constraints,
                      const pyeda_control *control) {
    listing_job job = {
        .scorer = scorer, .constraints = constraints, .options = &(pyeda_listing){0}};
    run_start(&job.run, control);
    bool pay = !job_allocate(&job) || score_roots(&job) ||
               isinf(fmin(sieving_effort(&job), marginals_effort(scorer, limits_of(&job), 1)));
    job_free(&job);
    return pay;
}
