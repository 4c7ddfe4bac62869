/* Algorithm B: add the best arc while one improves the score. */
#include "local/graph.h"

typedef struct {
    int64_t gain; /* 0 when no parent improves the child */
    int parent;
} offer;

static offer best_offer(const local_graph *graph, int child) {
    const int64_t *gains = local_gains(graph, child);
    offer best = {0, 0};
    for (int parent = 0; parent < graph->variables; parent++)
        if (gains[parent] > best.gain && !local_leads(graph, child, parent))
            best = (offer){gains[parent], parent};
    return best;
}

static bool beats(offer one, offer other) {
    return one.gain > other.gain || (one.gain == other.gain && one.parent < other.parent);
}

/* Paths only ever appear, so a child's offer stays its best until it would close a cycle, and what
 * replaces it is no better. It is therefore enough to check the offers that are about to win. */
static int best_child(const local_graph *graph, offer *offers) {
    int chosen = -1;
    offer best = {0, 0};
    for (int child = 0; child < graph->variables; child++) {
        if (!beats(offers[child], best))
            continue;
        if (local_leads(graph, child, offers[child].parent))
            offers[child] = best_offer(graph, child);
        if (beats(offers[child], best))
            best = offers[chosen = child];
    }
    return chosen;
}

void local_algorithm_b(local_graph *graph) {
    offer *offers = local_alloc(graph, graph->variables, sizeof(offer));
    for (int child = 0; child < graph->variables && local_running(graph); child++) {
        local_score_additions(graph, child);
        offers[child] = best_offer(graph, child);
    }
    for (int child; local_running(graph) && (child = best_child(graph, offers)) >= 0;) {
        local_add_arc(graph, offers[child].parent, child);
        local_score_additions(graph, child);
        offers[child] = best_offer(graph, child);
    }
    run_free(graph->run, offers);
}

pyeda_status pyeda_algorithm_b(const pyeda_local_problem *problem, const pyeda_control *control,
                               uint64_t *parents, int64_t *score) {
    run_state run;
    local_graph graph;
    run_start(&run, control);
    local_open(&graph, &run, problem, parents);
    local_algorithm_b(&graph);
    return local_close(&graph, score);
}
