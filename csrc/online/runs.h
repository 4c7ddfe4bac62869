/* Learning from a run of complete cases. They need no inference, and the tables do not interact. */
#pragma once

#include "pyeda.h"

enum { RUN_LENGTH = 528 }; /* no power of two, so that arrays of it do not share cache sets */

typedef struct {
    const pyeda_network *network;
    const pyeda_table *cases;
    int64_t first;
    int32_t count; /* at most RUN_LENGTH */
} case_run;

/* A variable's states in the run, in order: in place if they lie so, or else in `copy`. */
static inline const uint8_t *run_column(const case_run *run, int32_t variable, uint8_t *copy) {
    const pyeda_table *cases = run->cases;
    const uint8_t *codes =
        cases->codes + run->first * cases->row_stride + variable * cases->variable_stride;
    if (cases->row_stride == 1)
        return codes;
    for (int32_t at = 0; at < run->count; at++)
        copy[at] = codes[at * cases->row_stride];
    return copy;
}

void online_learn_run(const case_run *run, const pyeda_rule *rule);

/* Voting EM with each row of a table in one 256-bit register, for the tables that suit it. */
enum { PADDED_ARITY = 4, PADDED_ROWS = 256 };

static inline bool suits_padding(const case_run *run, int32_t child) {
    const pyeda_network *network = run->network;
    int64_t cells = network->table_start[child + 1] - network->table_start[child];
    int32_t most_rows = run->count / 2 < PADDED_ROWS ? run->count / 2 : PADDED_ROWS;
    return network->arities[child] <= PADDED_ARITY && cells <= most_rows * network->arities[child];
}

void online_vote_run_avx2(const case_run *run, const pyeda_rule *rule);
