/* Whole columns at a time: renumbering their values, and writing them as text. */
#include "pyeda.h"

#include <string.h>

enum { TRANSPOSED_ROWS = 256 };

static inline void recode_any(const void *ids, int id_size, int64_t rows, const uint8_t *lookup,
                              uint32_t last, uint8_t *restrict codes) {
    for (int64_t row = 0; row < rows; row++) {
        uint32_t id = (uint32_t)(id_size == 1   ? ((const int8_t *)ids)[row]
                                 : id_size == 2 ? ((const int16_t *)ids)[row]
                                                : ((const int32_t *)ids)[row]);
        codes[row] = lookup[id < last ? id : last];
    }
}

/* With few values, a comparison for each of them vectorises, where a look-up does not. */
static inline void recode_few(const int8_t *restrict ids, int64_t rows,
                              const uint8_t *restrict lookup, uint32_t last, uint32_t most,
                              uint8_t *restrict codes) {
    uint8_t other = lookup[last], change[8] = {0};
    for (uint32_t id = 0; id < last; id++)
        change[id] = lookup[id] ^ other;
    for (int64_t row = 0; row < rows; row++) {
        uint8_t code = other;
        for (uint32_t id = 0; id < most; id++)
            code ^= (uint8_t) - (ids[row] == (int8_t)id) & change[id];
        codes[row] = code;
    }
}

uint8_t pyeda_recode(const void *ids, int32_t id_size, int64_t rows, const uint8_t *lookup,
                     uint32_t lookup_size, uint8_t *codes) {
    uint32_t last = lookup_size - 1;
    if (id_size == 1 && last <= 4)
        recode_few(ids, rows, lookup, last, 4, codes);
    else if (id_size == 1 && last <= 8)
        recode_few(ids, rows, lookup, last, 8, codes);
    else if (id_size == 1)
        recode_any(ids, 1, rows, lookup, last, codes);
    else if (id_size == 2)
        recode_any(ids, 2, rows, lookup, last, codes);
    else
        recode_any(ids, 4, rows, lookup, last, codes);
    uint8_t largest = 0;
    for (int64_t row = 0; row < rows; row++)
        largest = codes[row] > largest ? codes[row] : largest;
    return largest;
}

static void transpose(const uint8_t *restrict values, int64_t rows, int32_t columns,
                      uint8_t *restrict output) {
    for (int64_t start = 0; start < rows; start += TRANSPOSED_ROWS) {
        int64_t end = start + TRANSPOSED_ROWS < rows ? start + TRANSPOSED_ROWS : rows;
        for (int32_t column = 0; column < columns; column++)
            for (int64_t row = start; row < end; row++)
                output[column * rows + row] = values[row * columns + column];
    }
}

static void rank_column(uint8_t *restrict column, int64_t rows, uint8_t *restrict seen) {
    uint8_t largest = 0, rank[256];
    for (int64_t row = 0; row < rows; row++)
        largest = column[row] > largest ? column[row] : largest;
    int count = 0;
    for (int64_t row = 0; row < rows && count <= largest; row++) {
        count += !seen[column[row]];
        seen[column[row]] = 1;
    }
    if (count > largest) /* no value is skipped, so each is its own rank */
        return;
    for (int value = 0, below = 0; value <= largest; below += seen[value++])
        rank[value] = (uint8_t)below;
    for (int64_t row = 0; row < rows; row++)
        column[row] = rank[column[row]];
}

void pyeda_rank_columns(const uint8_t *values, int64_t rows, int32_t columns, bool by_column,
                        uint8_t *ranks, uint8_t *seen) {
    if (by_column)
        memcpy(ranks, values, (size_t)(rows * columns));
    else
        transpose(values, rows, columns, ranks);
    for (int64_t column = 0; column < columns; column++)
        rank_column(ranks + column * rows, rows, seen + 256 * column);
}

int64_t pyeda_join_cells(const uint8_t *codes, int64_t rows, int32_t columns, const uint8_t *cells,
                         const int64_t *cell_start, uint8_t *output) {
    int64_t size = 0;
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++) {
            const int64_t *start = cell_start + 256 * column + codes[column * rows + row];
            int64_t length = start[1] - start[0];
            if (length <= PYEDA_JOIN_SLACK) /* a copy of constant size is one instruction */
                memcpy(output + size, cells + start[0], PYEDA_JOIN_SLACK);
            else
                memcpy(output + size, cells + start[0], (size_t)length);
            size += length;
        }
    return size;
}
