/* The pruning rules of a penalised score, for every child at once. The penalty of a parent set is
 * its configurations times the child's `penalty`, and supersets have more configurations. */
#pragma once

/* The penalty from which on a set cannot help. Either it alone, on top of the best fit that any
 * parents allow, costs as much as a subset does; or it has reached the cap. */
INLINE floats room_for(const lane_constants *constants, int group, floats best, float cap) {
    return lesser(best - ((const floats *)constants->floor)[group], every(cap));
}

static TARGET bool inherit(const lane_constants *constants, const float *const *sources, int count,
                           const lane_values *values) {
    bool in_play = false;
    for (int group = 0; group < constants->lanes / WIDTH; group++) {
        floats best = ((const floats *)sources[0])[group];
        for (int source = 1; source < count; source++)
            best = lesser(best, ((const floats *)sources[source])[group]);
        floats penalty = ((const floats *)constants->penalty)[group] * values->configurations;
        floats room = room_for(constants, group, best, values->cap);
        in_play |= any_less(penalty, room);
        best = choose(penalty < room, best, every(-INFINITY));
        ((floats *)values->best)[group] = best;
        ((floats *)values->limit)[group] = best - penalty + values->slack;
    }
    return in_play;
}

static TARGET reach retire(const lane_constants *constants, float growth,
                           const lane_values *values) {
    floats none = every(-INFINITY), most = none, negated_least = none;
    for (int group = 0; group < constants->lanes / WIDTH; group++) {
        floats best = ((floats *)values->best)[group];
        floats penalty = ((const floats *)constants->penalty)[group];
        floats room = room_for(constants, group, best, values->cap);
        ints in_play = penalty * (values->configurations * growth) < room;
        floats configurations = room * ((const floats *)constants->inverse_penalty)[group];
        ((floats *)values->best)[group] = choose(in_play, best, none);
        most = greater(most, choose(in_play, configurations, none));
        negated_least = greater(negated_least, choose(in_play, -penalty, none));
    }
    return (reach){largest(most), -largest(negated_least)};
}

/* In a set S and in all its supersets, a parent z adds at most N H(z | S - z) - N H(z | all others)
 * to any child's log-likelihood, and it is the cause of 1 - 1 / arity of the penalty. Unless it can
 * earn that, the set without z is as good. For S = P + y all these entropies are known before S is
 * counted: H(z | S - z) = H(z | P - z) + H(y | P) - H(y | P - z). */
static TARGET void cap_extensions(const lane_constants *constants, const lane_values *values,
                                  const float *const *without, const int32_t *members, int count,
                                  int end, float *caps) {
    float allowance = values->slack + constants->margin;
    for (int group = 0; group * WIDTH < end; group++) {
        floats entropy = ((const floats *)values->entropy)[group];
        floats gain = entropy - ((const floats *)constants->floor)[group] + allowance;
        floats cap = lesser(gain * ((const floats *)constants->worth)[group], every(values->cap));
        for (int at = 0; at < count; at++) {
            if (!without[at])
                continue;
            int z = members[at];
            gain = entropy - ((const floats *)without[at])[group] +
                   (without[at][z] - constants->floor[z] + 2 * values->slack + allowance);
            cap = lesser(cap, gain * constants->worth[z]);
        }
        ((floats *)caps)[group] = cap;
    }
}
