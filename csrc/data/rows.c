/* The shapes of rows, from which the separator and the header are told. */
#include "data/scanner.h"

row_shape data_scan_row(scanner *scan) {
    row_shape shape = {0, 0, 0, CELL_MORE};
    while (shape.end == CELL_MORE) {
        text_cell cell;
        shape.end = scan_cell(scan, &cell);
        shape.width++;
        if (cell.length) {
            shape.used = shape.width;
            shape.filled++;
        }
    }
    return shape;
}

bool data_find_row(scanner *scan, bool comments) {
    while (scan->at < scan->end) {
        if (comments && *scan->at == '#') {
            skip_line(scan);
            continue;
        }
        scanner ahead = *scan;
        for (cell_end end = CELL_MORE; end != CELL_LAST;) {
            text_cell cell;
            end = scan_cell(&ahead, &cell);
            if (cell.length || end > CELL_LAST)
                return true;
        }
        *scan = ahead;
    }
    return false;
}

int32_t pyeda_measure_rows(const pyeda_text *text, int32_t limit, int32_t *shapes) {
    scanner scan = scanner_start(text);
    int32_t rows = 0;
    for (; rows < limit && data_find_row(&scan, text->comments); rows++) {
        scanner start = scan;
        row_shape shape = data_scan_row(&scan);
        if (shape.end != CELL_LAST) {
            shape = (row_shape){0};
            scan = start;
            skip_line(&scan);
        }
        int32_t fields[PYEDA_SHAPE_FIELDS] = {(int32_t)(start.at - text->bytes),
                                              (int32_t)(scan.at - text->bytes),
                                              start.line,
                                              scan.line,
                                              shape.width,
                                              shape.used,
                                              shape.filled};
        for (int field = 0; field < PYEDA_SHAPE_FIELDS; field++)
            shapes[field * limit + rows] = fields[field];
    }
    return rows;
}
