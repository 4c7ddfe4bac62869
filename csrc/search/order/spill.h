/* A file of equal slabs of values, each of which counts only if its checksum is right.
 *
 * That one rule gives the rest. A slab is there whole or not at all, whenever the writer is killed;
 * a damaged slab reads as missing; and runs that share the file write the same bytes to the same
 * places, so they cannot harm each other. docs/search.md describes the format. */
#pragma once

#include "core/run.h"

#include <limits.h>

typedef struct {
    int descriptor;
    bool resumed; /* it may hold slabs already */
    uint64_t key;
    int slab_bits;
    char path[PATH_MAX]; /* empty for a temporary file */
} spill_file;

/* Opens the file of these lists in `folder`, or a nameless temporary one if that is NULL. Refuses
 * with PYEDA_DISK_FULL if the values of all subsets need more than that share of the free space. */
pyeda_status spill_open(spill_file *file, const char *folder, const pyeda_lists *lists,
                        int slab_bits, double most_of_free_space);
void spill_close(spill_file *file, bool remove);

/* Safe on any thread. */
bool spill_read(const spill_file *file, uint64_t slab, int64_t *values);
pyeda_status spill_write(const spill_file *file, uint64_t slab, const int64_t *values);
