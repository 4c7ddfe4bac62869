/* Cluster cuts (Jaakkola and others 2010; Cussens 2011). In any order of a cluster, the first k
 * members have fewer than k parents inside it. So at most size - k members have k or more.
 *
 * From each seed, a depth-first search takes in or shuts out one parent after another. Call an
 * entry free if it has fewer than k parents in the cluster: the cut is broken when the members'
 * free shares sum to less than k. */
#include "core/bits.h"
#include "search/cluster/cuts.h"

#include <string.h>

/* Summed over an entry's parents, these count those inside and those that may yet be. */
enum { OUT = 0, OPEN = 1 << 16, IN = OPEN + 1 };
static const double LEAST_VIOLATION = 0.02;

typedef struct {
    const lp_support *support;
    int inside; /* k */
    int32_t *state, *members, *best, *touched;
    double *pull; /* by open variable: the free share that it would help to cover */
    int size, best_size, patience;
    double best_merit;
    int64_t work;
} cluster_hunt;

static int parent_states(const cluster_hunt *self, const used_entry *entry) {
    int sum = 0;
    for (int member = 0; member < entry->size; member++)
        sum += self->state[entry->parents[member]];
    return sum;
}

/* Sums the members' free shares, and those that will stay free however the cluster grows. Returns
 * the open variable with the most pull, or -1. */
static int weigh(cluster_hunt *self, double *free_share, double *lasting_share) {
    const lp_support *support = self->support;
    int touched = 0, best = -1;
    *free_share = *lasting_share = 0;
    for (int member = 0; member < self->size; member++) {
        int variable = self->members[member];
        for (int at = support->first[variable]; at < support->first[variable + 1]; at++) {
            const used_entry *entry = &support->entries[at];
            int states = parent_states(self, entry);
            self->work += 8;
            if (states % OPEN >= self->inside)
                continue;
            *free_share += entry->share;
            if (states / OPEN < self->inside) {
                *lasting_share += entry->share;
                continue;
            }
            for (int slot = 0; slot < entry->size; slot++) {
                int parent = self->touched[touched] = entry->parents[slot];
                touched += self->pull[parent] == 0;
                self->pull[parent] += entry->share;
            }
        }
    }
    double most = 0;
    while (touched--) {
        int parent = self->touched[touched];
        if (self->state[parent] == OPEN && self->pull[parent] > most)
            most = self->pull[best = parent];
        self->pull[parent] = 0;
    }
    return best;
}

static double merit(const cluster_hunt *self, double free_share) {
    double violation = self->inside - free_share;
    return violation > LEAST_VIOLATION && self->size > self->inside ? violation / pow(self->size, 1)
                                                                    : 0;
}

static void grow(cluster_hunt *self) {
    double free_share, lasting_share;
    int next = weigh(self, &free_share, &lasting_share);
    if (merit(self, free_share) > self->best_merit) {
        self->best_merit = merit(self, free_share);
        self->best_size = self->size;
        memcpy(self->best, self->members, (size_t)self->size * sizeof *self->best);
    }
    double hope = self->inside - lasting_share;
    if (next < 0 || hope <= LEAST_VIOLATION || hope <= self->best_merit * pow(self->size + 1, 1)) {
        self->patience--;
        return;
    }
    self->state[self->members[self->size++] = next] = IN;
    grow(self);
    self->size--;
    self->state[next] = OUT;
    if (self->patience > 0)
        grow(self);
    self->state[next] = OPEN;
}

/* Drops the members that the best cluster is better without, such as a seed that only led to it. */
static void shrink(cluster_hunt *self) {
    memcpy(self->members, self->best, (size_t)self->best_size * sizeof *self->best);
    self->size = self->best_size;
    for (int member = 0; member < self->size; member++)
        self->state[self->members[member]] = IN;
    for (int at = 0; at < self->best_size; at++) {
        int variable = self->best[at], slot = 0;
        while (self->members[slot] != variable)
            slot++;
        self->members[slot] = self->members[--self->size];
        self->state[variable] = OPEN;
        double free_share, lasting_share;
        weigh(self, &free_share, &lasting_share);
        if (merit(self, free_share) >= self->best_merit)
            self->best_merit = merit(self, free_share);
        else
            self->state[self->members[self->size++] = variable] = IN;
    }
    for (int member = 0; member < self->size; member++)
        self->state[self->members[member]] = OPEN;
}

/* A member whose lasting free share is 1 adds nothing to any cut, so it is shut out at once. */
static void shut_out_sources(cluster_hunt *self) {
    self->size = 1;
    for (bool changed = true; changed;) {
        changed = false;
        for (int variable = 0; variable < self->support->variables; variable++) {
            double free_share, lasting_share;
            if (self->state[variable] == OUT)
                continue;
            self->members[0] = variable;
            weigh(self, &free_share, &lasting_share);
            if (lasting_share >= 1 - LEAST_VIOLATION)
                self->state[variable] = OUT, changed = true;
        }
    }
}

void cuts_draft_cluster(const lp *relaxation, lp_space *space, const int32_t *members, int size,
                        int inside) {
    const search_part *part = space->part;
    uint64_t cluster[PYEDA_MOST_VARIABLES / 64];
    int words = part->words;
    memset(cluster, 0, (size_t)words * sizeof *cluster);
    for (int member = 0; member < size; member++)
        set_add(cluster, members[member]);
    for (int member = 0; member < size; member++) {
        int first = lp_first(relaxation, members[member]);
        int end = lp_first(relaxation, members[member] + 1);
        for (int column = first; column < end; column++) {
            int entry = relaxation->entries[column], count = 0;
            const uint64_t *parents = part_set(part, entry < 0 ? 0 : entry);
            for (int word = 0; word < words; word++) {
                uint64_t rest = parents[word] & cluster[word];
                for (int found = 0; found < inside; found++, rest &= rest - 1)
                    count += rest != 0;
            }
            space->draft[column] = count >= inside;
        }
        space->work += 2 * (end - first) * words;
    }
}

/* Adds the cut of the members unless `seen`, which has a slot for each seed, holds it already. */
static bool add_cut(cluster_hunt *self, lp *relaxation, lp_space *space, uint64_t *seen,
                    int count) {
    uint64_t cluster[PYEDA_MOST_VARIABLES / 64], hash = 0;
    memset(cluster, 0, (size_t)space->part->words * sizeof *cluster);
    for (int member = 0; member < self->size; member++)
        set_add(cluster, self->members[member]);
    for (int word = 0; word < space->part->words; word++)
        hash = (hash ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15) + cluster[word];
    for (int earlier = 0; earlier < count; earlier++)
        if (seen[earlier] == hash)
            return false;
    seen[count] = hash;
    set_members(cluster, space->part->words, self->members);
    cuts_draft_cluster(relaxation, space, self->members, self->size, self->inside);
    return lp_add_row(relaxation, space, self->members, self->size, self->size - self->inside,
                      false);
}

int cuts_add_clusters(lp *relaxation, lp_space *space, const lp_support *support, int inside,
                      int patience, lp_buffer *scratch) {
    size_t variables = (size_t)support->variables, slots = variables + 1;
    uint64_t *seen = lp_buffer_reserve(scratch, space, slots * 4 * sizeof *seen);
    if (!seen)
        return 0;
    cluster_hunt self = {.support = support, .inside = inside, .pull = (double *)(seen + slots)};
    self.state = (int32_t *)(self.pull + slots);
    self.members = self.state + slots;
    self.best = self.members + slots;
    self.touched = self.best + slots;
    for (size_t variable = 0; variable < variables; variable++)
        self.state[variable] = OPEN, self.pull[variable] = 0;
    if (inside == 1)
        shut_out_sources(&self);
    int count = 0;
    for (int seed = 0; seed < support->variables; seed++) {
        if (self.state[seed] == OUT)
            continue;
        if (variables > 128 && run_should_stop(space->part->run))
            break;
        self.state[self.members[0] = seed] = IN;
        self.size = 1, self.best_merit = 0, self.patience = patience;
        grow(&self);
        /* A seed that is in no broken cut is of no use to the later ones. */
        self.state[seed] = self.best_merit > 0 || (self.patience <= 0 && 1) ? OPEN : OUT;
        if (self.best_merit > 0) {
            shrink(&self);
            count += add_cut(&self, relaxation, space, seen, count);
        }
    }
    space->work += self.work;
    return count;
}
