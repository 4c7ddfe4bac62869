#include "scoring/memo.h"

#include <string.h>

enum { LINE = 64, FIRST_CHUNK = 512 << 10, LARGEST_CHUNK = 8 << 20 };

static bool add_chunk(memo_pages *pages, memo_budget *budget, size_t least) {
    size_t bytes = pages->chunk_bytes ? 2 * pages->chunk_bytes : FIRST_CHUNK;
    while (bytes > LARGEST_CHUNK || bytes > budget->budget / 16)
        bytes /= 2;
    pages->chunk_bytes = bytes;
    bytes += least + LINE;
    void **chunk = run_alloc(budget->run, 1, bytes);
    if (!chunk)
        return false;
    atomic_fetch_add(&budget->used, bytes);
    *chunk = pages->chunks;
    pages->chunks = chunk;
    pages->next = (char *)chunk + LINE;
    pages->left = bytes - LINE;
    return true;
}

static size_t whole_lines(size_t bytes) {
    return (bytes + LINE - 1) / LINE * LINE;
}

note *memo_write(memo_pages *pages, memo_budget *budget, double share, const lane_values *values,
                 reach limits, int lanes, int lanes_below) {
    bool full = lanes_below >= 0;
    size_t head = whole_lines(sizeof(note) + (size_t)(full ? lanes_below : 0) * sizeof(note *));
    size_t row = (size_t)lanes * sizeof(float), bytes = head + whole_lines(full ? 2 * row : row);
    size_t used = atomic_load_explicit(&budget->used, memory_order_relaxed);
    if ((double)used > share * (double)budget->budget ||
        (pages->left < bytes && !add_chunk(pages, budget, bytes)))
        return NULL;
    note *written = memset(pages->next, 0, head);
    written->best = memcpy(pages->next + head, values->best, row);
    written->entropy = full ? memcpy(pages->next + head + row, values->entropy, row) : NULL;
    written->cap = values->cap;
    written->limits = limits;
    pages->next += bytes;
    pages->left -= bytes;
    return written;
}

void memo_free(memo_pages *pages, run_state *run) {
    while (pages->chunks) {
        void *earlier = *(void **)pages->chunks;
        run_free(run, pages->chunks);
        pages->chunks = earlier;
    }
}
