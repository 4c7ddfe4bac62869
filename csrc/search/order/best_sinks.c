/* A layer holds the nodes with equally many unplaced variables. It is cut by hash into shards that
 * fit the cache and that threads take one at a time. Nothing depends on who takes which. */
#include "search/order/best_sinks.h"

#include "search/order/order.h"

enum {
    SHARD_NODES = 16384,
    MOST_SHARD_BITS = 12,
    NODES_BETWEEN_POLLS = 1024,
    FEWEST_SHARED = 2048
};

static const int64_t LAYER_SHARE = 4;

typedef struct {
    run_state *run;
    const order_graph *graph;
    int64_t floor; /* the score to beat */
    int64_t shard_width;
    int shard_bits, workers, layer;
    size_t cells;        /* layers times shards */
    node_pile **kept;    /* [layer][shard] */
    node_pile **reached; /* [worker][layer][shard] */
    int64_t *dropped;    /* for each worker, the best hope that it had no room for */
    atomic_int next_shard;
    _Atomic pyeda_status status;
} sweep;

static size_t cell_of(const sweep *self, int layer, uint64_t shard) {
    return ((size_t)layer << self->shard_bits) + shard;
}

static bool reach(sweep *self, int worker, order_node node) {
    uint64_t shard =
        node_hash(node.unplaced) >> (64 - MOST_SHARD_BITS) & first_variables(self->shard_bits);
    size_t cell = cell_of(self, count_members(node.unplaced), shard);
    return pile_add(self->run, &self->reached[(size_t)worker * self->cells + cell], node);
}

static pyeda_status expand_shard(sweep *self, int worker, int shard) {
    size_t cell = cell_of(self, self->layer, (uint64_t)shard);
    if (!piles_merge(self->run, &self->reached[cell], self->workers, self->cells, self->shard_width,
                     &self->kept[cell], &self->dropped[worker]))
        return PYEDA_OVER_MEMORY;
    const node_pile *kept = self->kept[cell];
    for (int32_t place = 0; kept && place < kept->count; place++) {
        if (place % NODES_BETWEEN_POLLS == 64 && run_should_stop(self->run))
            return PYEDA_STOPPED;
        order_node next[64];
        FOR_EACH_MEMBER(sink, graph_moves(self->graph, kept->nodes[place], self->floor, next))
            if (!reach(self, worker, next[sink]))
                return PYEDA_OVER_MEMORY;
    }
    return PYEDA_OK;
}

static void expand_shards(void *context, int worker) {
    sweep *self = context;
    for (int shard; self->status == PYEDA_OK &&
                    (shard = atomic_fetch_add(&self->next_shard, 1)) < 1 << self->shard_bits;) {
        pyeda_status status = expand_shard(self, worker, shard);
        if (status != PYEDA_OK)
            self->status = status;
    }
}

static int64_t layer_size(const sweep *self, node_pile *const *piles, int layer) {
    int64_t size = 0;
    for (uint64_t shard = 0; shard < only((uint64_t)self->shard_bits); shard++)
        size += pile_size(piles[cell_of(self, layer, shard)]);
    return size;
}

static void expand_layer(sweep *self) {
    atomic_store_explicit(&self->next_shard, 0, memory_order_relaxed);
    int64_t waiting = 0;
    for (int worker = 0; self->workers > 1 && worker < self->workers; worker++)
        waiting += layer_size(self, self->reached + (size_t)worker * self->cells, self->layer);
    if (waiting >= FEWEST_SHARED)
        run_parallel(self->run, self->workers, expand_shards, self);
    else
        expand_shards(self, 0);
}

/* Finds in a layer the first node, by its set, from which some sink leads to `target`. */
static bool find_source(const sweep *self, int layer, order_node target, order_node *source,
                        uint64_t *sink) {
    bool found = false;
    for (uint64_t shard = 0; shard < only((uint64_t)self->shard_bits); shard++) {
        const node_pile *kept = self->kept[cell_of(self, layer, shard)];
        for (int32_t place = 0; kept && place < kept->count; place++) {
            order_node node = kept->nodes[place], next[64];
            if ((target.unplaced & ~node.unplaced) || node.hope < target.hope ||
                (found && node.unplaced > source->unplaced))
                continue;
            FOR_EACH_MEMBER(move, graph_moves(self->graph, node, self->floor, next))
                if (next[move].unplaced == target.unplaced && next[move].hope == target.hope)
                    found = true, *source = node, *sink = move;
        }
    }
    return found;
}

/* Step 4. Nodes do not record their sinks: one pass back over the layers finds them again. */
static void best_ordering(const sweep *self, order_node goal, int32_t *ordering) {
    int variables = self->graph->index.lists->variables;
    order_node source;
    uint64_t sink;
    for (int layer = 1; layer <= variables; layer++)
        if (find_source(self, layer, goal, &source, &sink)) {
            int32_t *next = ordering + variables - layer;
            *next++ = (int32_t)sink;
            graph_place_forced(self->graph, source.unplaced ^ only(sink),
                               self->graph->waiting[sink], &next);
            goal = source;
        }
    graph_place_forced(self->graph, first_variables(variables), UINT64_MAX, &ordering);
}

static void conclude(const sweep *self, search_part *part) {
    const node_pile *goal = self->kept[0];
    if (goal) {
        int32_t ordering[64];
        best_ordering(self, goal->nodes[0], ordering);
        order_best_network(part, ordering);
    }
    int64_t bound = part->score;
    for (int worker = 0; worker < self->workers; worker++)
        bound = self->dropped[worker] > bound ? self->dropped[worker] : bound;
    part_tighten(part, bound);
}

static bool sweep_start(sweep *self, int layers, int64_t nodes) {
    while (self->shard_bits < MOST_SHARD_BITS && nodes >> self->shard_bits > SHARD_NODES)
        self->shard_bits++;
    int shards = 1 << self->shard_bits, threads = self->run->control.threads;
    self->workers = threads < shards ? threads : shards;
    self->cells = cell_of(self, layers, 0);
    size_t piles = self->cells * (size_t)(self->workers + 1);
    self->kept = run_zeroed(self->run, piles + (size_t)self->workers, sizeof(int64_t));
    if (!self->kept)
        return false;
    self->reached = self->kept + self->cells;
    self->dropped = (int64_t *)(self->kept + piles);
    for (int worker = 0; worker < self->workers; worker++)
        self->dropped[worker] = NO_SCORE;
    return true;
}

static void sweep_free(sweep *self) {
    for (size_t pile = 0; pile < self->cells * (size_t)(self->workers + 1); pile++)
        if (self->kept[pile])
            pile_free(self->run, &self->kept[pile]);
    run_free(self->run, self->kept);
}

pyeda_status order_best_sinks(search_part *part, const order_graph *graph, int64_t nodes,
                              int64_t narrowest) {
    int variables = part->lists.variables;
    order_node root = {graph_place_forced(graph, first_variables(variables), UINT64_MAX, NULL),
                       graph->patterns.bound};
    part_tighten(part, root.hope);
    if (part_solved(part))
        return PYEDA_OK;
    sweep self = {.run = part->run, .graph = graph, .floor = part->score};
    if (!sweep_start(&self, variables + 1, nodes))
        return PYEDA_OVER_MEMORY;
    if (!reach(&self, 0, root))
        self.status = PYEDA_OVER_MEMORY;
    for (self.layer = variables; self.layer >= 0 && self.status == PYEDA_OK; self.layer--) {
        int64_t width = nodes / LAYER_SHARE > narrowest ? nodes / LAYER_SHARE : narrowest;
        self.shard_width = 1 + ((width - 1) >> self.shard_bits);
        expand_layer(&self);
        nodes -= layer_size(&self, self.kept, self.layer);
    }
    if (self.status == PYEDA_OK)
        conclude(&self, part);
    sweep_free(&self);
    return self.status;
}
