/* Feeding cases to a rule. A complete case needs no inference, and in a run of them the tables do
 * not interact, so such runs are learned a few tables at a time. */
#include "online/rules.h"
#include "online/tree.h"

#include <string.h>

enum { BLOCK = 512, TILE = 8, UNROLLED_ARITY = 4, CELLS_BETWEEN_PAUSES = 1 << 23 };

/* From CERTAIN + LAST_STATE - s on, the distribution that is sure of state s. */
enum { LAST_STATE = 254 };
static const double CERTAIN[2 * LAST_STATE + 1] = {[LAST_STATE] = 1};

static void learn_family(case_tree *tree, int32_t child, const pyeda_rule *rule, double *joint) {
    int32_t arity = tree->network->arities[child], state = tree->states[child];
    family_slice slice = tree_family_posterior(tree, child);
    for (int32_t at = 0; at < slice.size; at += state == PYEDA_MISSING ? arity : 1) {
        row_evidence row = {slice.start + slice.cells[at], arity, 0, slice.posterior + at};
        if (state == PYEDA_MISSING) {
            for (int32_t other = 0; other < arity; other++)
                row.weight += row.joint[other];
        } else {
            row.start -= state;
            row.weight = joint[state] = slice.posterior[at];
            row.joint = joint;
        }
        row.weight = row.weight < 1 ? row.weight : 1; /* rounding may pass it */
        if (row.weight > 0)
            apply_rule(rule, rule->kind, row);
    }
    if (state != PYEDA_MISSING)
        joint[state] = 0;
}

typedef struct {
    const pyeda_rule *rule;
    double joint[LAST_STATE + 1]; /* zero between uses */
} lesson;

static pyeda_case_status learn_case(case_tree *tree, int64_t row, void *context) {
    lesson *given = context;
    (void)row;
    pyeda_case_status status = tree_calibrate(tree);
    if (status == PYEDA_CASES_DONE)
        for (int32_t child = 0; child < tree->network->variables; child++)
            if (tree->relevant[child])
                learn_family(tree, child, given->rule, given->joint);
    return status;
}

/* Several tables' share of a block of complete cases. Successive cases often move the same row, and
 * each move waits for the last; taking the tables in turn fills that time. */
typedef struct {
    int32_t tables, cases;
    int32_t arity[TILE];
    int64_t table_start[TILE];
    int32_t row_start[TILE][BLOCK];
    uint8_t state[TILE][BLOCK];
} tile;

static void read_column(const pyeda_table *cases, int64_t first, int32_t count, int32_t variable,
                        uint8_t *column) {
    const uint8_t *codes =
        cases->codes + first * cases->row_stride + variable * cases->variable_stride;
    if (cases->row_stride == 1)
        memcpy(column, codes, (size_t)count);
    else
        for (int32_t at = 0; at < count; at++)
            column[at] = codes[at * cases->row_stride];
}

static void add_table(tile *part, const pyeda_network *network, const pyeda_table *cases,
                      int64_t first, int32_t child) {
    int32_t slot = part->tables++, count = part->cases, stride = network->arities[child];
    int32_t *restrict row_start = part->row_start[slot];
    uint8_t *restrict column = part->state[slot];
    part->arity[slot] = stride;
    part->table_start[slot] = network->table_start[child];
    memset(row_start, 0, (size_t)count * sizeof *row_start);
    for (int32_t arc = network->parent_start[child + 1] - 1; arc >= network->parent_start[child];
         arc--) {
        read_column(cases, first, count, network->parent_index[arc], column);
        for (int32_t at = 0; at < count; at++)
            row_start[at] += column[at] * stride;
        stride *= network->arities[network->parent_index[arc]];
    }
    read_column(cases, first, count, child, column);
}

/* `arity` is 0 where the tables differ in it. */
RULE_INLINE void learn_tile_as(const tile *part, const pyeda_rule *shared, pyeda_rule_kind kind,
                               int32_t arity) {
    const pyeda_rule rule = *shared; /* a copy, which no store to a table can change */
    for (int32_t at = 0; at < part->cases; at++)
        for (int32_t slot = 0; slot < part->tables; slot++)
            apply_rule(&rule, kind,
                       (row_evidence){part->table_start[slot] + part->row_start[slot][at],
                                      arity ? arity : part->arity[slot], 1,
                                      CERTAIN + LAST_STATE - part->state[slot][at]});
}

RULE_INLINE void learn_tile_of(const tile *part, const pyeda_rule *rule, int32_t arity) {
    if (rule->kind == PYEDA_RULE_VOTING)
        learn_tile_as(part, rule, PYEDA_RULE_VOTING, arity);
    else
        learn_tile_as(part, rule, rule->kind, arity);
}

static void learn_tile(tile *part, const pyeda_rule *rule, int32_t arity) {
    if (arity == 2)
        learn_tile_of(part, rule, 2);
    else if (arity == 3)
        learn_tile_of(part, rule, 3);
    else if (arity == 4)
        learn_tile_of(part, rule, 4);
    else
        learn_tile_of(part, rule, 0);
    part->tables = 0;
}

static void learn_complete(const pyeda_network *network, const pyeda_table *cases, int64_t first,
                           int32_t count, const pyeda_rule *rule) {
    tile part;
    part.tables = 0;
    part.cases = count;
    for (int32_t group = 0; group <= UNROLLED_ARITY; group++) {
        for (int32_t child = 0; child < network->variables; child++) {
            int32_t arity = network->arities[child];
            if (group != (arity <= UNROLLED_ARITY ? arity : 0))
                continue;
            add_table(&part, network, cases, first, child);
            if (part.tables == TILE)
                learn_tile(&part, rule, group);
        }
        if (part.tables > 0)
            learn_tile(&part, rule, group);
    }
}

/* The cases of a block before its first incomplete one. */
static int32_t count_complete(const pyeda_table *cases, int64_t first, int32_t count) {
    uint8_t column[BLOCK];
    for (int32_t variable = 0; variable < cases->variables && count > 0; variable++) {
        read_column(cases, first, count, variable, column);
        const uint8_t *gap = memchr(column, PYEDA_MISSING, (size_t)count);
        if (gap)
            count = (int32_t)(gap - column);
    }
    return count;
}

pyeda_case_status pyeda_learn(const pyeda_model *model, const pyeda_table *cases, int64_t *row,
                              const pyeda_rule *rule) {
    for (int64_t first = *row; *row < cases->rows;) {
        if ((*row - first) * cases->variables > CELLS_BETWEEN_PAUSES)
            return PYEDA_CASES_PAUSED;
        int32_t count = cases->rows - *row < BLOCK ? (int32_t)(cases->rows - *row) : BLOCK;
        int32_t complete = count_complete(cases, *row, count);
        if (complete > 0)
            learn_complete(model->network, cases, *row, complete, rule);
        *row += complete;
        if (complete == count)
            continue;
        /* The rarer incomplete cases are, the sooner it pays to look for a run again. */
        int32_t slow = complete >= TILE ? 1 : count - complete < 64 ? count - complete : 64;
        lesson given = {.rule = rule};
        pyeda_case_status status =
            tree_visit_cases(model, cases, row, *row + slow, learn_case, &given);
        if (status != PYEDA_CASES_DONE)
            return status;
    }
    return PYEDA_CASES_DONE;
}
