/* Collections of nodes of the order graph. */
#pragma once

#include "core/run.h"

typedef struct {
    uint64_t unplaced;
    int64_t hope; /* the score of the placed variables plus the bound for the others */
} order_node;

/* Nodes as they are reached: in no order, and with repeats. */
typedef struct node_pile {
    struct node_pile *below;
    int32_t count, room;
    order_node nodes[];
} node_pile;

static inline uint64_t node_hash(uint64_t unplaced) {
    uint64_t hash = unplaced * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

bool pile_grow(run_state *run, node_pile **pile);
void pile_free(run_state *run, node_pile **pile);
int64_t pile_size(const node_pile *pile);

static inline bool pile_add(run_state *run, node_pile **pile, order_node node) {
    if ((!*pile || (*pile)->count == (*pile)->room) && !pile_grow(run, pile))
        return false;
    (*pile)->nodes[(*pile)->count++] = node;
    return true;
}

/* Empties `count` piles, `stride` apart, into one block that holds each subset once, at its best
 * hope. If there are more than `width`, it keeps the most hopeful and raises `dropped` to the best
 * hope among the others. What it keeps does not depend on the order in which nodes came. */
bool piles_merge(run_state *run, node_pile **piles, int count, size_t stride, int64_t width,
                 node_pile **merged, int64_t *dropped);
