/* The columns of a relaxation. Each variable's fill whole blocks, padded with dead ones. */
#include "search/cluster/lp.h"

#include <string.h>

/* Pads the variable's columns from `column` on, and returns where the next one's start. */
static int close_variable(lp *self, int variable, int column) {
    for (; column % BLOCK; column++) {
        self->entries[column] = NO_ENTRY;
        self->costs[column] = 0;
        self->weights[column] = 0;
        self->reduced[column] = INFINITY;
    }
    self->is.blocks = self->start[variable + 1] = column / BLOCK;
    for (int block = self->start[variable]; block < self->is.blocks; block++)
        self->owners[block] = variable;
    return column;
}

static int useful_entries(const pyeda_lists *lists, int variable, int64_t best_loss) {
    const int64_t *scores = lists->scores + lists->first[variable];
    int count = 1;
    while (count < lists->first[variable + 1] - lists->first[variable] &&
           scores[0] - scores[count] < best_loss)
        count++;
    return count;
}

bool lp_start(lp *self, lp_space *space, int64_t best_loss) {
    const pyeda_lists *lists = &space->part->lists;
    int variables = lists->variables, blocks = 0;
    space->over_memory |= lists->first[variables] > INT32_MAX / 4;
    if (space->over_memory)
        return false;
    for (int variable = 0; variable < variables; variable++)
        blocks += blocks_for(useful_entries(lists, variable, best_loss));
    self->is = (lp_header){.variables = variables};
    if (!lp_reserve(self, space, blocks, variables, 0))
        return false;
    self->start[0] = 0;
    for (int variable = 0, column = 0; variable < variables; variable++) {
        int first = (int)lists->first[variable], count = useful_entries(lists, variable, best_loss);
        for (int entry = first; entry < first + count; entry++, column++) {
            self->entries[column] = entry;
            self->costs[column] = lists->scores[first] - lists->scores[entry];
            self->reduced[column] = 0;
        }
        self->is.live += count;
        column = close_variable(self, variable, column);
        self->row[variable] = (lp_row){.limit = 1, .equality = true};
    }
    self->is.rows = variables;
    lp_set_weights(self, best_loss);
    lp_reset_basis(self, space);
    return true;
}

/* Keeps the live and the basic columns, and notes in `origins` where each came from. */
static void compact_columns(lp *self, const lp *source, int32_t *origins) {
    int32_t *positions = origins;
    memset(positions, -1, (size_t)lp_columns(source) * sizeof *positions);
    for (int position = 0; position < source->is.rows; position++)
        if (source->basic[position] >= 0)
            positions[source->basic[position]] = position;
    for (int variable = 0, column = 0; variable < source->is.variables; variable++) {
        for (int old = lp_first(source, variable); old < lp_first(source, variable + 1); old++) {
            if (positions[old] >= 0)
                self->basic[positions[old]] = column;
            else if (!lp_is_live(source, old))
                continue;
            self->entries[column] = source->entries[old];
            self->costs[column] = source->costs[old];
            self->weights[column] = source->weights[old];
            self->reduced[column] = source->reduced[old];
            origins[column++] = old - lp_first(source, variable);
        }
        for (int padding = column; padding % BLOCK; padding++)
            origins[padding] = origins[column - 1];
        column = close_variable(self, variable, column);
    }
}

static void compact_row(lp *self, const lp *source, int row, const int32_t *origins) {
    int first = self->row[row].first = self->is.stored_blocks, next = first;
    for (int variable = 0; variable < self->is.variables; variable++) {
        const int8_t *old = lp_segment(source, row, variable);
        if (!old)
            continue;
        int start = next, any = 0;
        for (int block = self->start[variable]; block < self->start[variable + 1]; block++) {
            for (int lane = 0; lane < BLOCK; lane++)
                any |= self->coefficients[next].of[lane] = old[origins[block * BLOCK + lane]];
            self->places[next++] = block;
        }
        lp_segments(self, row)[variable] = any ? start - first : ABSENT;
        next = any ? next : start;
    }
    self->row[row].blocks = next - first;
    self->is.stored_blocks = next;
}

bool lp_compact(lp *self, const lp *source, lp_space *space) {
    if (!lp_copy(self, source, space))
        return false;
    compact_columns(self, source, space->indices);
    memcpy(self->reduced + lp_columns(self), source->reduced + lp_columns(source),
           (size_t)blocks_for(self->is.rows) * BLOCK * sizeof *self->reduced);
    self->is.stored_blocks = 0;
    for (int row = self->is.variables; row < self->is.rows; row++)
        compact_row(self, source, row, space->indices);
    space->work += 2 * lp_columns(source) + 4 * (int64_t)self->is.stored_blocks +
                   (int64_t)self->is.rows * self->is.variables;
    return true;
}
