/* The parent sets that one thread has kept, in the order found. */
#pragma once

#include "core/run.h"

typedef struct {
    int words;
    size_t count, capacity, most_bytes;
    uint64_t *entries; /* each a child, a score and a set */
} found_sets;

/* Returns the entry's set, zeroed, for the caller to fill; NULL without memory. */
uint64_t *found_add(found_sets *found, run_state *run, int child, int64_t score);

/* Moves all threads' entries into lists, by child. */
bool found_gather(found_sets *found, int threads, run_state *run, pyeda_lists *lists);

pyeda_status lists_tidy(pyeda_lists *lists, int64_t margin, run_state *run);
