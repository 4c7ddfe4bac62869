/* What a walk remembers of the sets that it has examined, for the sake of their supersets.
 *
 * Notes form the same tree as the sets, and all threads share them. A missing note costs pruning,
 * never correctness, so they simply stop being written when their memory is used up. */
#pragma once

#include "scoring/kernels/kernel.h"

typedef struct note {
    /* As in lane_values. Most sets have only leaves below them, and their notes have neither
     * entropies nor `below`. */
    float *best, *entropy;
    float cap;
    reach limits;
    _Atomic(struct note *) below[]; /* for each lower lane: NULL, NOTE_CLOSED or its note */
} note;

/* No larger set that holds this one is of use. */
#define NOTE_CLOSED ((note *)1)

typedef struct {
    run_state *run;
    size_t budget;
    atomic_size_t used;
} memo_budget;

/* One thread's share of the notes' memory. */
typedef struct {
    void *chunks; /* each begins with a pointer to the one before */
    char *next;
    size_t left, chunk_bytes;
} memo_pages;

/* With `lanes_below` negative, the short kind of note.
 * A copy of the values, or NULL once more than `share` of the budget is in use. */
note *memo_write(memo_pages *pages, memo_budget *budget, double share, const lane_values *values,
                 reach limits, int lanes, int lanes_below);
void memo_free(memo_pages *pages, run_state *run);
