#include "scoring/found.h"

#include <string.h>

uint64_t *found_add(found_sets *found, run_state *run, int child, int64_t score) {
    size_t width = 2 + (size_t)found->words;
    if (found->count == found->capacity) {
        size_t capacity = 2 * found->capacity + 512, most = found->most_bytes / (8 * width);
        capacity = capacity < most ? capacity : most;
        uint64_t *entries =
            capacity > found->count ? run_resize(run, found->entries, capacity, 8 * width) : NULL;
        if (!entries)
            return NULL;
        found->entries = entries;
        found->capacity = capacity;
    }
    uint64_t *entry = found->entries + width * found->count++;
    entry[0] = (uint64_t)child;
    entry[1] = (uint64_t)score;
    return memset(entry + 2, 0, 8 * (size_t)found->words);
}

bool found_gather(found_sets *found, int threads, run_state *run, pyeda_lists *lists) {
    size_t words = (size_t)found->words, width = 2 + words, total = 0;
    for (int thread = 0; thread < threads; thread++)
        total += found[thread].count;
    int64_t *first = lists->first = run_zeroed(run, (size_t)lists->variables + 2, sizeof *first);
    lists->scores = run_alloc(run, total, sizeof *lists->scores);
    lists->sets = run_alloc(run, total * words, sizeof *lists->sets);
    if (!first || !lists->scores || !lists->sets)
        return false;
    /* A counting sort: first[v + 1] runs from the start of v's list to its end. */
    for (int thread = 0; thread < threads; thread++)
        for (size_t at = 0; at < found[thread].count; at++)
            first[found[thread].entries[at * width] + 2]++;
    for (int variable = 0; variable < lists->variables; variable++)
        first[variable + 2] += first[variable + 1];
    for (int thread = 0; thread < threads; thread++) {
        for (size_t at = 0; at < found[thread].count; at++) {
            const uint64_t *entry = found[thread].entries + at * width;
            size_t place = (size_t)first[entry[0] + 1]++;
            lists->scores[place] = (int64_t)entry[1];
            memcpy(lists->sets + place * words, entry + 2, 8 * words);
        }
        run_free(run, found[thread].entries);
        found[thread].entries = NULL;
    }
    return true;
}

void pyeda_lists_free(pyeda_lists *lists) {
    run_free(NULL, lists->first);
    run_free(NULL, lists->scores);
    run_free(NULL, lists->sets);
    run_free(NULL, lists->unscored);
    *lists = (pyeda_lists){0};
}
