// Sorts a file's labels, and searches them.
#include "bulletml/labels.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *left, const void *right) {
    const bw_ml_definition *const a = left;
    const bw_ml_definition *const b = right;
    return a->tag != b->tag ? (int)a->tag - (int)b->tag : strcmp(a->label, b->label);
}

static int by_name_and_place(const void *left, const void *right) {
    const bw_ml_definition *const a = left;
    const bw_ml_definition *const b = right;
    const int order = by_name(a, b);
    return order != 0 ? order : (int)a->element - (int)b->element;
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void drop_overridden(bw_ml_definitions *definitions) {
    bw_ml_definition *const items = definitions->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < definitions->count; i++) {
        if (i + 1 == definitions->count || by_name(&items[i], &items[i + 1]) != 0) {
            items[kept++] = items[i];
        }
    }
    definitions->count = kept;
}

static bool copy_bullet_labels(const bw_ml_definitions *definitions, bw_bulletml *file,
                               bw_ml_report *report) {
    file->labels = bw_ml_allocate(report, definitions->count, sizeof *file->labels);
    for (uint32_t i = 0; i < definitions->count && !bw_ml_failed(report); i++) {
        if (definitions->items[i].tag == BW_ML_TAG_BULLET) {
            const size_t size = strlen(definitions->items[i].label) + 1;
            char *const copy = bw_ml_allocate(report, size, 1);
            if (copy != NULL) {
                file->labels[file->label_count++] = memcpy(copy, definitions->items[i].label, size);
            }
        }
    }
    return !bw_ml_failed(report);
}

bool bw_ml_collect_labels(bw_ml_definitions *definitions, bw_bulletml *file,
                          const bw_ml_document *document, bw_ml_report *report) {
    definitions->count = 0;
    definitions->items = bw_ml_allocate(report, document->elements.count, sizeof(bw_ml_definition));
    if (definitions->items == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < document->elements.count; i++) {
        const bw_ml_tag tag = bw_ml_element_at(document, i)->tag;
        const char *const label = bw_ml_label_of(document, i);
        if (bw_ml_is_definition(tag) && label != NULL) {
            definitions->items[definitions->count++] = (bw_ml_definition){label, tag, i};
        }
    }
    qsort(definitions->items, definitions->count, sizeof(bw_ml_definition), by_name_and_place);
    drop_overridden(definitions);
    return copy_bullet_labels(definitions, file, report);
}

uint32_t bw_ml_find_definition(const bw_ml_definitions *definitions, bw_ml_tag tag,
                               const char *label) {
    const bw_ml_definition key = {label, tag, 0};
    const bw_ml_definition *const found =
        bsearch(&key, definitions->items, definitions->count, sizeof key, by_name);
    return found != NULL ? found->element : BW_NONE;
}

uint32_t bw_ml_find_label(const bw_bulletml *file, const char *label) {
    char *const *const found =
        bsearch(&label, file->labels, file->label_count, sizeof *file->labels, by_text);
    return found != NULL ? (uint32_t)(found - file->labels) : BW_NONE;
}
