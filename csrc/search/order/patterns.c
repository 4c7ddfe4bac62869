#include "search/order/patterns.h"

#include "search/order/table.h"

static pyeda_status add_group(run_state *run, const pyeda_lists *lists, uint64_t group,
                              pattern_database *patterns) {
    int size = __builtin_popcountll(group);
    subset_table table;
    bool ready = table_prepare(&table, run, lists, group) && table_open_window(&table, size);
    pyeda_status status = ready ? table_fill_window(&table, 0) : PYEDA_OVER_MEMORY;
    for (int member = 0; member < size; member++) {
        patterns->group[table.members[member]] = (uint8_t)patterns->groups;
        patterns->bit[table.members[member]] = UINT32_C(1) << member;
    }
    patterns->values[patterns->groups++] = table.window;
    table.window = NULL;
    table_free(&table);
    return status;
}

pyeda_status patterns_make(run_state *run, const pyeda_lists *lists, int size,
                           pattern_database *patterns) {
    uint64_t groups[64];
    int count = patterns_choose_groups(lists, size, groups);
    pyeda_status status = PYEDA_OK;
    patterns->groups = 0;
    for (int group = 0; group < count && status == PYEDA_OK; group++)
        status = add_group(run, lists, groups[group], patterns);
    return status;
}

void patterns_free(run_state *run, pattern_database *patterns) {
    while (patterns->groups > 0)
        run_free(run, patterns->values[--patterns->groups]);
}
