#include "search/order/nodes.h"

#include <string.h>

enum { FIRST_ROOM = 32, MOST_ROOM = 1024, SMALL_MERGE = 256 };

static node_pile *pile_new(run_state *run, int64_t room) {
    node_pile *pile = run_alloc(run, 1, sizeof *pile + (size_t)room * sizeof(order_node));
    if (pile)
        *pile = (node_pile){.room = (int32_t)room};
    return pile;
}

bool pile_grow(run_state *run, node_pile **pile) {
    int32_t room = !*pile ? FIRST_ROOM : (*pile)->room < MOST_ROOM ? 2 * (*pile)->room : MOST_ROOM;
    node_pile *top = pile_new(run, room);
    if (!top)
        return false;
    top->below = *pile;
    *pile = top;
    return true;
}

void pile_free(run_state *run, node_pile **pile) {
    while (*pile) {
        node_pile *top = *pile;
        *pile = top->below;
        run_free(run, top);
    }
}

int64_t pile_size(const node_pile *pile) {
    int64_t size = 0;
    for (; pile; pile = pile->below)
        size += pile->count;
    return size;
}

static bool comes_before(order_node one, order_node other) {
    return (one.hope > other.hope) | ((one.hope == other.hope) & (one.unplaced < other.unplaced));
}

/* Quickselect: puts at `place` the node that belongs there, and the more hopeful ones before it. */
static void select_nodes(order_node *nodes, int64_t count, int64_t place) {
    for (int64_t low = 0, high = count - 1; low < high;) {
        int64_t middle =
            low + (int64_t)(node_hash((uint64_t)(low + high)) >> 33) % (high - low + 1);
        order_node pivot = nodes[middle];
        nodes[middle] = nodes[high];
        int64_t split = low;
        for (int64_t next = low; next < high; next++) {
            order_node node = nodes[next];
            nodes[next] = nodes[split];
            nodes[split] = node;
            split += comes_before(node, pivot);
        }
        nodes[high] = nodes[split];
        nodes[split] = pivot;
        low = split <= place ? split + 1 : low;
        high = split >= place ? split - 1 : high;
    }
}

typedef struct {
    order_node *nodes;
    uint32_t *slots; /* one more than a node's place; 0 is empty */
    uint32_t mask, count;
} node_set;

static void insert(node_set *set, order_node node) {
    uint32_t slot = (uint32_t)(node_hash(node.unplaced) >> 20) & set->mask;
    for (; set->slots[slot]; slot = (slot + 1) & set->mask) {
        order_node *held = &set->nodes[set->slots[slot] - 1];
        if (held->unplaced == node.unplaced) {
            held->hope = node.hope > held->hope ? node.hope : held->hope;
            return;
        }
    }
    set->nodes[set->count++] = node;
    set->slots[slot] = set->count;
}

bool piles_merge(run_state *run, node_pile **piles, int count, size_t stride, int64_t width,
                 node_pile **merged, int64_t *dropped) {
    int64_t total = 0;
    for (int pile = 0; pile < count; pile++)
        total += pile_size(piles[(size_t)pile * stride]);
    if (total == 0)
        return true;
    size_t slots = (size_t)4 << (63 - __builtin_clzll((uint64_t)total));
    order_node small[2 * SMALL_MERGE];
    order_node *block =
        total <= SMALL_MERGE ? small : run_alloc(run, (size_t)total + slots / 4, sizeof *block);
    if (!block)
        return false;
    node_set set = {block, memset(block + total, 0, slots * sizeof(uint32_t)), (uint32_t)slots - 1,
                    0};
    for (int pile = 0; pile < count; pile++) {
        for (const node_pile *top = piles[(size_t)pile * stride]; top; top = top->below)
            for (int32_t place = 0; place < top->count; place++)
                insert(&set, top->nodes[place]);
        pile_free(run, &piles[(size_t)pile * stride]);
    }
    if (set.count > width) {
        select_nodes(set.nodes, set.count, width);
        *dropped = set.nodes[width].hope > *dropped ? set.nodes[width].hope : *dropped;
        set.count = (uint32_t)width;
    }
    if ((*merged = pile_new(run, set.count))) {
        (*merged)->count = (int32_t)set.count;
        memcpy((*merged)->nodes, set.nodes, set.count * sizeof(order_node));
    }
    if (block != small)
        run_free(run, block);
    return *merged;
}
