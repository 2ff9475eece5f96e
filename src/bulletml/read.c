// The entry points that read, describe and free a BulletML file.
#include "bulletml/compile.h"

#include "base/float_mode.h"
#include "base/hash.h"
#include "text/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/// Lines and columns are left out, so that a file may be laid out anew between snapshots.
static uint64_t digest_of(const bw_bulletml *file) {
    bw_hash hash = {file->horizontal};
    for (uint32_t i = 0; i < file->instruction_count; i++) {
        const bw_ml_instruction *const instruction = &file->instructions[i];
        bw_hash_pair(&hash, instruction->op, instruction->type);
        bw_hash_pair(&hash, instruction->target, instruction->label);
        bw_hash_pair(&hash, instruction->routine, instruction->cells);
    }
    for (uint32_t i = 0; i < file->term_count; i++) {
        bw_hash_pair(&hash, file->terms[i].kind, file->terms[i].index);
        bw_hash_double(&hash, file->terms[i].number);
    }
    return hash.state;
}

static void refuse_size(bw_ml_report *report) {
    bw_ml_fail(report, BW_ML_FILE_START, "the file is larger than %u bytes", BW_BULLETML_MAX_BYTES);
}

static bw_bulletml *compile(bw_ml_report *report, const char *text, size_t size) {
    if (size > BW_BULLETML_MAX_BYTES) {
        refuse_size(report);
        return NULL;
    }
    bw_bulletml *const file = bw_ml_allocate(report, 1, sizeof *file);
    if (file == NULL) {
        return NULL;
    }
    const bw_float_mode host = bw_float_mode_enter();
    bw_ml_document document;
    const bool compiled = bw_ml_document_parse(&document, report, size > 0 ? text : "", size) &&
                          bw_ml_compile(file, &document, report) && bw_ml_link(file, report);
    bw_ml_document_free(&document);
    file->digest = digest_of(file);
    file->warning = report->warning;
    file->warning_count = report->warning_count;
    bw_float_mode_leave(host);
    if (!compiled) {
        bw_bulletml_free(file);
        return NULL;
    }
    return file;
}

static bool check_argument(bw_ml_report *report, const char *name, bool is_given) {
    if (!is_given) {
        bw_ml_fail(report, BW_ML_FILE_START, "%s is null", name);
        report->error.code = BW_ERROR_ARGUMENT;
    }
    return is_given;
}

static bw_bulletml *hand_over(bw_bulletml *file, const bw_ml_report *report, bw_file_error *error) {
    if (error != NULL) {
        *error = report->error;
    }
    return file;
}

bw_bulletml *bw_bulletml_read(const char *path, bw_file_error *error) {
    bw_ml_report report = bw_ml_report_for(path);
    if (!check_argument(&report, "path", path != NULL)) {
        return hand_over(NULL, &report, error);
    }
    void *bytes;
    size_t size;
    bw_bulletml *file = NULL;
    const int failure = bw_disk_read(path, BW_BULLETML_MAX_BYTES, &bytes, &size);
    if (failure == EFBIG) {
        refuse_size(&report);
    } else if (failure != 0) {
        bw_ml_fail(&report, BW_ML_FILE_START, "cannot open the file: %s", strerror(failure));
    } else {
        file = compile(&report, bytes, size);
    }
    free(bytes);
    return hand_over(file, &report, error);
}

bw_bulletml *bw_bulletml_parse(const char *name, const void *text, size_t size,
                               bw_file_error *error) {
    bw_ml_report report = bw_ml_report_for(name);
    const bool is_given = check_argument(&report, "name", name != NULL) &&
                          check_argument(&report, "text", text != NULL || size == 0);
    return hand_over(is_given ? compile(&report, text, size) : NULL, &report, error);
}

void bw_bulletml_free(bw_bulletml *file) {
    if (file == NULL) {
        return;
    }
    for (uint32_t i = 0; i < file->label_count; i++) {
        free(file->labels[i]);
    }
    free(file->labels);
    free(file->instructions);
    free(file->terms);
    free(file->routines);
    free(file);
}

bw_bulletml_info bw_bulletml_get_info(const bw_bulletml *file) {
    if (file == NULL) {
        return (bw_bulletml_info){0};
    }
    return (bw_bulletml_info){.labels = (const char *const *)file->labels,
                              .warning = file->warning_count > 0 ? &file->warning : NULL,
                              .label_count = file->label_count,
                              .warning_count = file->warning_count,
                              .top_actions = file->top_count,
                              .stack_size = file->stack_size,
                              .horizontal = file->horizontal};
}
