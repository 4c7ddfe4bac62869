/* The dispatcher: it finds a first network, and hands the problem to the engines. */
#include "core/bits.h"
#include "search/part.h"

/* Places, again and again, the variable that loses least by taking its parents among those placed.
 * Placing a variable never hinders another, so this fails only if no DAG exists. */
static bool place_greedily(const pyeda_lists *lists, int64_t *choice) {
    int words = set_words(lists->variables);
    uint64_t placed[PYEDA_MOST_VARIABLES / 64] = {0};
    for (int step = 0; step < lists->variables; step++) {
        int next = -1;
        int64_t least = INT64_MAX;
        for (int variable = 0; variable < lists->variables && least > 0; variable++) {
            if (set_has(placed, variable))
                continue;
            int64_t entry = lists->first[variable], end = lists->first[variable + 1];
            while (entry < end && !set_within(lists->sets + entry * words, placed, words))
                entry++;
            if (entry == end)
                continue;
            choice[variable] = entry;
            int64_t loss = lists->scores[lists->first[variable]] - lists->scores[entry];
            if (loss < least)
                least = loss, next = variable;
        }
        if (next < 0)
            return false;
        set_add(placed, next);
    }
    return true;
}

static int64_t best_parents(const pyeda_lists *lists, int variable, uint64_t candidates) {
    for (int64_t entry = lists->first[variable]; entry < lists->first[variable + 1]; entry++)
        if (!(lists->sets[entry] & ~candidates))
            return entry;
    return -1;
}

static pyeda_status solve_densely(search_part *part) {
    const pyeda_lists *lists = &part->lists;
    if (lists->variables > 32)
        return PYEDA_OVER_MEMORY;
    uint64_t all = (UINT64_C(1) << lists->variables) - 1;
    int64_t *best = run_alloc(part->run, all + 1, sizeof *best + 1), choice[32];
    if (!best)
        return PYEDA_OVER_MEMORY;
    uint8_t *sinks = (uint8_t *)(best + all + 1);
    for (uint64_t set = 0; set <= all; set++)
        best[set] = set ? INT64_MIN : 0;
    for (uint64_t set = 0; set < all; set++) {
        if (set % 4096 == 0 && run_should_stop(part->run)) {
            run_free(part->run, best);
            return PYEDA_STOPPED;
        }
        if (best[set] == INT64_MIN)
            continue;
        int64_t hope = best[set];
        for (uint64_t rest = all & ~set; rest; rest &= rest - 1)
            hope += lists->scores[lists->first[__builtin_ctzll(rest)]];
        if (hope < part->score)
            continue;
        for (uint64_t rest = all & ~set; rest; rest &= rest - 1) {
            int sink = __builtin_ctzll(rest);
            int64_t entry = best_parents(lists, sink, set);
            uint64_t next = set | UINT64_C(1) << sink;
            if (entry >= 0 && best[set] + lists->scores[entry] > best[next])
                best[next] = best[set] + lists->scores[entry], sinks[next] = (uint8_t)sink;
        }
    }
    for (uint64_t set = all; set; set ^= UINT64_C(1) << sinks[set])
        choice[sinks[set]] = best_parents(lists, sinks[set], set);
    part_offer(part, choice);
    part_tighten(part, part->score);
    run_free(part->run, best);
    return PYEDA_OK;
}

pyeda_status pyeda_search(const pyeda_lists *lists, const pyeda_search_options *options,
                          const pyeda_control *control, pyeda_solution *solution) {
    run_state run;
    run_start(&run, control);
    solution->found = place_greedily(lists, solution->choice);
    if (!solution->found)
        return PYEDA_BAD_ARGUMENT;
    search_part part = {.run = &run,
                        .lists = *lists,
                        .words = set_words(lists->variables),
                        .choice = solution->choice};
    part.lists.unscored = NULL;
    int64_t loose = 0;
    for (int variable = 0; variable < lists->variables; variable++) {
        int64_t best = lists->scores[lists->first[variable]];
        part.score += lists->scores[part.choice[variable]];
        part.bound += best;
        loose +=
            lists->unscored && lists->unscored[variable] > best ? lists->unscored[variable] : best;
    }
    pyeda_status status = PYEDA_OK;
    if (options->engine != PYEDA_ENGINE_HEURISTIC && !part_solved(&part))
        status = solve_densely(&part);
    solution->score = part.score;
    solution->bound = lists->unscored ? loose : part.bound;
    return status;
}
