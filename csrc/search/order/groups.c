/* The groups of a pattern database. Any choice gives a true bound; a good one gives a tight one. */
#include "search/order/patterns.h"

typedef struct {
    int variables;
    float between[64][64];
} affinities;

/* Each step down the list is a loss that the child suffers only if the entries above are all
 * blocked, so it is shared among their parents. */
static void measure_needs(const pyeda_lists *lists, int child, float *needs) {
    int64_t start = lists->first[child], last = lists->first[child + 1] - 1;
    for (int parent = 0; parent < lists->variables; parent++)
        needs[parent] = 0;
    uint64_t seen = 0;
    float passed = 0;
    int count = 0;
    for (int64_t entry = start; entry < last; entry++) {
        FOR_EACH_MEMBER(parent, lists->sets[entry] & ~seen) {
            needs[parent] = passed;
            count++;
        }
        seen |= lists->sets[entry];
        passed += (float)(lists->scores[entry] - lists->scores[entry + 1]) / (float)(count * count);
    }
    FOR_EACH_MEMBER(parent, seen)
        needs[parent] = passed - needs[parent];
}

static void measure_affinities(const pyeda_lists *lists, affinities *self) {
    self->variables = lists->variables;
    for (int child = 0; child < lists->variables; child++) {
        measure_needs(lists, child, self->between[child]);
        for (int other = 0; other < child; other++) {
            float a = self->between[child][other], b = self->between[other][child];
            self->between[child][other] = self->between[other][child] = a + b;
        }
    }
}

static uint64_t strongest(const float *pull, uint64_t among) {
    uint64_t best = (uint64_t)__builtin_ctzll(among);
    FOR_EACH_MEMBER(variable, among)
        best = pull[variable] > pull[best] ? variable : best;
    return best;
}

static void add_row(const affinities *self, uint64_t variable, float sign, float *pull) {
    for (int other = 0; other < self->variables; other++)
        pull[other] += sign * self->between[variable][other];
}

/* Drops from the candidates, one at a time, the variable that is tied least to those left. */
static uint64_t densest_group(const affinities *self, uint64_t candidates, int size) {
    float slack[64] = {0};
    FOR_EACH_MEMBER(variable, candidates)
        add_row(self, variable, -1, slack);
    uint64_t group = candidates;
    for (int count = __builtin_popcountll(group); count > size; count--) {
        uint64_t loosest = strongest(slack, group);
        group ^= only(loosest);
        add_row(self, loosest, 1, slack);
    }
    return group;
}

/* Swaps members of two groups while that lowers the affinity between them. */
static void swap_members(const affinities *self, uint64_t *one, uint64_t *other) {
    float toward_other[64] = {0};
    FOR_EACH_MEMBER(variable, *one | *other)
        add_row(self, variable, *one & only(variable) ? -1 : 1, toward_other);
    for (int swaps = 0; swaps < self->variables; swaps++) {
        float best = 0;
        uint64_t leaving = 0, joining = 0;
        FOR_EACH_MEMBER(mine, *one)
            FOR_EACH_MEMBER(theirs, *other) {
                float gain =
                    toward_other[mine] - toward_other[theirs] - 2 * self->between[mine][theirs];
                if (gain > best)
                    best = gain, leaving = mine, joining = theirs;
            }
        if (best == 0)
            return;
        *one ^= only(leaving) | only(joining);
        *other ^= only(leaving) | only(joining);
        add_row(self, leaving, 2, toward_other);
        add_row(self, joining, -2, toward_other);
    }
}

int patterns_choose_groups(const pyeda_lists *lists, int size, uint64_t *groups) {
    affinities self;
    measure_affinities(lists, &self);
    int count = 0;
    for (uint64_t left = first_variables(lists->variables); left; left ^= groups[count++])
        groups[count] = densest_group(&self, left, size);
    for (int one = 0; one < count; one++)
        for (int other = one + 1; other < count; other++)
            swap_members(&self, &groups[one], &groups[other]);
    return count;
}
