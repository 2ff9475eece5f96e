// Builds the tree of a BulletML file from expat's callbacks.
//
// No handler for external entities is set, so expat opens nothing, and declaring an entity is a
// mistake, so nothing can expand.
#include "bulletml/document.h"

#include "bulletml/charset.h"
#include "bulletml/expression.h"
#include "text/characters.h"
#include "text/spelling.h"

#include <expat.h>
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
    bw_ml_array text;       ///< Of all the open elements, one after another.
    uint32_t skipped_lines; ///< Blank ones before the XML declaration, which expat never sees.
    uint32_t skipped_depth; ///< How many open elements are, or are inside, one that is skipped.
    uint32_t own_namespace; ///< The root's `xmlns`, in the document's strings, or BW_NONE.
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

static bw_ml_tag find_tag(const char *name) {
    uint32_t tag = 0;
    while (tag < BW_ML_TAG_COUNT && strcmp(tag_names[tag], name) != 0) {
        tag++;
    }
    return (bw_ml_tag)tag;
}

/// The element's own `xmlns`, or null.
static const char *declared_namespace(const reader *r, const char **attributes) {
    for (int i = 0; i < XML_GetSpecifiedAttributeCount(r->parser); i += 2) {
        if (strcmp(attributes[i], "xmlns") == 0) {
            return attributes[i + 1];
        }
    }
    return NULL;
}

/// Expat's own handling of namespaces is not used, since it refuses a prefix that is not declared.
static bool is_foreign(const reader *r, const char *name, const char **attributes) {
    const char *const space = declared_namespace(r, attributes);
    const char *const strings = r->document->strings.items;
    const bool is_own =
        space == NULL || space[0] == '\0' || strstr(space, "bulletml") != NULL ||
        (r->own_namespace != BW_NONE && strcmp(space, strings + r->own_namespace) == 0);
    return strchr(name, ':') != NULL || !is_own;
}

/// Games add elements such as <size> and <option>, which must not pass for <fire> and <action>. So
/// a typo is one edit, or two in a long name with the right initial, or a name cut short.
static bool is_typo(const bw_suggestion *spelling) {
    const char *const name = spelling->wrong;
    const size_t length = strlen(name);
    return spelling->nearest != NULL &&
           (spelling->distance <= 1 || strncmp(name, spelling->nearest, length) == 0 ||
            (spelling->distance == 2 && length >= 6 &&
             bw_text_lower(name[0]) == spelling->nearest[0]));
}

/// Skips an element that is not BulletML's, with all that it holds, unless it is a typo.
static bool skip_element(reader *r, const char *name, bool is_foreign_element) {
    bw_suggestion spelling = {.wrong = name};
    for (size_t i = 0; i < BW_ML_TAG_COUNT && !is_foreign_element; i++) {
        bw_suggestion_offer(&spelling, tag_names[i]);
    }
    if (is_typo(&spelling)) {
        return bw_ml_fail(r->report, here(r), "unknown element <%.60s>; did you mean <%s>?", name,
                          spelling.nearest);
    }
    bw_ml_warn(r->report, here(r), "the element <%.60s> is not BulletML's, and is skipped", name);
    r->skipped_depth = 1;
    return true;
}

static bool read_type(reader *r, bw_ml_element *element, const char *value) {
    if (element->tag == BW_ML_TAG_BULLETML) {
        r->document->horizontal = bw_text_is_word(value, "horizontal");
        if (!r->document->horizontal && !bw_text_is_word(value, "vertical") &&
            !bw_text_is_word(value, "none")) {
            bw_ml_warn(r->report, element->place, "unknown type \"%.60s\" is taken as vertical",
                       value);
        }
        return true;
    }
    for (size_t type = 0; type < BW_COUNT_OF(type_names); type++) {
        if (bw_text_is_word(value, type_names[type])) {
            element->type = (bw_ml_type)type;
            return true;
        }
    }
    return bw_ml_fail(r->report, element->place,
                      "unknown type \"%.60s\": use aim, absolute, relative or sequence", value);
}

/// Adds text to the document's strings, and writes where it is to `offset`.
static bool keep_string(reader *r, const char *text, uint32_t *offset) {
    *offset = r->document->strings.count;
    return bw_ml_append(r->report, &r->document->strings, text, strlen(text) + 1);
}

static bool read_attribute(reader *r, bw_ml_element *element, const char *name, const char *value) {
    if (strcmp(name, "type") == 0) {
        return read_type(r, element, value);
    }
    if (strcmp(name, "label") == 0) {
        return keep_string(r, value, &element->label);
    }
    if (strcmp(name, "xmlns") == 0 && r->depth == 0) {
        return keep_string(r, value, &r->own_namespace);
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
    const bw_ml_tag tag = find_tag(name);
    if (r->depth == 0 && tag != BW_ML_TAG_BULLETML) {
        return bw_ml_fail(r->report, here(r), "the root is <%.60s>, but must be <bulletml>", name);
    }
    if (r->depth + r->skipped_depth == BW_ML_MAX_DEPTH) {
        return bw_ml_fail(r->report, here(r), "elements nest more than %u deep", BW_ML_MAX_DEPTH);
    }
    if (r->skipped_depth > 0) {
        r->skipped_depth++;
        return true;
    }
    const bool is_foreign_element = r->depth > 0 && is_foreign(r, name, attributes);
    if (is_foreign_element || tag == BW_ML_TAG_COUNT) {
        return skip_element(r, name, is_foreign_element);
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
    text += strspn(text, " \t\r\n");
    if (element->tag == BW_ML_TAG_DIRECTION && *text == '\0') {
        text = "0";
    }
    if (element->tag >= BW_ML_TAG_WAIT && element->tag <= BW_ML_TAG_PARAM) {
        element->expression = r->document->terms.count;
        return bw_ml_compile_expression(r->report, element->place, tag_names[element->tag], text,
                                        &r->document->terms, &element->parameters);
    }
    if (*text != '\0') {
        bw_ml_warn(r->report, element->place, "the text \"%.20s\" in <%s> is ignored", text,
                   tag_names[element->tag]);
    }
    return true;
}

static bool end_element(reader *r) {
    if (r->skipped_depth > 0) {
        r->skipped_depth--;
        return true;
    }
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
    if (r->skipped_depth == 0 && !bw_ml_append(r->report, &r->text, text, (size_t)length)) {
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

/// The byte at which expat stopped, if that starts no character of UTF-8; or else 0.
static unsigned stray_byte(const reader *r, const char *bytes, size_t size) {
    const size_t at = (size_t)XML_GetCurrentByteIndex(r->parser);
    uint32_t code = 0;
    return at < size && bw_text_character(bytes + at, size - at, &code) == 0
               ? (unsigned char)bytes[at]
               : 0;
}

static void report_malformed(const reader *r, const char *bytes, size_t size) {
    static const char remedy[] = "save the file as UTF-8, and declare that encoding or none";
    const enum XML_Error code = XML_GetErrorCode(r->parser);
    const unsigned stray = code == XML_ERROR_INVALID_TOKEN ? stray_byte(r, bytes, size) : 0;
    if (r->depth > 0 && r->skipped_depth == 0 &&
        (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS)) {
        const bw_ml_element *const open = element_at(r, r->open[r->depth - 1].index);
        bw_ml_fail(r->report, here(r), "malformed XML: <%s> from line %u is not closed",
                   tag_names[open->tag], open->place.line);
    } else if (code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING) {
        bw_ml_fail(r->report, here(r), "%s; %s", XML_ErrorString(code), remedy);
    } else if (stray != 0) {
        bw_ml_fail(r->report, here(r), "the byte 0x%02X is not valid in the file's encoding; %s",
                   stray, remedy);
    } else {
        bw_ml_fail(r->report, here(r), "malformed XML: %s", XML_ErrorString(code));
    }
}

/// Passes blank lines before an XML declaration, which XML forbids but pasted files often have.
static void skip_to_declaration(reader *r, const char **bytes, size_t *size) {
    uint32_t lines = 0;
    size_t at = *size >= 3 && memcmp(*bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; // A byte-order mark.
    const size_t first = at;
    for (; at < *size && (*bytes)[at] != '\0' && strchr(" \t\r\n", (*bytes)[at]) != NULL; at++) {
        lines += (*bytes)[at] == '\n';
    }
    if (at > first && *size - at >= 5 && memcmp(*bytes + at, "<?xml", 5) == 0) {
        r->skipped_lines = lines;
        *bytes += at;
        *size -= at;
    }
}

static void run_parser(reader *r, const char *bytes, size_t size) {
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_start, on_end);
    XML_SetCharacterDataHandler(r->parser, on_text);
    XML_SetEntityDeclHandler(r->parser, on_entity);
    XML_SetAttlistDeclHandler(r->parser, on_declared_attribute);
    XML_SetSkippedEntityHandler(r->parser, on_entity_use);
    XML_SetUnknownEncodingHandler(r->parser, bw_ml_describe_charset, NULL);
    skip_to_declaration(r, &bytes, &size);
    size -= size > 0 && bytes[size - 1] == '\x1A'; // DOS editors end a file with Ctrl-Z.
    if (XML_Parse(r->parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK) {
        report_malformed(r, bytes, size);
    }
}

bool bw_ml_document_parse(bw_ml_document *document, bw_ml_report *report, const char *bytes,
                          size_t size) {
    *document = (bw_ml_document){.elements.item_size = sizeof(bw_ml_element),
                                 .terms.item_size = sizeof(bw_term),
                                 .strings.item_size = 1};
    reader r = {.parser = XML_ParserCreate(NULL),
                .document = document,
                .report = report,
                .text.item_size = 1,
                .own_namespace = BW_NONE};
    if (r.parser != NULL) {
        run_parser(&r, bytes, size);
        XML_ParserFree(r.parser);
    } else {
        bw_ml_fail(report, BW_ML_FILE_START, "out of memory");
    }
    free(r.text.items);
    return !bw_ml_failed(report);
}

void bw_ml_document_free(bw_ml_document *document) {
    free(document->elements.items);
    free(document->terms.items);
    free(document->strings.items);
}
