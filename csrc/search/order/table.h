/* The value (see page.h) of every subset of some variables, in memory or on disk. */
#pragma once

#include "search/lists.h"
#include "search/order/best_parents.h"
#include "search/order/spill.h"

enum { MOST_TABLE_VARIABLES = 40 };

typedef struct {
    run_state *run;
    int32_t members[MOST_TABLE_VARIABLES]; /* the variable that each bit of a subset stands for */
    projection projected;
    parent_index index;
    /* The window holds the subsets that differ only in the first `window_bits` variables. Without a
     * file that is all of them. It is computed, written and read in slabs. */
    int window_bits, slab_bits;
    int64_t *window;
    spill_file *file;
} subset_table;

/* For the variables in `group`, of lists with at most 64. Free the table even after a failure. */
bool table_prepare(subset_table *table, run_state *run, const pyeda_lists *lists, uint64_t group);
void table_free(subset_table *table);

/* Allocates the largest window that the memory allows, of `fewest_bits` at least. */
bool table_open_window(subset_table *table, int fewest_bits);

/* Computes the window that starts at subset `start`; the file must hold all before it. Gives
 * PYEDA_DISK_ERROR if one of those turns out damaged. */
pyeda_status table_fill_window(subset_table *table, uint64_t start);

int64_t table_work(int variables, int64_t entries);
