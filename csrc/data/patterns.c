/* Numbering the distinct items of an array by their bits. */
#include "core/cpu.h"
#include "pyeda.h"

#include <string.h>

enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS, GUESSED_ROWS = 256, FEW = 8 };

typedef struct {
    const uint8_t *items;
    int64_t stride;
    int bits;
    bool has_avx2;
    int16_t count;
    int16_t slots[SLOTS]; /* an id, or -1 */
    uint64_t patterns[PYEDA_MAX_PATTERNS];
} numbering;

static inline uint64_t load_item(const uint8_t *item, size_t item_size) {
    uint64_t pattern = 0;
    memcpy(&pattern, item, item_size);
    return pattern;
}

static inline uint64_t home_slot(uint64_t pattern, int bits) {
    return pattern * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

#if defined(__x86_64__)
/* A comparison with each of the few newest patterns vectorises, where a look-up does not. */
static inline bool compare_block(const numbering *known, int most, int64_t start,
                                 int16_t *restrict ids) {
    uint64_t patterns[FEW] = {0}, numbers[FEW] = {0};
    for (int at = 0, id = known->count - 1; at < most && id >= 0; at++, id--)
        patterns[at] = known->patterns[id], numbers[at] = (uint64_t)id + 1;
    const uint8_t *items = known->items + 8 * start;
    int16_t unknown = 0;
    for (int row = 0; row < GUESSED_ROWS; row++) {
        uint64_t pattern = load_item(items + 8 * row, 8), number = 0;
        for (int id = 0; id < most; id++)
            number |= -(uint64_t)(pattern == patterns[id]) & numbers[id];
        unknown |= ids[row] = (int16_t)((int16_t)number - 1);
    }
    return unknown >= 0;
}

TARGET_AVX2 __attribute__((flatten)) static bool
compare_block_avx2(const numbering *known, int64_t start, int16_t *restrict ids) {
    if (known->count <= 2)
        return compare_block(known, 2, start, ids);
    if (known->count <= 4)
        return compare_block(known, 4, start, ids);
    /* pandas makes new strings for each part of a file that it reads, so old ones fall out of use.
     */
    int16_t oldest = known->count;
    for (int row = -GUESSED_ROWS; row < 0; row++)
        oldest = ids[row] < oldest ? ids[row] : oldest;
    if (known->count - oldest <= 4 && compare_block(known, 4, start, ids))
        return true;
    return known->count - oldest <= FEW && compare_block(known, FEW, start, ids);
}
#endif

/* Assumes that each item is known and in its home slot, and so needs no branch. True if that held.
 * An empty slot is compared with pattern 0, whose own home is not empty. */
static inline bool guess_block(const numbering *known, size_t item_size, int64_t start,
                               int16_t *restrict ids) {
#if defined(__x86_64__)
    if (known->has_avx2 && item_size == 8 && known->stride == 8 &&
        compare_block_avx2(known, start, ids))
        return true;
#endif
    uint64_t wrong = 0;
    const uint8_t *item = known->items + start * known->stride;
    for (int row = 0; row < GUESSED_ROWS; row++) {
        uint64_t pattern = load_item(item + row * known->stride, item_size);
        int16_t id = ids[row] = known->slots[home_slot(pattern, SLOT_BITS)];
        wrong |= pattern ^ known->patterns[id < 0 ? 0 : id];
    }
    return !wrong;
}

static inline int32_t number_patterns(pyeda_kernel kernel, const uint8_t *items, size_t item_size,
                                      int64_t stride, int64_t rows, int16_t *restrict ids,
                                      int64_t *first_rows) {
    numbering known;
    known.items = items, known.stride = stride, known.count = 0;
    known.has_avx2 = kernel == PYEDA_KERNEL_AVX2 || kernel == PYEDA_KERNEL_AVX512;
    known.bits = rows <= 64 ? 8 : SLOT_BITS; /* a short column clears few slots */
    memset(known.slots, -1, sizeof *known.slots << known.bits);
    for (int64_t start = 0; start < rows; start += GUESSED_ROWS) {
        if (start && start + GUESSED_ROWS <= rows &&
            guess_block(&known, item_size, start, ids + start))
            continue;
        for (int64_t row = start; row < rows && row < start + GUESSED_ROWS; row++) {
            uint64_t pattern = load_item(items + row * stride, item_size);
            uint64_t slot = home_slot(pattern, known.bits);
            while (known.slots[slot] >= 0 && known.patterns[known.slots[slot]] != pattern)
                slot = (slot + 1) & ((1u << known.bits) - 1);
            if (known.slots[slot] < 0) {
                if (known.count == PYEDA_MAX_PATTERNS)
                    return -1;
                known.patterns[known.count] = pattern;
                first_rows[known.count] = row;
                known.slots[slot] = known.count++;
            }
            ids[row] = known.slots[slot];
        }
    }
    return known.count;
}

int32_t pyeda_number_patterns(pyeda_kernel kernel, uintptr_t address, int32_t item_size,
                              int64_t stride, int64_t rows, int16_t *ids, int64_t *first_rows) {
    const uint8_t *items = (const uint8_t *)address;
    switch (item_size) {
    case 1:
        return number_patterns(kernel, items, 1, stride, rows, ids, first_rows);
    case 2:
        return number_patterns(kernel, items, 2, stride, rows, ids, first_rows);
    case 4:
        return number_patterns(kernel, items, 4, stride, rows, ids, first_rows);
    default:
        return number_patterns(kernel, items, 8, stride, rows, ids, first_rows);
    }
}
