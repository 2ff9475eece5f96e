// The elements of a BulletML file, as a tree with its expressions compiled.
#ifndef BW_BULLETML_DOCUMENT_H
#define BW_BULLETML_DOCUMENT_H

#include "bulletml/report.h"

/// The deepest that elements may nest.
#define BW_ML_MAX_DEPTH 128u

typedef enum bw_ml_tag {
    // What can be labelled, and then the references to each in the same order.
    BW_ML_TAG_ACTION,
    BW_ML_TAG_BULLET,
    BW_ML_TAG_FIRE,
    BW_ML_TAG_ACTION_REF,
    BW_ML_TAG_BULLET_REF,
    BW_ML_TAG_FIRE_REF,

    BW_ML_TAG_REPEAT,
    BW_ML_TAG_CHANGE_DIRECTION,
    BW_ML_TAG_CHANGE_SPEED,
    BW_ML_TAG_ACCEL,
    BW_ML_TAG_VANISH,
    BW_ML_TAG_WAIT, ///< The last command, and the first that holds an expression.
    BW_ML_TAG_DIRECTION,
    BW_ML_TAG_SPEED,
    BW_ML_TAG_HORIZONTAL,
    BW_ML_TAG_VERTICAL,
    BW_ML_TAG_TERM,
    BW_ML_TAG_TIMES,
    BW_ML_TAG_PARAM, ///< The last that holds an expression.
    BW_ML_TAG_BULLETML,
    BW_ML_TAG_COUNT,
} bw_ml_tag;

/// Links are indices of elements, or BW_NONE.
typedef struct bw_ml_element {
    bw_ml_tag tag;
    bw_ml_type type;
    bw_ml_place place;
    uint32_t parent, first_child, next_sibling;
    uint32_t label;      ///< An offset into the document's strings, or BW_NONE.
    uint32_t expression; ///< Its first term, if it holds one.
    uint32_t parameters; ///< The highest $n in it and below it.
    uint32_t bytes;      ///< From its start tag to its end tag.
} bw_ml_element;

typedef struct bw_ml_document {
    bw_ml_array elements; ///< In the file's order, so the root is first.
    bw_ml_array terms;
    bw_ml_array strings;
    bool horizontal;
} bw_ml_document;

/// Reads a file's bytes. Whether or not it succeeds, `document` must then be freed.
bool bw_ml_document_parse(bw_ml_document *document, bw_ml_report *report, const char *bytes,
                          size_t size);

void bw_ml_document_free(bw_ml_document *document);

const char *bw_ml_tag_name(bw_ml_tag tag);

static inline bool bw_ml_is_definition(bw_ml_tag tag) {
    return tag <= BW_ML_TAG_FIRE;
}

static inline bool bw_ml_is_reference(bw_ml_tag tag) {
    return tag >= BW_ML_TAG_ACTION_REF && tag <= BW_ML_TAG_FIRE_REF;
}

static inline bw_ml_tag bw_ml_referred_tag(bw_ml_tag reference) {
    return (bw_ml_tag)(reference - BW_ML_TAG_ACTION_REF);
}

static inline bool bw_ml_is_command(bw_ml_tag tag) {
    return tag <= BW_ML_TAG_WAIT;
}

static inline const bw_ml_element *bw_ml_element_at(const bw_ml_document *document,
                                                    uint32_t index) {
    return (const bw_ml_element *)document->elements.items + index;
}

/// An element's label, or null.
static inline const char *bw_ml_label_of(const bw_ml_document *document, uint32_t index) {
    const uint32_t offset = bw_ml_element_at(document, index)->label;
    return offset != BW_NONE ? (const char *)document->strings.items + offset : NULL;
}

#endif
