/* Reliability branching (Achterberg, Koch and Martin 2005): judge a feature by its history, and try
 * both of its sides for a few pivots while that history is short. */
#include "search/cluster/branching.h"
#include "core/bits.h"

#include <string.h>

static const double WHOLE = 1e-3;
enum { MOST_PARENTS_PAIRED = 8 };

typedef struct {
    uint64_t key;
    double share, merit;
} candidate;

static uint64_t key_of(feature self) {
    return (uint64_t)self.members[0] | (uint64_t)self.members[1] << 16 |
           (uint64_t)self.members[2] << 32 | (uint64_t)self.size << 48 |
           (uint64_t)self.is_arc << 52;
}

static feature feature_of(uint64_t key) {
    return (feature){
        {key & 0xffff, key >> 16 & 0xffff, key >> 32 & 0xffff}, key >> 48 & 3, key >> 52};
}

static uint32_t hash_of(uint64_t key) {
    key *= UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((key ^ key >> 32) * UINT64_C(0xbf58476d1ce4e5b9) >> 32);
}

void feature_impose(const feature *self, bool present, lp *relaxation, lp_space *space) {
    cuts_draft_cluster(relaxation, space, self->members, self->size, self->size - 1);
    if (present && !self->is_arc) {
        /* In a DAG, no two of the members can each have all the others as parents. */
        lp_add_row(relaxation, space, self->members, self->size, 1, true);
        return;
    }
    for (int member = 0; member < (self->is_arc && !present ? 1 : self->size); member++) {
        int variable = self->members[member];
        bool barred = !(present && member == 0);
        for (int column = lp_first(relaxation, variable);
             column < lp_first(relaxation, variable + 1); column++)
            if (space->draft[column] == barred)
                lp_rule_out(relaxation, column);
    }
}

static void record(history_slot *slot, const branch_lesson *lesson) {
    float count = slot->count[lesson->side] += slot->count[lesson->side] < 30;
    slot->rise[lesson->side] += (lesson->rise - slot->rise[lesson->side]) / count;
}

static void teach(branch_history *history, const branch_lesson *lesson) {
    record(&history->slots[lesson->slot], lesson);
    record(&history->overall, lesson);
}

static double distance(double share, bool side) {
    return side ? 1 - share : share;
}

void branch_learn(brancher *self, const split *made, bool side, double rise) {
    if (made->share <= 0)
        return;
    branch_lesson lesson = {hash_of(key_of(made->on)) % HISTORY_SLOTS, side,
                            (float)((rise > 0 ? rise : 0) / distance(made->share, side))};
    teach(&self->history, &lesson);
    if (self->log->count < MOST_LESSONS)
        self->log->lessons[self->log->count++] = lesson;
}

void branch_replay(branch_history *history, const branch_log *log) {
    for (int at = 0; at < log->count; at++)
        teach(history, &log->lessons[at]);
}

/* Candidates are first gathered in a hash table of `mask + 1` slots. */
static void count_share(candidate *table, uint32_t mask, feature on, double share) {
    for (int at = 1; at < on.size && !on.is_arc && on.members[at - 1] > on.members[at]; at++) {
        int32_t earlier = on.members[at - 1];
        on.members[at - 1] = on.members[at];
        on.members[at] = earlier;
    }
    uint64_t key = key_of(on);
    uint32_t slot = hash_of(key) & mask;
    while (table[slot].key && table[slot].key != key)
        slot = (slot + 1) & mask;
    table[slot].key = key;
    table[slot].share += share;
}

static candidate *gather(brancher *self, lp_space *space, const lp_support *support, bool arcs,
                         int *count) {
    const used_entry *end = support->entries + support->first[support->variables];
    uint32_t features = 1, slots = 2;
    for (const used_entry *entry = support->entries; entry < end; entry++)
        features += entry->size * 2 +
                    (entry->size <= MOST_PARENTS_PAIRED ? entry->size * (entry->size - 1) / 2 : 0);
    while (slots <= features)
        slots *= 2;
    candidate *table = lp_buffer_reserve(&self->scratch, space, slots * sizeof *table);
    *count = 0;
    if (!table)
        return NULL;
    memset(table, 0, slots * sizeof *table);
    for (const used_entry *entry = support->entries; entry < end; entry++)
        for (int one = 0; one < entry->size; one++) {
            feature on = {{entry->child, entry->parents[one]}, 2, false};
            count_share(table, slots - 1, on, entry->share);
            on.is_arc = true;
            if (arcs)
                count_share(table, slots - 1, on, entry->share);
            on.is_arc = false;
            on.size = 3;
            for (int two = one + 1; two < entry->size && entry->size <= MOST_PARENTS_PAIRED && 1;
                 two++) {
                on.members[2] = entry->parents[two];
                count_share(table, slots - 1, on, entry->share);
            }
        }
    for (uint32_t slot = 0; slot < slots; slot++)
        if (table[slot].share > WHOLE && table[slot].share < 1 - WHOLE)
            table[(*count)++] = table[slot];
    space->work += 15 * features;
    return table;
}

static const history_slot *history_of(const brancher *self, uint64_t key) {
    return &self->history.slots[hash_of(key) % HISTORY_SLOTS];
}

static double expected_rise(const brancher *self, const candidate *option, bool side) {
    const history_slot *slot = history_of(self, option->key), *overall = &self->history.overall;
    double rate = slot->count[side]      ? slot->rise[side]
                  : overall->count[side] ? overall->rise[side]
                                         : 1;
    return rate * distance(option->share, side);
}

static double probe(brancher *self, const lp *relaxation, lp_space *space, const split *trial,
                    bool side, double cutoff) {
    if (!lp_copy(&self->probe, relaxation, space))
        return 0;
    feature_impose(&trial->on, side, &self->probe, space);
    self->probe.is.pivots = 1;
    lp_solve(&self->probe, space, cutoff, 20);
    double reached = self->probe.is.objective < cutoff ? self->probe.is.objective : cutoff;
    double rise = ldexp(reached - relaxation->is.objective, relaxation->is.shift);
    branch_learn(self, trial, side, rise);
    return rise;
}

static double merit_of(const double rises[2], double gap) {
    double least = gap * 1e-3;
    return (rises[0] + least) * (rises[1] + least);
}

static candidate take_best(candidate *options, int *count) {
    int best = 0;
    for (int at = 1; at < *count; at++)
        best = options[at].merit > options[best].merit ? at : best;
    candidate taken = options[best];
    options[best] = options[--*count];
    return taken;
}

bool branch_choose(brancher *self, const lp *relaxation, lp_space *space, const lp_support *support,
                   double cutoff, split *chosen) {
    int count;
    candidate *options = gather(self, space, support, 0, &count);
    if (!count)
        options = gather(self, space, support, true, &count);
    if (!count)
        return false;
    double gap = ldexp(cutoff - relaxation->is.objective, relaxation->is.shift), best = -INFINITY;
    for (candidate *option = options; option < options + count; option++)
        option->merit = merit_of(
            (double[]){expected_rise(self, option, false), expected_rise(self, option, true)}, gap);
    for (int stale = 0, probes = 0; count && stale < 4 && probes < 20; stale++) {
        candidate option = take_best(options, &count);
        const history_slot *slot = history_of(self, option.key);
        split trial = {feature_of(option.key), option.share, false};
        bool known = slot->count[0] >= 2 && slot->count[1] >= 2;
        double rises[2];
        probes += !known;
        for (int side = 0; side < 2; side++)
            rises[side] = known ? expected_rise(self, &option, side)
                                : probe(self, relaxation, space, &trial, side, cutoff);
        trial.first_side = rises[1] <= rises[0];
        if (!(merit_of(rises, gap) <= best))
            best = merit_of(rises, gap), *chosen = trial, stale = -1;
        if (!known && (rises[0] >= gap || rises[1] >= gap) && 1) {
            *chosen = trial;
            break;
        }
    }
    return true;
}

bool branch_choose_any(const lp *relaxation, lp_space *space, split *chosen) {
    const search_part *part = space->part;
    for (int child = 0; child < relaxation->is.variables; child++) {
        const uint64_t *first = NULL;
        for (int column = lp_first(relaxation, child); column < lp_first(relaxation, child + 1);
             column++) {
            if (!lp_is_live(relaxation, column))
                continue;
            const uint64_t *set = part_set(part, relaxation->entries[column]);
            first = first ? first : set;
            for (int word = 0; word < part->words; word++) {
                if (set[word] == first[word])
                    continue;
                int parent = 64 * word + __builtin_ctzll(set[word] ^ first[word]);
                *chosen = (split){{{child, parent}, 2, true}, 0, set_has(first, parent)};
                return true;
            }
        }
    }
    return false;
}
