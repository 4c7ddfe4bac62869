/* From text and from arrays to small numbers, and back to text. */
#pragma once

/* Delimited text in an encoding that extends ASCII. It ends with a line end and holds no NUL. */
typedef struct {
    const uint8_t *bytes;
    int32_t start, end;
    uint8_t separator; /* a space stands for any run of spaces and tabs */
    bool comments;     /* whether to skip the lines that begin with # */
} pyeda_text;

typedef enum {
    PYEDA_ROW_OK,
    PYEDA_ROW_RAGGED,
    PYEDA_ROW_OPEN_QUOTE, /* the text ends inside quotes */
    PYEDA_ROW_BAD_QUOTE,  /* something follows a closing quote */
    PYEDA_ROW_TOO_VARIED, /* a column has more values than one-byte ids can tell apart */
    PYEDA_ROW_NO_MEMORY
} pyeda_row_status;

/* Describes up to `limit` rows that are not empty, and returns their number. shapes[field * limit +
 * row] holds, in turn: where the row starts and ends; the lines before its start and before its
 * end; its cells (0 if its quotes are wrong); those up to the last that is not empty; those not
 * empty. */
#define PYEDA_SHAPE_FIELDS 7
int32_t pyeda_measure_rows(const pyeda_text *text, int32_t limit, int32_t *shapes);

typedef struct {
    /* Given. A row has `columns` cells, or `padded` cells of which the further ones are empty. */
    int32_t columns, padded;
    int32_t capacity; /* more than the text's bytes / columns */
    int32_t id_size;  /* 1 or 4 bytes */
    void *ids;        /* [column * capacity + row]: a column's values are numbered as they appear */
    int32_t *lines;   /* [row]: the lines before it */
    int32_t *value_counts; /* [column] */
    /* Found. */
    int32_t rows;
    int32_t stop, stop_line; /* where the first row that was not taken starts */
    char *values;            /* column by column, each closed by a NUL; for pyeda_free_tokens */
    int64_t values_size;
} pyeda_tokens;

/* Takes the rows up to the first bad one, skipping the empty ones. */
pyeda_row_status pyeda_tokenize(const pyeda_text *text, pyeda_tokens *tokens);
void pyeda_free_tokens(pyeda_tokens *tokens);

/* Numbers the distinct bit patterns of `rows` items of 1, 2, 4 or 8 bytes as they appear, and notes
 * the first row of each. Returns their number, or -1 if there are more than PYEDA_MAX_PATTERNS. */
#define PYEDA_MAX_PATTERNS 2048
int32_t pyeda_number_patterns(pyeda_kernel kernel, uintptr_t address, int32_t item_size,
                              int64_t stride, int64_t rows, int16_t *ids, int64_t *first_rows);

/* codes[row] = lookup[ids[row]] for signed ids of 1, 2 or 4 bytes. An id outside the lookup, such
 * as -1, takes its last element. Returns the largest code. */
uint8_t pyeda_recode(const void *ids, int32_t id_size, int64_t rows, const uint8_t *lookup,
                     uint32_t lookup_size, uint8_t *codes);

/* Replaces each value by its rank among those of its column: ranks[column * rows + row]. Sets
 * seen[256 * column + value], which must be zero. */
void pyeda_rank_columns(const uint8_t *values, int64_t rows, int32_t columns, bool by_column,
                        uint8_t *ranks, uint8_t *seen);

/* Writes the cell of each of codes[column * rows + row], row by row, and returns the bytes written.
 * With k = 256 * column + code, a cell is cells[cell_start[k] .. cell_start[k + 1]). Both `cells`
 * and `output` need PYEDA_JOIN_SLACK spare bytes at their end. */
#define PYEDA_JOIN_SLACK 16
int64_t pyeda_join_cells(const uint8_t *codes, int64_t rows, int32_t columns, const uint8_t *cells,
                         const int64_t *cell_start, uint8_t *output);
