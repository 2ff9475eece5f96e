// Builds the tree of a BulletML file from expat's callbacks.
//
// No handler for external entities is set, so expat opens nothing, and declaring an entity is a
// mistake, so nothing can expand.
#include "bulletml/document.h"

#include "bulletml/encoding.h"
#include "bulletml/expression.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Expat goes through a DOCTYPE's attributes for every element. BulletML's own DTD has a dozen.
#define MAX_DECLARED_ATTRIBUTES 64u

static const char *const tag_names[BW_ML_TAG_COUNT] = {
    "action",          "bullet",      "fire",  "actionRef", "bulletRef", "fireRef",   "repeat",
    "changeDirection", "changeSpeed", "accel", "vanish",    "wait",      "direction", "speed",
    "horizontal",      "vertical",    "term",  "times",     "param",     "bulletml"};

static const char *const type_names[] = {"", "aim", "absolute", "relative", "sequence"};

/// An element whose end has not been read yet.
typedef struct open_element {
    uint32_t index;
    uint32_t last_child;
    uint32_t text_start;
    XML_Index first_byte;
} open_element;

typedef struct reader {
    XML_Parser parser;
    bw_ml_document *document;
    bw_ml_report *report;
    bw_ml_array text; ///< Of all the open elements, one after another.
    uint32_t skipped_lines;
    uint32_t declared_attributes;
    uint32_t depth;
    open_element open[BW_ML_MAX_DEPTH];
} reader;

const char *bw_ml_tag_name(bw_ml_tag tag) {
    return tag_names[tag];
}

static bw_ml_element *element_at(const reader *r, uint32_t index) {
    return (bw_ml_element *)r->document->elements.items + index;
}

static bw_ml_place here(const reader *r) {
    return (bw_ml_place){(uint32_t)XML_GetCurrentLineNumber(r->parser) + r->skipped_lines,
                         (uint32_t)XML_GetCurrentColumnNumber(r->parser) + 1};
}

/// The index of `name` in `names`, or `count`.
static uint32_t find_name(const char *const *names, uint32_t count, const char *name) {
    uint32_t index = 0;
    while (index < count && strcmp(names[index], name) != 0) {
        index++;
    }
    return index;
}

/// How many pairs of neighbouring letters two names share, in either case, less those they don't.
static int likeness(const char *known, const char *name) {
    int shared = 0;
    for (const char *k = known; k[1] != '\0'; k++) {
        const char *n = name;
        while (n[1] != '\0' && ((n[0] | 32) != (k[0] | 32) || (n[1] | 32) != (k[1] | 32))) {
            n++;
        }
        shared += n[1] != '\0';
    }
    return 4 * shared + 2 * ((known[0] | 32) == (name[0] | 32)) -
           (int)(strlen(known) + strlen(name));
}

static bool refuse_tag(const reader *r, const char *whole_name) {
    char name[61];
    (void)snprintf(name, sizeof name, "%s", whole_name);
    const char *nearest = tag_names[0];
    for (size_t i = 1; i < BW_ML_TAG_COUNT; i++) {
        nearest = likeness(tag_names[i], name) > likeness(nearest, name) ? tag_names[i] : nearest;
    }
    if (likeness(nearest, name) < -2) {
        return bw_ml_fail(r->report, here(r), "unknown element <%s>", name);
    }
    return bw_ml_fail(r->report, here(r), "unknown element <%s>; did you mean <%s>?", name,
                      nearest);
}

static bool read_type(reader *r, bw_ml_element *element, const char *value) {
    if (element->tag == BW_ML_TAG_BULLETML) {
        r->document->horizontal = strcmp(value, "horizontal") == 0;
        if (!r->document->horizontal && strcmp(value, "vertical") != 0 &&
            strcmp(value, "none") != 0) {
            bw_ml_warn(r->report, element->place, "unknown type \"%.60s\" is taken as vertical",
                       value);
        }
        return true;
    }
    const uint32_t type = find_name(type_names, BW_COUNT_OF(type_names), value);
    if (type == BW_COUNT_OF(type_names)) {
        return bw_ml_fail(r->report, element->place,
                          "unknown type \"%.60s\": use aim, absolute, relative or sequence", value);
    }
    element->type = (bw_ml_type)type;
    return true;
}

static bool read_attribute(reader *r, bw_ml_element *element, const char *name, const char *value) {
    if (strcmp(name, "type") == 0) {
        return read_type(r, element, value);
    }
    if (strcmp(name, "label") == 0) {
        element->label = r->document->strings.count;
        return bw_ml_append(r->report, &r->document->strings, value, strlen(value) + 1);
    }
    if (strcmp(name, "xmlns") != 0 && strchr(name, ':') == NULL) {
        bw_ml_warn(r->report, element->place, "unknown attribute \"%.60s\" is ignored", name);
    }
    return true;
}

static void link_to_parent(reader *r, uint32_t index) {
    open_element *const parent = &r->open[r->depth - 1];
    element_at(r, index)->parent = parent->index;
    if (parent->last_child == BW_NONE) {
        element_at(r, parent->index)->first_child = index;
    } else {
        element_at(r, parent->last_child)->next_sibling = index;
    }
    parent->last_child = index;
}

static bool begin_element(reader *r, const char *name, const char **attributes) {
    const bw_ml_tag tag = (bw_ml_tag)find_name(tag_names, BW_ML_TAG_COUNT, name);
    if (r->depth == 0 && tag != BW_ML_TAG_BULLETML) {
        return bw_ml_fail(r->report, here(r), "the root is <%.60s>, but must be <bulletml>", name);
    }
    if (tag == BW_ML_TAG_COUNT) {
        return refuse_tag(r, name);
    }
    if (r->depth == BW_ML_MAX_DEPTH) {
        return bw_ml_fail(r->report, here(r), "elements nest more than %u deep", BW_ML_MAX_DEPTH);
    }
    bw_ml_element element = {.tag = tag, .place = here(r), .label = BW_NONE};
    element.parent = element.first_child = element.next_sibling = BW_NONE;
    // Defaults from a DOCTYPE follow those that are written, and the reference never sees them.
    const int written = XML_GetSpecifiedAttributeCount(r->parser);
    for (int i = 0; i < written; i += 2) {
        if (!read_attribute(r, &element, attributes[i], attributes[i + 1])) {
            return false;
        }
    }
    const uint32_t index = r->document->elements.count;
    if (!bw_ml_append(r->report, &r->document->elements, &element, 1)) {
        return false;
    }
    if (r->depth > 0) {
        link_to_parent(r, index);
    }
    r->open[r->depth++] =
        (open_element){index, BW_NONE, r->text.count, XML_GetCurrentByteIndex(r->parser)};
    return true;
}

static bool read_text(reader *r, bw_ml_element *element, const char *text) {
    if (element->tag >= BW_ML_TAG_WAIT && element->tag <= BW_ML_TAG_PARAM) {
        element->expression = r->document->terms.count;
        return bw_ml_compile_expression(r->report, element->place, tag_names[element->tag], text,
                                        &r->document->terms, &element->parameters);
    }
    text += strspn(text, " \t\r\n");
    if (*text != '\0') {
        bw_ml_warn(r->report, element->place, "the text \"%.20s\" in <%s> is ignored", text,
                   tag_names[element->tag]);
    }
    return true;
}

static bool end_element(reader *r) {
    const open_element open = r->open[--r->depth];
    bw_ml_element *const element = element_at(r, open.index);
    if (!bw_ml_append(r->report, &r->text, "", 1) ||
        !read_text(r, element, (const char *)r->text.items + open.text_start)) {
        return false;
    }
    r->text.count = open.text_start;
    element->bytes = (uint32_t)(XML_GetCurrentByteIndex(r->parser) - open.first_byte);
    if (element->parent != BW_NONE) {
        bw_ml_element *const parent = element_at(r, element->parent);
        parent->parameters = bw_max_u32(parent->parameters, element->parameters);
    }
    return true;
}

// Expat may still call a handler or two after it has been told to stop.

static void XMLCALL on_start(void *context, const XML_Char *name, const XML_Char **attributes) {
    reader *const r = context;
    if (!bw_ml_failed(r->report) && !begin_element(r, name, attributes)) {
        (void)XML_StopParser(r->parser, XML_FALSE);
    }
}

static void XMLCALL on_end(void *context, const XML_Char *name) {
    reader *const r = context;
    (void)name;
    if (!bw_ml_failed(r->report) && !end_element(r)) {
        (void)XML_StopParser(r->parser, XML_FALSE);
    }
}

static void XMLCALL on_text(void *context, const XML_Char *text, int length) {
    reader *const r = context;
    if (!bw_ml_append(r->report, &r->text, text, (size_t)length)) {
        (void)XML_StopParser(r->parser, XML_FALSE);
    }
}

static void XMLCALL on_entity_use(void *context, const XML_Char *name, int is_parameter) {
    reader *const r = context;
    (void)is_parameter;
    bw_ml_fail(r->report, here(r), "entity \"%.60s\" is not allowed: entities are never expanded",
               name);
    (void)XML_StopParser(r->parser, XML_FALSE);
}

static void XMLCALL on_entity(void *context, const XML_Char *name, int is_parameter,
                              const XML_Char *value, int length, const XML_Char *base,
                              const XML_Char *system_id, const XML_Char *public_id,
                              const XML_Char *notation) {
    (void)value, (void)length, (void)base, (void)system_id, (void)public_id, (void)notation;
    on_entity_use(context, name, is_parameter);
}

static void XMLCALL on_declared_attribute(void *context, const XML_Char *element,
                                          const XML_Char *name, const XML_Char *type,
                                          const XML_Char *value, int is_required) {
    reader *const r = context;
    (void)element, (void)name, (void)type, (void)value, (void)is_required;
    if (++r->declared_attributes > MAX_DECLARED_ATTRIBUTES) {
        bw_ml_fail(r->report, here(r), "the DOCTYPE declares more than %u attributes",
                   MAX_DECLARED_ATTRIBUTES);
        (void)XML_StopParser(r->parser, XML_FALSE);
    }
}

static void report_malformed(const reader *r) {
    const enum XML_Error code = XML_GetErrorCode(r->parser);
    if (r->depth > 0 && (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS)) {
        const bw_ml_element *const open = element_at(r, r->open[r->depth - 1].index);
        bw_ml_fail(r->report, here(r), "malformed XML: <%s> from line %u is not closed",
                   tag_names[open->tag], open->place.line);
    } else {
        bw_ml_fail(r->report, here(r), "malformed XML: %s", XML_ErrorString(code));
    }
}

static void run_parser(reader *r, const bw_ml_text *text) {
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_start, on_end);
    XML_SetCharacterDataHandler(r->parser, on_text);
    XML_SetEntityDeclHandler(r->parser, on_entity);
    XML_SetAttlistDeclHandler(r->parser, on_declared_attribute);
    XML_SetSkippedEntityHandler(r->parser, on_entity_use);
    if (XML_Parse(r->parser, text->bytes, (int)text->size, XML_TRUE) != XML_STATUS_OK) {
        report_malformed(r);
    }
}

bool bw_ml_document_parse(bw_ml_document *document, bw_ml_report *report, const char *bytes,
                          size_t size) {
    *document = (bw_ml_document){.elements.item_size = sizeof(bw_ml_element),
                                 .terms.item_size = sizeof(bw_ml_term),
                                 .strings.item_size = 1};
    const bw_ml_text text = bw_ml_decode(bytes, size);
    reader r = {.parser = XML_ParserCreate(text.encoding),
                .document = document,
                .report = report,
                .text.item_size = 1,
                .skipped_lines = text.skipped_lines};
    if (r.parser != NULL) {
        run_parser(&r, &text);
        XML_ParserFree(r.parser);
    } else {
        bw_ml_fail(report, BW_ML_FILE_START, "out of memory");
    }
    free(r.text.items);
    free(text.converted);
    return !bw_ml_failed(report);
}

void bw_ml_document_free(bw_ml_document *document) {
    free(document->elements.items);
    free(document->terms.items);
    free(document->strings.items);
}
