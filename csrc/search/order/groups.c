/* The groups of a pattern database. Any choice gives a true bound; a good one gives a tight one.
 * What the bound misses most is two variables in different groups that each want the other. */
#include "search/order/patterns.h"

#include <math.h>

enum { WEIGHED_ENTRIES = 64 };

typedef float affinities[64][64];

/* Shares each entry's gain among its parents. Entries far down the list count for little. */
static void measure_needs(const pyeda_lists *lists, int child, float *needs) {
    int64_t start = lists->first[child], last = lists->first[child + 1] - 1;
    for (int parent = 0; parent < lists->variables; parent++)
        needs[parent] = 0;
    for (int rank = 0; rank < last - start && rank < WEIGHED_ENTRIES; rank++) {
        uint64_t parents = lists->sets[start + rank];
        float gain = (float)(lists->scores[start + rank] - lists->scores[last]) * 0x1p-30f;
        float share = gain / (float)((rank + 2) * (rank + 3) * count_members(parents));
        FOR_EACH_MEMBER(parent, parents)
            needs[parent] += share;
    }
}

static void measure_affinities(const pyeda_lists *lists, affinities between) {
    for (int child = 0; child < lists->variables; child++) {
        measure_needs(lists, child, between[child]);
        for (int other = 0; other < child; other++) {
            float there = between[child][other], back = between[other][child];
            float tie = sqrtf(there * back) + 0.1f * (there + back);
            between[child][other] = between[other][child] = tie * tie;
        }
    }
}

/* The two groups with the most affinity for their size among those that fit together. */
static bool closest_pair(affinities between, const float *sizes, int count, float size, int *kept,
                         int *gone) {
    float most = -1;
    for (int one = 1; one < count; one++)
        for (int other = 0; other < one; other++) {
            float joint = sizes[one] + sizes[other];
            if (between[one][other] > most * joint && joint <= size)
                most = between[one][other] / joint, *kept = other, *gone = one;
        }
    return most >= 0;
}

int patterns_choose_groups(const pyeda_lists *lists, int size, uint64_t *groups) {
    affinities between;
    measure_affinities(lists, between);
    int count = lists->variables, kept = 0, gone = 0;
    float sizes[64];
    for (int variable = 0; variable < count; variable++) {
        groups[variable] = only((uint64_t)variable);
        sizes[variable] = 1;
    }
    while (closest_pair(between, sizes, count, (float)size, &kept, &gone)) {
        groups[kept] |= groups[gone];
        sizes[kept] += sizes[gone];
        for (int other = 0; other < count; other++)
            between[other][kept] = between[kept][other] += between[gone][other];
        count--;
        groups[gone] = groups[count];
        sizes[gone] = sizes[count];
        for (int other = 0; other < count; other++)
            between[other][gone] = between[gone][other] = between[count][other];
    }
    return count;
}
