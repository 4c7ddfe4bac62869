#include "search/order/patterns.h"

#include "search/order/table.h"

static pyeda_status add_group(run_state *run, const pyeda_lists *lists, uint64_t group, int shift,
                              pattern_database *patterns) {
    int size = count_members(group);
    subset_table table;
    bool ready = table_prepare(&table, run, lists, group) && table_open_window(&table, size);
    pyeda_status status = ready ? table_fill_window(&table, 0) : PYEDA_OVER_MEMORY;
    pattern made = {table.window, shift, first_variables(size)};
    patterns->of_group[patterns->groups++] = made;
    for (int member = 0; member < size; member++) {
        patterns->of_variable[table.members[member]] = made;
        patterns->packed_bit[table.members[member]] = only((uint64_t)(shift + member));
    }
    table.window = NULL;
    table_free(&table);
    return status;
}

pyeda_status patterns_make(run_state *run, const pyeda_lists *lists, int size,
                           pattern_database *patterns) {
    uint64_t groups[64];
    int count = patterns_choose_groups(lists, size, groups);
    patterns->groups = 0;
    patterns->bound = 0;
    for (int variable = lists->variables; variable % CHUNK_BITS; variable++)
        patterns->packed_bit[variable] = 0;
    for (int group = 0, shift = 0; group < count; shift += count_members(groups[group++])) {
        pyeda_status status = add_group(run, lists, groups[group], shift, patterns);
        if (status != PYEDA_OK)
            return status;
        patterns->bound += pattern_value(&patterns->of_group[group], UINT64_MAX);
    }
    tabulate_chunks(patterns->packed_bit, 0, chunks_of(lists->variables), patterns->packed);
    return PYEDA_OK;
}

void patterns_free(run_state *run, pattern_database *patterns) {
    while (patterns->groups > 0)
        run_free(run, patterns->of_group[--patterns->groups].values);
}
