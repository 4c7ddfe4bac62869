#include "scoring/tasks.h"

#include <math.h>

static const double PIECES = 4096;

double tasks_tree_size(int variables, int depth) {
    double size = 1, layer = 1;
    for (int members = 1; members <= depth && members <= variables; members++) {
        layer = layer * (variables - members + 1) / members;
        size += layer;
    }
    return size;
}

void tasks_start(task_queue *queue, int variables, int depth, double least_sets, int shard,
                 int shards) {
    double total = tasks_tree_size(variables, depth);
    *queue = (task_queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .variables = variables,
                          .depth = depth,
                          .shard = shard,
                          .shards = shards,
                          .total = total,
                          .largest = fmax(total / PIECES, least_sets),
                          .next = {.length = 1}};
}

static void step_past_subtree(task *path, int variables) {
    while (path->length && ++path->lanes[path->length - 1] >=
                               (path->length > 1 ? path->lanes[path->length - 2] : variables))
        path->length--;
}

bool tasks_take(task_queue *queue, task *taken, double *done) {
    pthread_mutex_lock(&queue->lock);
    task *next = &queue->next;
    bool found = false;
    while (next->length && !found) {
        double size = tasks_tree_size(next->lanes[next->length - 1], queue->depth - next->length);
        if (size > queue->largest) {
            next->lanes[next->length++] = 0;
            continue;
        }
        found = queue->number++ % queue->shards == queue->shard;
        if (found)
            *taken = *next;
        *done = queue->issued / queue->total;
        queue->issued += size;
        step_past_subtree(next, queue->variables);
    }
    pthread_mutex_unlock(&queue->lock);
    return found;
}
