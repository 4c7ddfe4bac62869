#include "local/source.h"

#include "core/bits.h"
#include <string.h>

int local_variables(const pyeda_local_problem *problem) {
    return problem->scorer ? pyeda_scorer_variables(problem->scorer) : problem->lists->variables;
}

/* The best entry within the parents, or -1. */
static int64_t best_entry(const pyeda_lists *lists, int child, const uint64_t *parents) {
    int words = set_words(lists->variables);
    for (int64_t entry = lists->first[child]; entry < lists->first[child + 1]; entry++)
        if (set_within(lists->sets + entry * words, parents, words))
            return entry;
    return -1;
}

pyeda_status local_family(const pyeda_local_problem *problem, int child, const uint64_t *parents,
                          int64_t *score) {
    if (problem->scorer)
        return pyeda_score_family(problem->scorer, child, parents, score);
    int64_t entry = best_entry(problem->lists, child, parents);
    *score = entry < 0 ? 0 : problem->lists->scores[entry];
    return entry < 0 ? PYEDA_BAD_ARGUMENT : PYEDA_OK;
}

pyeda_status local_additions(const pyeda_local_problem *problem, int child, const uint64_t *parents,
                             int64_t *scores) {
    if (problem->scorer)
        return pyeda_score_additions(problem->scorer, child, parents, scores);
    const pyeda_lists *lists = problem->lists;
    int words = set_words(lists->variables);
    int64_t present = best_entry(lists, child, parents);
    if (present < 0)
        return PYEDA_BAD_ARGUMENT;
    for (int parent = 0; parent < lists->variables; parent++)
        scores[parent] = lists->scores[present];
    /* From worse to better, so that the best entry that needs one new parent has the last word. */
    for (int64_t entry = present - 1; entry >= lists->first[child]; entry--) {
        int needed = 0, parent = 0;
        for (int word = 0; word < words; word++) {
            uint64_t absent = lists->sets[entry * words + word] & ~parents[word];
            if (absent) {
                needed += absent & (absent - 1) ? 2 : 1;
                parent = 64 * word + __builtin_ctzll(absent);
            }
        }
        if (needed == 1)
            scores[parent] = lists->scores[entry];
    }
    return PYEDA_OK;
}

pyeda_status local_settle(const pyeda_local_problem *problem, int child, uint64_t *parents,
                          int64_t *score) {
    pyeda_status status = local_family(problem, child, parents, score);
    if (status == PYEDA_OK && !problem->scorer) {
        const pyeda_lists *lists = problem->lists;
        int words = set_words(lists->variables);
        memcpy(parents, lists->sets + best_entry(lists, child, parents) * words,
               words * sizeof(uint64_t));
    }
    return status;
}
