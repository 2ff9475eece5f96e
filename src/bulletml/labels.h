// Finds the elements that labels name.
#ifndef BW_BULLETML_LABELS_H
#define BW_BULLETML_LABELS_H

#include "bulletml/document.h"

typedef struct bw_ml_definition {
    const char *label;
    bw_ml_tag tag;
    uint32_t element;
} bw_ml_definition;

/// The labelled elements, sorted by tag and label. Of several alike, only the last is here.
typedef struct bw_ml_definitions {
    bw_ml_definition *items; ///< To be freed.
    uint32_t count;
} bw_ml_definitions;

/// Lists a document's definitions, and gives `file` the labels of its bullets.
bool bw_ml_collect_labels(bw_ml_definitions *definitions, bw_bulletml *file,
                          const bw_ml_document *document, bw_ml_report *report);

/// The element with this tag and label, or BW_NONE.
uint32_t bw_ml_find_definition(const bw_ml_definitions *definitions, bw_ml_tag tag,
                               const char *label);

#endif
