// Records the mistakes and warnings in a file, and allocates for its reader.
#include "bulletml/report.h"

#include "text/characters.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// No array of the reader may pass this. It is far more than the largest file needs, unless that
/// repeats itself through references.
#define MAX_ARRAY_BYTES (64u << 20)

/// Fills in a mistake or a warning, whose `file` is set already.
static void write_note(bw_file_error *note, const char *severity, bw_ml_place place,
                       char *message) {
    for (char *gap = message; (gap = strpbrk(gap, "\t\r\n")) != NULL;) {
        *gap = ' '; // Quoted text may span lines.
    }
    note->code = BW_ERROR_DATA;
    note->line = place.line;
    note->column = place.column;
    bw_text_copy_printable(note->message, sizeof note->message, message);
    (void)snprintf(note->text, sizeof note->text, "%s:%u:%u: %s: %s", note->file, place.line,
                   place.column, severity, note->message);
}

bw_ml_report bw_ml_report_for(const char *name) {
    bw_ml_report report = {0};
    bw_text_copy_printable(report.error.file, sizeof report.error.file, name != NULL ? name : "");
    report.warning = report.error;
    return report;
}

bool bw_ml_fail(bw_ml_report *report, bw_ml_place place, const char *format, ...) {
    if (!bw_ml_failed(report)) {
        char message[sizeof report->error.message];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        write_note(&report->error, "error", place, message);
    }
    return false;
}

void bw_ml_warn(bw_ml_report *report, bw_ml_place place, const char *format, ...) {
    if (report->warning_count++ == 0) {
        char message[sizeof report->warning.message];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        write_note(&report->warning, "warning", place, message);
    }
}

void *bw_ml_allocate(bw_ml_report *report, size_t count, size_t size) {
    void *const items = calloc(count > 0 ? count : 1, size);
    if (items == NULL) {
        bw_ml_fail(report, BW_ML_FILE_START, "out of memory");
    }
    return items;
}

bool bw_ml_append(bw_ml_report *report, bw_ml_array *array, const void *items, size_t count) {
    const size_t needed = array->count + count;
    if (needed > MAX_ARRAY_BYTES / array->item_size) {
        return bw_ml_fail(report, BW_ML_FILE_START, "the file is too large to compile");
    }
    if (needed >= array->capacity) {
        const size_t capacity = needed + needed / 2 + 16;
        void *const grown = realloc(array->items, capacity * array->item_size);
        if (grown == NULL) {
            return bw_ml_fail(report, BW_ML_FILE_START, "out of memory");
        }
        array->items = grown;
        array->capacity = (uint32_t)capacity;
    }
    memcpy((char *)array->items + array->count * array->item_size, items, count * array->item_size);
    array->count = (uint32_t)needed;
    return true;
}
