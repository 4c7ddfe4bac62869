/* From delimited text straight to a number for each cell; only distinct values become strings. */
#include "data/scanner.h"

#include <stdlib.h>

typedef struct {
    uint64_t head, hash; /* head: the first eight bytes */
    text_cell cell;
    int32_t column, id;
} entry;

/* A cell as it stands in the text, with its quotes, its blanks and the byte that ends it. */
typedef struct {
    uint64_t words[2];
    int32_t column, id;
} raw_cell;

/* The values of all columns, in the order in which they appeared. */
typedef struct {
    entry *entries;
    int32_t *slots; /* an entry's position + 1, or 0 */
    int32_t size, bits;
    int32_t *value_counts;
    /* [256 * column + byte]: the id + 1 of a cell that is just this byte, or 0. Most tables are
     * made of such cells, and they need neither scanning nor hashing. */
    uint8_t *single;
    /* Short cells that were seen before, by their hash. The same bytes need no second scan. */
    raw_cell *recent;
    int recent_bits;
} dictionary;

enum { FIRST_BITS = 8, SLOTS_PER_ENTRY = 4 };
static const uint64_t MULTIPLIER = UINT64_C(0x9e3779b97f4a7c15);

static void place_entry(dictionary *known, int32_t position) {
    uint64_t slot = known->entries[position].hash >> (64 - known->bits);
    while (known->slots[slot])
        slot = (slot + 1) & ((UINT64_C(1) << known->bits) - 1);
    known->slots[slot] = position + 1;
}

static bool resize(dictionary *known, int bits) {
    size_t slots = (size_t)1 << bits;
    entry *entries = realloc(known->entries, slots / SLOTS_PER_ENTRY * sizeof *entries);
    if (!entries)
        return false;
    known->entries = entries;
    free(known->slots);
    if (!(known->slots = calloc(slots, sizeof *known->slots)))
        return false;
    known->bits = bits;
    for (int32_t position = 0; position < known->size; position++)
        place_entry(known, position);
    return true;
}

static int32_t add_entry(dictionary *known, entry added) {
    if (known->size == (1 << known->bits) / SLOTS_PER_ENTRY && !resize(known, known->bits + 1))
        return -1;
    added.id = known->value_counts[added.column]++;
    known->entries[known->size] = added;
    place_entry(known, known->size++);
    return added.id;
}

static inline uint64_t cell_word(text_cell cell, int32_t offset, const uint8_t *end) {
    uint64_t word = load_word(cell.start + offset, end);
    int32_t left = cell.length - offset;
    return left < 8 ? word & ((UINT64_C(1) << 8 * left) - 1) : word;
}

/* The id of a cell's value in its column, or -1 if memory runs out. */
static inline int32_t find_id(dictionary *known, int32_t column, text_cell cell,
                              const uint8_t *end) {
    uint64_t head = cell_word(cell, 0, end);
    uint64_t hash = (head ^ (uint64_t)column * MULTIPLIER) * MULTIPLIER;
    for (int32_t offset = 8; offset < cell.length; offset += 8)
        hash = (hash ^ hash >> 29 ^ cell_word(cell, offset, end)) * MULTIPLIER;
    uint64_t mask = (UINT64_C(1) << known->bits) - 1;
    for (uint64_t slot = hash >> (64 - known->bits); known->slots[slot]; slot = (slot + 1) & mask) {
        const entry *old = &known->entries[known->slots[slot] - 1];
        if (old->hash == hash && old->head == head && old->column == column &&
            old->cell.length == cell.length && old->cell.escaped == cell.escaped &&
            (cell.length <= 8 || !memcmp(old->cell.start, cell.start, (size_t)cell.length)))
            return old->id;
    }
    return add_entry(known, (entry){head, hash, cell, column, 0});
}

static pyeda_row_status quote_status(cell_end end) {
    return end == CELL_OPEN_QUOTE ? PYEDA_ROW_OPEN_QUOTE : PYEDA_ROW_BAD_QUOTE;
}

static pyeda_row_status take_padding(scanner *scan, const pyeda_tokens *tokens) {
    row_shape rest = data_scan_row(scan);
    if (rest.end != CELL_LAST)
        return quote_status(rest.end);
    bool fits = !rest.filled && tokens->columns + rest.width == tokens->padded;
    return fits ? PYEDA_ROW_OK : PYEDA_ROW_RAGGED;
}

/* Any cell. It stays out of line, so that the loop over one-byte cells keeps its registers. */
static __attribute__((noinline)) pyeda_row_status take_cell(scanner *scan, dictionary *known,
                                                            const pyeda_tokens *tokens,
                                                            int32_t column, int32_t *id) {
    const uint8_t *start = scan->at;
    text_cell cell;
    cell_end end = scan_cell(scan, &cell);
    if (end > CELL_LAST)
        return quote_status(end);
    bool last = column == tokens->columns - 1;
    bool only_blanks = scan->separator == ' ' && is_line_end(*cell.start) && !cell.length;
    if (end == CELL_LAST && (!last || only_blanks))
        return PYEDA_ROW_RAGGED;
    if ((*id = find_id(known, column, cell, scan->end)) < 0)
        return PYEDA_ROW_NO_MEMORY;
    if (*id > INT8_MAX && tokens->id_size == 1)
        return PYEDA_ROW_TOO_VARIED;
    if (cell.length == 1 && cell.start == start && *id < UINT8_MAX)
        known->single[256 * column + *start] = (uint8_t)(*id + 1);
    return last && end == CELL_MORE ? take_padding(scan, tokens) : PYEDA_ROW_OK;
}

/* Reads up to and including the first `stop` within 16 bytes. Lengths vary at random, so this has
 * no branch on them. Returns the length, or 17 if there is no `stop`. */
static inline int read_raw(const uint8_t *at, const uint8_t *end, uint8_t stop, raw_cell *raw) {
    uint64_t low = load_word(at, end), high = end - at > 8 ? load_word(at + 8, end) : 0;
    uint64_t low_stops = mark_bytes(low, stop), high_stops = mark_bytes(high, stop);
    uint64_t goes_on = -(uint64_t)!low_stops, top = UINT64_C(1) << 63;
    raw->words[0] = low & (low_stops ^ (low_stops - 1));
    raw->words[1] = high & (high_stops ^ (high_stops - 1)) & goes_on;
    int further = (__builtin_ctzll(high_stops | top) >> 3) + 1 + !high_stops;
    return (__builtin_ctzll(low_stops | top) >> 3) + 1 + (further & (int)goes_on);
}

static inline raw_cell *recent_slot(const dictionary *known, const raw_cell *raw) {
    uint64_t mixed = (raw->words[0] + 3 * raw->words[1]) ^ (uint64_t)raw->column * MULTIPLIER;
    return known->recent + ((mixed ^ mixed >> 32) * MULTIPLIER >> (64 - known->recent_bits));
}

/* The cell at `*at`, from memory if it can be. After the row's last, `scan` is up to date. */
static inline __attribute__((always_inline)) pyeda_row_status
take_word(const uint8_t **at, scanner *scan, dictionary *known, const pyeda_tokens *tokens,
          int32_t column, int32_t *id) {
    bool last = column == tokens->columns - 1;
    raw_cell raw = {.column = column};
    int length = read_raw(*at, scan->end, last ? '\n' : scan->separator, &raw);
    raw_cell *slot = recent_slot(known, &raw);
    if (slot->words[0] == raw.words[0] && slot->words[1] == raw.words[1] &&
        slot->column == column) {
        *id = slot->id;
        scan->at = *at += length;
        scan->line += last;
        return PYEDA_ROW_OK;
    }
    int32_t next_line = scan->line + last, found = 0;
    scan->at = *at;
    pyeda_row_status status = take_cell(scan, known, tokens, column, &found);
    *id = raw.id = found;
    if (length <= 16 && scan->at - *at == length && scan->line == next_line)
        *slot = raw;
    *at = scan->at;
    return status;
}

static inline __attribute__((always_inline)) pyeda_row_status
take_row(scanner *scan, dictionary *known, const pyeda_tokens *tokens, int id_size) {
    const uint8_t *at = scan->at, *single = known->single, separator = scan->separator;
    const int32_t last = tokens->columns - 1;
    const size_t stride = (size_t)tokens->capacity * (size_t)id_size;
    uint8_t *output = (uint8_t *)tokens->ids + (size_t)tokens->rows * (size_t)id_size;
    for (int32_t column = 0; column <= last; column++, single += 256, output += stride) {
        int32_t id = single[*at] - 1;
        if (id >= 0 && column < last && at[1] == separator) {
            at += 2;
        } else if (id >= 0 && column == last && is_line_end(at[1])) {
            scan->at = at + 1;
            pass_line_end(scan);
        } else {
            pyeda_row_status status = take_word(&at, scan, known, tokens, column, &id);
            if (status != PYEDA_ROW_OK)
                return status;
        }
        memcpy(output, &id, (size_t)id_size);
    }
    return PYEDA_ROW_OK;
}

static pyeda_row_status take_rows(const pyeda_text *text, dictionary *known, pyeda_tokens *tokens) {
    scanner scan = scanner_start(text);
    for (;; tokens->rows++) {
        /* Blanks, line ends, quotes and the comment mark all come before '$'. */
        uint8_t first = scan.at == scan.end ? 0 : *scan.at;
        bool more =
            (first >= '$' && first != scan.separator) || data_find_row(&scan, text->comments);
        tokens->stop = (int32_t)(scan.at - text->bytes);
        tokens->stop_line = scan.line;
        if (!more)
            return PYEDA_ROW_OK;
        int32_t size_before = known->size;
        tokens->lines[tokens->rows] = scan.line;
        pyeda_row_status status = tokens->id_size == 1 ? take_row(&scan, known, tokens, 1)
                                                       : take_row(&scan, known, tokens, 4);
        if (status != PYEDA_ROW_OK) {
            while (known->size > size_before) /* the bad row's values occur in no row taken */
                known->value_counts[known->entries[--known->size].column]--;
            return status;
        }
    }
}

/* Copies a value without its escapes, and returns the bytes that it takes. NULL only counts. */
static int64_t copy_value(text_cell cell, char *output) {
    int64_t size = 0;
    for (int32_t at = 0; at < cell.length;
         at += 1 + (cell.escaped && cell.start[at] == '"'), size++)
        if (output)
            output[size] = (char)cell.start[at];
    return size + 1;
}

static bool export_values(const dictionary *known, pyeda_tokens *tokens) {
    int64_t *next = calloc((size_t)tokens->columns + 1, sizeof *next);
    if (!next)
        return false;
    const entry *end = known->entries + known->size;
    for (const entry *value = known->entries; value < end; value++)
        next[value->column + 1] += copy_value(value->cell, NULL);
    for (int32_t column = 0; column < tokens->columns; column++)
        next[column + 1] += next[column];
    tokens->values_size = next[tokens->columns];
    if ((tokens->values = calloc((size_t)tokens->values_size + 1, 1)))
        for (const entry *value = known->entries; value < end; value++)
            next[value->column] += copy_value(value->cell, tokens->values + next[value->column]);
    free(next);
    return tokens->values;
}

pyeda_row_status pyeda_tokenize(const pyeda_text *text, pyeda_tokens *tokens) {
    dictionary known = {.value_counts = tokens->value_counts,
                        .single = calloc((size_t)tokens->columns, 256)};
    known.recent_bits = text->end - text->start < 1 << 16 ? 7 : 13;
    known.recent = calloc((size_t)1 << known.recent_bits, sizeof *known.recent);
    memset(tokens->value_counts, 0, (size_t)tokens->columns * sizeof *tokens->value_counts);
    tokens->rows = 0;
    tokens->values = NULL;
    pyeda_row_status status = PYEDA_ROW_NO_MEMORY;
    if (known.single && known.recent && resize(&known, FIRST_BITS))
        status = take_rows(text, &known, tokens);
    if (status < PYEDA_ROW_TOO_VARIED && !export_values(&known, tokens))
        status = PYEDA_ROW_NO_MEMORY;
    free(known.entries);
    free(known.slots);
    free(known.single);
    free(known.recent);
    return status;
}

void pyeda_free_tokens(pyeda_tokens *tokens) {
    free(tokens->values);
    tokens->values = NULL;
}
