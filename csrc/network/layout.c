/* Where a network's tables lie, and in which order its variables can be visited. */
#include "pyeda.h"

#include <string.h>

int32_t pyeda_place_tables(int32_t variables, const int32_t *arities, const int32_t *parent_start,
                           const int32_t *parent_index, int64_t *table_start) {
    table_start[0] = 0;
    for (int child = 0; child < variables; child++) {
        int64_t cells = arities[child];
        for (int at = parent_start[child]; at < parent_start[child + 1]; at++)
            if ((cells *= arities[parent_index[at]]) > PYEDA_MAX_CELLS)
                return child;
        if ((table_start[child + 1] = table_start[child] + cells) > PYEDA_MAX_CELLS)
            return child;
    }
    return -1;
}

/* Depth first through the parents, with an explicit stack: a chain may be long. */
bool pyeda_order_variables(int32_t variables, const int32_t *parent_start,
                           const int32_t *parent_index, int32_t *order) {
    enum { UNSEEN = -1, PLACED = -2 };
    int32_t *stack = order + variables, *next_parent = stack + variables;
    memset(next_parent, UNSEEN, (size_t)variables * sizeof *next_parent);
    for (int root = 0, placed = 0; root < variables; root++) {
        if (next_parent[root] == PLACED)
            continue;
        stack[0] = root;
        next_parent[root] = parent_start[root];
        for (int depth = 1; depth > 0;) {
            int child = stack[depth - 1];
            if (next_parent[child] == parent_start[child + 1]) {
                next_parent[child] = PLACED;
                order[placed++] = child;
                depth--;
                continue;
            }
            int parent = parent_index[next_parent[child]++];
            if (next_parent[parent] == UNSEEN) {
                next_parent[parent] = parent_start[parent];
                stack[depth++] = parent;
            } else if (next_parent[parent] != PLACED)
                return false;
        }
    }
    return true;
}
