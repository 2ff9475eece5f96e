// Words the mistakes in a file, and allocates for its reader.
#include "bulletml/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// No array of the reader may pass this. It is far more than the largest file needs, unless that
/// repeats itself through references.
#define MAX_ARRAY_BYTES (64u << 20)

/// The bytes of the printable UTF-8 character at `text`, or 0 if there is none.
static size_t printable_length(const unsigned char *text) {
    if (text[0] < 0x80) {
        return text[0] >= ' ' && text[0] != 0x7F;
    }
    if (text[0] < 0xC2 || text[0] > 0xF4 || (text[0] == 0xC2 && text[1] < 0xA0)) {
        return 0;
    }
    const size_t length = 2u + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}

static void make_printable(char *text) {
    while (*text != '\0') {
        const size_t length = printable_length((const unsigned char *)text);
        if (length == 0) {
            *text = strchr("\t\r\n", *text) != NULL ? ' ' : '?';
        }
        text += length > 0 ? length : 1;
    }
}

/// Completes a note whose message has been written.
static void finish(bw_file_error *note, const char *severity, bw_ml_place place) {
    note->code = BW_ERROR_DATA;
    note->line = place.line;
    note->column = place.column;
    make_printable(note->message);
    (void)snprintf(note->text, sizeof note->text, "%s:%u:%u: %s: %s", note->file, place.line,
                   place.column, severity, note->message);
}

bw_ml_report bw_ml_report_for(const char *name) {
    bw_ml_report report = {0};
    (void)snprintf(report.error.file, sizeof report.error.file, "%s", name != NULL ? name : "");
    make_printable(report.error.file);
    report.warning = report.error;
    return report;
}

bool bw_ml_fail(bw_ml_report *report, bw_ml_place place, const char *format, ...) {
    if (!bw_ml_failed(report)) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(report->error.message, sizeof report->error.message, format, arguments);
        va_end(arguments);
        finish(&report->error, "error", place);
    }
    return false;
}

void bw_ml_warn(bw_ml_report *report, bw_ml_place place, const char *format, ...) {
    if (report->warning_count++ == 0) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(report->warning.message, sizeof report->warning.message, format, arguments);
        va_end(arguments);
        finish(&report->warning, "warning", place);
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
