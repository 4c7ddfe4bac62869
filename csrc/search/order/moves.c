#include "search/order/moves.h"

#include "search/lists.h"

bool graph_make(run_state *run, const pyeda_lists *lists, order_graph *graph) {
    graph->patterns.groups = 0;
    if (!parent_index_make(run, lists, &graph->index))
        return false;
    for (int variable = 0; variable < lists->variables; variable++)
        graph->waiting[variable] = 0;
    for (int child = 0; child < lists->variables; child++) {
        int64_t end = lists->first[child] + 1;
        while (end < lists->first[child + 1] &&
               lists->scores[end] == lists_best_score(lists, child))
            end++;
        graph->best_end[child] = end;
        FOR_EACH_MEMBER(parent, graph->index.wanted[end - 1])
            graph->waiting[parent] |= only((uint64_t)child);
    }
    return true;
}

void graph_free(run_state *run, order_graph *graph) {
    patterns_free(run, &graph->patterns);
    parent_index_free(run, &graph->index);
}

static inline bool has_best_parents(const order_graph *graph, uint64_t variable,
                                    uint64_t unplaced) {
    const pyeda_lists *lists = graph->index.lists;
    int64_t start = lists->first[variable], end = graph->best_end[variable];
    if (end == start + 1)
        return !(lists->sets[start] & unplaced);
    return best_parents(&graph->index, variable, unplaced, lists->scores[start] - 1) < end;
}

/* Safe because such a variable gains nothing by waiting, and its being placed harms no other (Karan
 * and Zola 2016). That also holds within its group, so a node's hope stays as it is. */
uint64_t graph_place_forced(const order_graph *graph, uint64_t unplaced, uint64_t suspects,
                            int32_t **ordering) {
    for (suspects &= unplaced; suspects;) {
        uint64_t variable = (uint64_t)__builtin_ctzll(suspects);
        suspects &= suspects - 1;
        if (has_best_parents(graph, variable, unplaced)) {
            unplaced ^= only(variable);
            suspects |= graph->waiting[variable] & unplaced;
            if (ordering)
                *(*ordering)++ = (int32_t)variable;
        }
    }
    return unplaced;
}

/* A smallest set of variables that want no unplaced parent from outside it. A best ordering can put
 * these first, since they gain nothing from the others, so the next variable is one of them. */
static uint64_t closed_set(const uint64_t *wants, uint64_t unplaced) {
    for (uint64_t closed = unplaced, starts = unplaced;;) {
        uint64_t start = starts & -starts, reached = start;
        for (uint64_t fresh = start; fresh && reached != closed;) {
            uint64_t wanted = 0;
            FOR_EACH_MEMBER(variable, fresh)
                wanted |= wants[variable];
            fresh = wanted & ~reached;
            reached |= wanted;
        }
        uint64_t leads_back = start;
        for (uint64_t before = 0; leads_back != before && leads_back != reached;) {
            before = leads_back;
            FOR_EACH_MEMBER(variable, reached & ~leads_back)
                leads_back |= (uint64_t)((wants[variable] & leads_back) != 0) << variable;
        }
        if (leads_back == reached)
            return reached;
        closed = starts = reached & ~leads_back;
    }
}

uint64_t graph_moves(const order_graph *graph, order_node node, int64_t floor, order_node *next) {
    const pyeda_lists *lists = graph->index.lists;
    uint32_t subsets[64];
    uint64_t wants[64], moves = 0;
    patterns_bound(&graph->patterns, node.unplaced, subsets);
    FOR_EACH_MEMBER(variable, node.unplaced) {
        /* `others` bounds all other variables wherever this one goes, so an entry that does not
         * lift it above the floor is of no use, now or later. */
        int64_t others = node.hope - patterns_share(&graph->patterns, subsets, variable);
        int64_t start = lists->first[variable], end = lists->first[variable + 1];
        int64_t entry = best_parents(&graph->index, variable, node.unplaced, floor - others);
        next[variable].hope = others + (entry < end ? lists->scores[entry] : NO_SCORE);
        moves |= (uint64_t)(next[variable].hope > floor) << variable;
        wants[variable] = entry > start ? graph->index.wanted[entry - 1] & node.unplaced : 0;
    }
    if (moves & (moves - 1))
        moves &= closed_set(wants, node.unplaced);
    FOR_EACH_MEMBER(variable, moves)
        next[variable].unplaced = graph_place_forced(graph, node.unplaced ^ only(variable),
                                                     graph->waiting[variable], NULL);
    return moves;
}
