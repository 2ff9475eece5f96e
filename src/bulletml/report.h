// Mistakes and warnings about a file that is being read, and the arrays that grow meanwhile.
#ifndef BW_BULLETML_REPORT_H
#define BW_BULLETML_REPORT_H

#include "bulletml/program.h"

typedef struct bw_ml_place {
    uint32_t line, column;
} bw_ml_place;

/// Where a mistake of the whole file is said to be.
#define BW_ML_FILE_START ((bw_ml_place){1, 1})

/// Keeps the first mistake and the first warning.
typedef struct bw_ml_report {
    bw_file_error error;
    bw_file_error warning;
    uint32_t warning_count;
} bw_ml_report;

bw_ml_report bw_ml_report_for(const char *name);

/// Records a mistake, and returns false.
bool bw_ml_fail(bw_ml_report *report, bw_ml_place place, const char *format, ...) BW_PRINTF(3);

void bw_ml_warn(bw_ml_report *report, bw_ml_place place, const char *format, ...) BW_PRINTF(3);

static inline bool bw_ml_failed(const bw_ml_report *report) {
    return report->error.code != BW_OK;
}

/// Zeroed memory, or null with a mistake recorded.
void *bw_ml_allocate(bw_ml_report *report, size_t count, size_t size);

/// An array that grows at its end. All zero but `item_size` is empty.
typedef struct bw_ml_array {
    void *items;
    size_t item_size;
    uint32_t count, capacity;
} bw_ml_array;

/// Adds copies of `count` items. Returns false, with a mistake recorded, if there is no room.
bool bw_ml_append(bw_ml_report *report, bw_ml_array *array, const void *items, size_t count);

#endif
