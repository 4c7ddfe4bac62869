/* The cells of delimited text. The line end that closes the text stops every loop here. */
#pragma once

#include "pyeda.h"
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's first byte must be its lowest");

typedef struct {
    const uint8_t *at, *end;
    int32_t line;
    uint8_t separator;
} scanner;

/* Without the quotes or the blanks round it. */
typedef struct {
    const uint8_t *start;
    int32_t length;
    bool escaped; /* it holds doubled quotes */
} text_cell;

typedef enum { CELL_MORE, CELL_LAST, CELL_OPEN_QUOTE, CELL_BAD_QUOTE } cell_end;

typedef struct {
    int32_t width, used, filled;
    cell_end end;
} row_shape;

static inline scanner scanner_start(const pyeda_text *text) {
    return (scanner){text->bytes + text->start, text->bytes + text->end, 0, text->separator};
}

static inline uint64_t load_word(const uint8_t *at, const uint8_t *end) {
    uint64_t word = 0;
    if (end - at >= 8)
        memcpy(&word, at, 8);
    else
        for (int place = 0; place < end - at; place++)
            word |= (uint64_t)at[place] << 8 * place;
    return word;
}

/* The lowest bit set marks the first byte equal to `byte`. */
static inline uint64_t mark_bytes(uint64_t word, uint8_t byte) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    word ^= ones * byte;
    return (word - ones) & ~word & ones << 7;
}

static inline bool is_line_end(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

static inline bool is_blank(const scanner *scan, uint8_t byte) {
    return byte == ' ' || (byte == '\t' && scan->separator != '\t');
}

static inline void skip_blanks(scanner *scan) {
    while (is_blank(scan, *scan->at))
        scan->at++;
}

static inline void pass_line_end(scanner *scan) {
    scan->at += 1 + (scan->at[0] == '\r' && scan->at + 1 < scan->end && scan->at[1] == '\n');
    scan->line++;
}

static inline void skip_line(scanner *scan) {
    while (!is_line_end(*scan->at))
        scan->at++;
    pass_line_end(scan);
}

static inline void scan_plain(scanner *scan, text_cell *cell) {
    const uint8_t *at = scan->at;
    for (;; at += 8) {
        uint64_t word = load_word(at, scan->end);
        uint64_t stops =
            mark_bytes(word, scan->separator) | mark_bytes(word, '\n') | mark_bytes(word, '\r');
        if (scan->separator == ' ')
            stops |= mark_bytes(word, '\t');
        if (stops) {
            at += __builtin_ctzll(stops) >> 3;
            break;
        }
    }
    *cell = (text_cell){scan->at, (int32_t)(at - scan->at), false};
    scan->at = at;
    while (cell->length && is_blank(scan, cell->start[cell->length - 1]))
        cell->length--;
}

static inline bool scan_quoted(scanner *scan, text_cell *cell) {
    *cell = (text_cell){scan->at + 1, 0, false};
    for (const uint8_t *at = cell->start; at < scan->end - 1; at++) {
        if (at[0] != '"') {
            scan->line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
        } else if (at[1] == '"') {
            cell->escaped = true;
            at++;
        } else {
            cell->length = (int32_t)(at - cell->start);
            scan->at = at + 1;
            return true;
        }
    }
    return false;
}

/* Reads a cell, and moves past the separator or the line end after it. */
static inline __attribute__((always_inline)) cell_end scan_cell(scanner *scan, text_cell *cell) {
    skip_blanks(scan);
    if (*scan->at != '"')
        scan_plain(scan, cell);
    else if (!scan_quoted(scan, cell))
        return CELL_OPEN_QUOTE;
    const uint8_t *after = scan->at;
    skip_blanks(scan);
    if (is_line_end(*scan->at)) {
        pass_line_end(scan);
        return CELL_LAST;
    }
    if (scan->separator == ' ')
        return scan->at > after ? CELL_MORE : CELL_BAD_QUOTE;
    if (*scan->at != scan->separator)
        return CELL_BAD_QUOTE;
    scan->at++;
    return CELL_MORE;
}

/* Reads the rest of a row. */
row_shape data_scan_row(scanner *scan);

/* Moves to the next row that holds something. False at the end of the text. */
bool data_find_row(scanner *scan, bool comments);
