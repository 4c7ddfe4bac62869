/* Zero-half cuts (Caprara and Fischetti 1996): add some rows, halve, and round everything down.
 * That holds for any rows, since columns and slacks are whole numbers and not negative.
 *
 * The solution breaks such a cut when the limits' sum is odd and the basic values with an odd
 * coefficient sum to less than 1. Elimination modulo 2, largest value first, looks for those. */
#include "core/bits.h"
#include "search/cluster/cuts.h"

#include <string.h>

enum { MOST_FOUND = 64 };
static const double LEAST_VALUE = 1e-5, MOST_ODD = 0.9;

typedef struct {
    double value;
    int32_t column;
} basic_value;

/* A sum of rows is `words` words of the basic values whose coefficient is odd, `words` words of the
 * rows in it, and one word for whether its limit is odd. */
typedef struct {
    int words, stride, sums, values, found, most;
    basic_value *by_value;
    uint64_t *sum, *best; /* `best` holds the rows of the best cuts found, best first */
    double merits[MOST_FOUND];
    int64_t work;
} parity_table;

static int by_falling_value(const void *left, const void *right) {
    const basic_value *a = left, *b = right;
    return a->value != b->value ? (a->value < b->value ? 1 : -1) : a->column - b->column;
}

static uint64_t *sum_at(const parity_table *self, int index) {
    return self->sum + (size_t)index * (size_t)self->stride;
}

static void fill(parity_table *self, const lp *relaxation) {
    int rows = self->sums = relaxation->is.rows, variables = relaxation->is.variables;
    for (int position = 0; position < rows; position++)
        if (relaxation->values[position] > LEAST_VALUE)
            self->by_value[self->values++] =
                (basic_value){relaxation->values[position], relaxation->basic[position]};
    qsort(self->by_value, (size_t)self->values, sizeof *self->by_value, by_falling_value);
    memset(self->sum, 0, (size_t)rows * (size_t)self->stride * sizeof *self->sum);
    for (int row = 0; row < rows; row++) {
        set_add(sum_at(self, row) + self->words, row);
        sum_at(self, row)[2 * self->words] = relaxation->row[row].limit & 1;
    }
    for (int bit = 0; bit < self->values; bit++) {
        int column = self->by_value[bit].column;
        set_add(sum_at(self, column < 0 ? ~column : relaxation->owners[column / BLOCK]), bit);
        for (int row = variables; row < rows && column >= 0; row++)
            if (lp_coefficient(relaxation, row, column) & 1)
                set_add(sum_at(self, row), bit);
    }
    self->work += (int64_t)self->values * (60 + 2 * (rows - variables));
}

static void consider(parity_table *self, const uint64_t *sum) {
    double odd = 0;
    for (int word = 0; word < self->words; word++)
        for (uint64_t rest = sum[word]; rest; rest &= rest - 1)
            if ((odd += self->by_value[64 * word + __builtin_ctzll(rest)].value) > MOST_ODD)
                return;
    double merit = (1 - odd) / pow(set_size(sum + self->words, self->words), 0.5);
    int slot = 0;
    while (slot < self->found && self->merits[slot] >= merit)
        slot++;
    if (slot == self->most)
        return;
    size_t words = (size_t)self->words;
    self->found += self->found < self->most;
    size_t later = (size_t)(self->found - 1 - slot);
    uint64_t *rows = self->best + (size_t)slot * words;
    memmove(self->merits + slot + 1, self->merits + slot, later * sizeof merit);
    memmove(rows + words, rows, later * words * sizeof *rows);
    self->merits[slot] = merit;
    memcpy(rows, sum + words, words * sizeof *rows);
}

/* Makes the value's coefficient even in every sum, by way of the shortest in which it is odd. */
static void eliminate(parity_table *self, int bit, int32_t *holders) {
    int count = 0, shortest = 0, least = INT32_MAX;
    for (int index = 0; index < self->sums; index++) {
        holders[count] = index;
        count += set_has(sum_at(self, index), bit);
    }
    self->work += self->sums + count * (20 + 6 * self->words);
    if (!count)
        return;
    for (int at = 0; at < count; at++) {
        int size = set_size(sum_at(self, holders[at]) + self->words, self->words);
        if (size < least)
            least = size, shortest = holders[at];
    }
    uint64_t *pivot = sum_at(self, shortest);
    for (int at = 0; at < count; at++) {
        uint64_t *sum = sum_at(self, holders[at]);
        if (sum == pivot)
            continue;
        for (int word = 0; word < self->stride; word++)
            sum[word] ^= pivot[word];
        if (sum[2 * self->words])
            consider(self, sum);
    }
    memmove(pivot, sum_at(self, --self->sums), (size_t)self->stride * sizeof *pivot);
}

static bool add_cut(lp *relaxation, lp_space *space, const uint64_t *rows, int words) {
    int variables = relaxation->is.variables, count = 0;
    int32_t members[PYEDA_MOST_VARIABLES], *terms = space->indices;
    int size = set_members(rows, words, terms), limit = 0;
    if (size > INT16_MAX / 2 / LARGEST_COEFFICIENT)
        return false;
    for (int term = 0; term < size; term++)
        limit += relaxation->row[terms[term]].limit;
    for (int variable = 0; variable < variables; variable++) {
        int length = lp_first(relaxation, variable + 1) - lp_first(relaxation, variable), used = 0;
        int16_t *draft = space->draft + lp_first(relaxation, variable);
        for (int term = 0; term < size; term++) {
            const int8_t *segment =
                terms[term] < variables ? NULL : lp_segment(relaxation, terms[term], variable);
            if (segment && !used++)
                for (int column = 0; column < length; column++)
                    draft[column] = set_has(rows, variable);
            for (int column = 0; segment && column < length; column++)
                draft[column] += segment[column];
        }
        for (int column = 0; used && column < length; column++)
            draft[column] >>= 1;
        members[count] = variable;
        count += used > 0;
        space->work += size + used * (10 + length / 8);
    }
    return lp_add_row(relaxation, space, members, count, limit >> 1, false);
}

int cuts_add_halves(lp *relaxation, lp_space *space, int most, lp_buffer *scratch) {
    int rows = relaxation->is.rows, words = set_words(rows), count = 0;
    parity_table self = {.words = words, .stride = 2 * words + 1, .most = most};
    size_t sum_words = (size_t)rows * (size_t)self.stride, best_words = (size_t)words * MOST_FOUND;
    self.sum = lp_buffer_reserve(scratch, space,
                                 (sum_words + best_words) * sizeof *self.sum +
                                     (size_t)rows * sizeof *self.by_value);
    if (!self.sum)
        return 0;
    self.best = self.sum + sum_words;
    self.by_value = (basic_value *)(self.best + best_words);
    fill(&self, relaxation);
    for (int bit = 0; bit < self.values; bit++)
        eliminate(&self, bit, space->indices);
    space->work += self.work;
    for (int found = 0; found < self.found; found++)
        count += add_cut(relaxation, space, self.best + found * words, words);
    return count;
}
