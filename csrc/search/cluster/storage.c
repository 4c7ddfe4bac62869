/* The memory of a relaxation: one block, laid out by its room for columns, rows and coefficients.
 */
#include "search/cluster/lp.h"

#include <string.h>

static void *carve(char *memory, size_t *used, size_t count, size_t size) {
    void *array = memory ? memory + *used : NULL;
    *used += (count * size + 63) / 64 * 64;
    return array;
}

#define CARVE(array, count) array = carve(memory, &used, count, sizeof *array)

/* Returns the bytes needed. */
static size_t lay_out(lp *self, char *memory, bool with_inverse) {
    size_t used = 0, variables = (size_t)self->is.variables, rows = (size_t)self->row_room;
    size_t columns = (size_t)self->block_room * BLOCK;
    CARVE(self->start, variables + 1);
    CARVE(self->owners, (size_t)self->block_room);
    CARVE(self->entries, columns);
    CARVE(self->costs, columns);
    CARVE(self->weights, columns);
    CARVE(self->reduced, columns + rows);
    CARVE(self->row, rows);
    CARVE(self->segments, rows * variables);
    CARVE(self->coefficients, (size_t)self->store_room);
    CARVE(self->places, (size_t)self->store_room);
    CARVE(self->prices, rows);
    CARVE(self->basic, rows);
    CARVE(self->values, rows);
    CARVE(self->norms, rows);
    CARVE(self->inverse, with_inverse ? rows * rows : 0);
    return used;
}

static size_t lay_out_space(lp_space *space, char *memory) {
    size_t used = 0, rows = (size_t)space->row_room, columns = (size_t)space->column_room + rows;
    CARVE(space->rates, columns + rows); /* or a 128-bit price for each row */
    CARVE(space->indices, columns);
    CARVE(space->draft, columns);
    CARVE(space->inverse_row, rows);
    CARVE(space->direction, rows);
    CARVE(space->products, rows);
    CARVE(space->factors, rows);
    CARVE(space->vectors, rows);
    return used;
}

/* Keeps the draft, since room for a row is made once it is drafted. */
static bool reserve_space(lp_space *space, int columns, int rows) {
    if (columns <= space->column_room && rows <= space->row_room)
        return true;
    lp_space grown = *space;
    grown.column_room = columns > space->column_room ? columns : space->column_room;
    grown.row_room = rows > space->row_room ? rows : space->row_room;
    char *memory = run_zeroed(space->part->run, lay_out_space(&grown, NULL), 1);
    if (!memory) {
        space->over_memory = true;
        return false;
    }
    lay_out_space(&grown, memory);
    if (space->rates)
        memcpy(grown.draft, space->draft, (size_t)space->column_room * sizeof *grown.draft);
    lp_space_free(space);
    *space = grown;
    return true;
}

void lp_space_free(lp_space *space) {
    run_free(space->part->run, space->rates);
}

void lp_free(lp *self, run_state *run) {
    run_free(run, self->memory);
    *self = (lp){0};
}

static bool allocate(lp *self, lp_space *space, bool with_inverse) {
    self->bytes = lay_out(self, NULL, with_inverse);
    self->memory = run_alloc(space->part->run, self->bytes, 1);
    lay_out(self, self->memory, with_inverse);
    space->over_memory |= !self->memory;
    return self->memory;
}

#define COPY(array, count) memcpy(self->array, source->array, (size_t)(count) * sizeof *self->array)

/* Also closes the gaps that dropped rows left among the coefficients. */
static void copy_contents(lp *self, const lp *source, bool with_inverse) {
    int columns = lp_columns(source), rows = source->is.rows, padded = blocks_for(rows) * BLOCK;
    self->is = source->is;
    COPY(start, source->is.variables + 1);
    COPY(owners, source->is.blocks);
    COPY(entries, columns);
    COPY(costs, columns);
    COPY(weights, columns);
    COPY(reduced, columns + padded);
    COPY(row, rows);
    COPY(segments, (size_t)rows * (size_t)source->is.variables);
    COPY(prices, padded);
    COPY(basic, rows);
    COPY(values, padded);
    COPY(norms, padded);
    self->is.stored_blocks = 0;
    for (lp_row *row = self->row + self->is.variables; row < self->row + rows; row++) {
        int first = self->is.stored_blocks;
        memcpy(self->coefficients + first, source->coefficients + row->first,
               (size_t)row->blocks * sizeof *self->coefficients);
        memcpy(self->places + first, source->places + row->first,
               (size_t)row->blocks * sizeof *self->places);
        row->first = first;
        self->is.stored_blocks += row->blocks;
    }
    if (!with_inverse)
        self->is.pivots = -1;
    for (int row = 0; row < rows && self->is.pivots >= 0; row++)
        memcpy(lp_inverse(self, row), lp_inverse(source, row), (size_t)padded * sizeof(double));
}

static int blocks_in_use(const lp *self) {
    int blocks = 0;
    for (int row = self->is.variables; row < self->is.rows; row++)
        blocks += self->row[row].blocks;
    return blocks;
}

static int at_least(int room, int needed) {
    return room >= needed ? room : needed + needed / 4;
}

/* Counts no work: when a block must grow depends on what its thread did before. */
bool lp_reserve(lp *self, lp_space *space, int blocks, int rows, int stored_blocks) {
    if (blocks <= self->block_room && rows <= self->row_room && stored_blocks <= self->store_room)
        return true;
    int needed = stored_blocks - self->is.stored_blocks + blocks_in_use(self);
    lp grown = {.is = self->is,
                .block_room = blocks > self->block_room ? blocks : self->block_room};
    /* An odd number of blocks keeps the inverse's vectors off each other's cache sets. */
    grown.row_room = (blocks_for(at_least(self->row_room, rows)) | 1) * BLOCK;
    space->over_memory |= needed > INT32_MAX / 4;
    if (space->over_memory)
        return false;
    grown.store_room = at_least(self->store_room, needed + needed / 2);
    if (!reserve_space(space, grown.block_room * BLOCK, grown.row_room) ||
        !allocate(&grown, space, true))
        return false;
    if (self->is.rows)
        copy_contents(&grown, self, true);
    lp_free(self, space->part->run);
    *self = grown;
    return true;
}

bool lp_copy(lp *self, const lp *source, lp_space *space) {
    self->is = (lp_header){.variables = source->is.variables};
    if (!lp_reserve(self, space, source->is.blocks, source->is.rows, blocks_in_use(source)))
        return false;
    copy_contents(self, source, true);
    space->work += 4 * self->is.blocks + self->is.stored_blocks / 4 +
                   (int64_t)self->is.rows * self->is.rows / 6;
    return true;
}

bool lp_shelve(lp *self, const lp *source, lp_space *space) {
    *self = (lp){.is = source->is,
                 .block_room = source->is.blocks,
                 .row_room = blocks_for(source->is.rows) * BLOCK,
                 .store_room = blocks_in_use(source)};
    if (!allocate(self, space, false))
        return false;
    copy_contents(self, source, false);
    return true;
}
