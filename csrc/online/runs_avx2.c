/* Voting EM on copies of small tables whose rows are padded to four cells. */
#if defined(__x86_64__)
#include "core/cpu.h"
#include "online/rules.h"
#include "online/runs.h"

#include <immintrin.h>

enum { TABLES = 20, POOL_ROWS = 4 * PADDED_ROWS };

typedef struct {
    __m256d pool[POOL_ROWS];
    /* In bytes, which spares the inner loop all arithmetic on them. */
    uint16_t row[TABLES][RUN_LENGTH]; /* in the pool */
    uint8_t gain[TABLES][RUN_LENGTH];
    int32_t child[TABLES];
    int32_t tables, rows;
} padded_tile;

static int32_t rows_of(const pyeda_network *network, int32_t child) {
    int32_t cells = (int32_t)(network->table_start[child + 1] - network->table_start[child]);
    return cells / network->arities[child];
}

TARGET_AVX2 static __m256i first_lanes(int32_t count) {
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x(count), _mm256_setr_epi64x(0, 1, 2, 3));
}

TARGET_AVX2 static void add_table(padded_tile *tile, const case_run *run, int32_t child) {
    const pyeda_network *network = run->network;
    uint8_t copy[RUN_LENGTH];
    const uint8_t *column = run_column(run, child, copy);
    uint8_t *restrict gain = tile->gain[tile->tables];
    uint16_t *restrict place = tile->row[tile->tables], stride = sizeof(__m256d);
    uint16_t start = (uint16_t)(tile->rows * stride);
    int32_t count = run->count, arity = network->arities[child], rows = rows_of(network, child);
    for (int32_t at = 0; at < count; at++) {
        place[at] = start;
        gain[at] = (uint8_t)(column[at] * sizeof(__m256d));
    }
    for (int32_t arc = network->parent_start[child + 1]; arc-- > network->parent_start[child];) {
        column = run_column(run, network->parent_index[arc], copy);
        for (int32_t at = 0; at < count; at++)
            place[at] = (uint16_t)(place[at] + column[at] * stride);
        stride = (uint16_t)(stride * network->arities[network->parent_index[arc]]);
    }
    const double *table = network->probabilities + network->table_start[child];
    for (int32_t row = 0; row < rows; row++)
        tile->pool[tile->rows++] = _mm256_maskload_pd(table + row * arity, first_lanes(arity));
    tile->child[tile->tables++] = child;
}

/* The same operations as `blend`, and so the same bits. */
TARGET_AVX2 static void vote_tile(padded_tile *tile, int32_t count, double rate) {
    const __m256d gain[] = {{rate, 0, 0, 0}, {0, rate, 0, 0}, {0, 0, rate, 0}, {0, 0, 0, rate}};
    const __m256d smallest = _mm256_set1_pd(SMALLEST_SHRUNK);
    for (int32_t at = 0, tables = tile->tables; at < count; at++)
#pragma GCC unroll 20
        for (int32_t slot = 0; slot < TABLES; slot++) {
            if (slot == tables)
                break;
            __m256d *row = (__m256d *)((char *)tile->pool + tile->row[slot][at]), theta = *row;
            __m256d loss = _mm256_and_pd(theta * rate, _mm256_cmp_pd(theta, smallest, _CMP_GT_OQ));
            *row = theta - loss + *(const __m256d *)((const char *)gain + tile->gain[slot][at]);
        }
}

TARGET_AVX2 static void finish_tile(padded_tile *tile, const case_run *run,
                                    const pyeda_rule *rule) {
    vote_tile(tile, run->count, rule->rate);
    const double *padded = (const double *)tile->pool;
    for (int32_t slot = 0; slot < tile->tables; slot++) {
        int32_t child = tile->child[slot], arity = run->network->arities[child];
        double *table = rule->probabilities + run->network->table_start[child];
        for (int32_t rows = rows_of(run->network, child); rows > 0; rows--, padded += PADDED_ARITY)
            for (int32_t state = 0; state < PADDED_ARITY; state++)
                if (state < arity)
                    *table++ = padded[state];
    }
    tile->tables = tile->rows = 0;
}

TARGET_AVX2 void online_vote_run_avx2(const case_run *run, const pyeda_rule *rule) {
    padded_tile tile;
    tile.tables = tile.rows = 0;
    for (int32_t child = 0; child < run->network->variables; child++) {
        if (!suits_padding(run, child))
            continue;
        if (tile.tables == TABLES || tile.rows + rows_of(run->network, child) > POOL_ROWS)
            finish_tile(&tile, run, rule);
        add_table(&tile, run, child);
    }
    finish_tile(&tile, run, rule);
}
#endif
