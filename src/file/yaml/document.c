// Builds a document's tree from libyaml's events, stopping as soon as it passes a limit.
//
// libyaml's own loader is not used: it finds anchors by linear search and has no limits. An alias
// shares its anchor's nodes, but counts toward the limits as a copy would.
#include "file/yaml/document.h"

#include "file/yaml/source.h"
#include "text/characters.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/// How much a value would be if its aliases were written out.
typedef struct extent {
    size_t values, text, depth;
} extent;

typedef struct anchor {
    bw_yaml node;
    extent size;
    bool is_complete;
} anchor;

/// A list or a map whose end has not come yet.
typedef struct open_node {
    bw_yaml node;
    size_t first_item; ///< In `pending`.
    extent before;     ///< The totals at its start.
    size_t depth;      ///< Of its deepest item so far.
    uint32_t anchor;
} open_node;

typedef struct builder {
    bw_yaml_limits limits;
    bw_store *store;
    bw_mistakes *mistakes;
    bw_array pending; ///< The finished items of all open nodes, then the documents' roots.
    bw_array anchors;
    bw_lookup anchor_names;
    size_t anchor_count; ///< With those that take an earlier one's name.
    bw_array order;      ///< Scratch for sorting a map's keys.
    open_node open[BW_YAML_MAX_DEPTH];
    size_t open_count;
    extent total;
    bool has_aliases;
} builder;

static bw_place place_of(yaml_mark_t mark) {
    return (bw_place){(uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static bool count_toward_limits(builder *build, extent size, bw_place place) {
    const char *aliases = build->has_aliases ? " once its aliases are expanded" : "";
    build->total.values += size.values;
    build->total.text += size.text;
    if (build->open_count + size.depth > BW_YAML_MAX_DEPTH) {
        return bw_mistake(build->mistakes, place, "nested too deeply: the depth limit is %d levels",
                          BW_YAML_MAX_DEPTH);
    }
    if (build->total.values > build->limits.values) {
        return bw_mistake(build->mistakes, place, "the file is too large%s: the limit is %u values",
                          aliases, (unsigned)build->limits.values);
    }
    if (build->total.text > build->limits.text) {
        return bw_mistake(build->mistakes, place, "the file is too large%s: the limit is %u bytes",
                          aliases, (unsigned)build->limits.text);
    }
    return true;
}

/// Writes the anchor's number to `number`, or BW_NOT_FOUND if there is no `name`.
static bool begin_anchor(builder *build, const yaml_char_t *name, bw_place place,
                         uint32_t *number) {
    *number = BW_NOT_FOUND;
    if (!name) {
        return true;
    }
    if (++build->anchor_count > BW_YAML_MAX_ANCHORS) {
        return bw_mistake(build->mistakes, place, "too many anchors: the limit is %d",
                          BW_YAML_MAX_ANCHORS);
    }
    const anchor incomplete = {0};
    const char *copy = bw_store_text(build->store, (const char *)name, strlen((const char *)name));
    *number = copy ? bw_lookup_add(&build->anchor_names, copy) : BW_NOT_FOUND;
    if (*number == BW_NOT_FOUND ||
        (*number == build->anchors.count &&
         !bw_array_add(&build->anchors, &incomplete, 1, sizeof incomplete))) {
        return bw_mistake_memory(build->mistakes, place);
    }
    ((anchor *)build->anchors.items)[*number] = incomplete;
    return true;
}

static bool finish_node(builder *build, bw_yaml node, extent size, uint32_t anchor_number) {
    if (anchor_number < build->anchors.count) {
        ((anchor *)build->anchors.items)[anchor_number] = (anchor){node, size, true};
    }
    if (build->open_count > 0 && build->open[build->open_count - 1].depth < size.depth) {
        build->open[build->open_count - 1].depth = size.depth;
    }
    return bw_array_add(&build->pending, &node, 1, sizeof node) ||
           bw_mistake_memory(build->mistakes, node.place);
}

static bool check_tag(builder *build, const yaml_char_t *tag, bw_place place) {
    static const char *const known[] = {YAML_NULL_TAG,
                                        YAML_BOOL_TAG,
                                        YAML_STR_TAG,
                                        YAML_INT_TAG,
                                        YAML_FLOAT_TAG,
                                        YAML_SEQ_TAG,
                                        YAML_MAP_TAG,
                                        "tag:yaml.org,2002:merge",
                                        "!"};
    bool is_known = tag == NULL;
    for (size_t i = 0; !is_known && i < sizeof known / sizeof *known; i++) {
        is_known = strcmp((const char *)tag, known[i]) == 0;
    }
    return is_known || bw_mistake(build->mistakes, place, "unknown tag '%.60s'", (const char *)tag);
}

static size_t count_characters(const char *text, const char *end) {
    size_t count = 0;
    for (; text < end; text++) {
        count += ((unsigned char)*text & 0xC0U) != 0x80U;
    }
    return count;
}

/// Counts back from a scalar's end, since an anchor or a tag may stand before its quote.
static uint16_t margin_of(const yaml_event_t *event, bool is_quoted) {
    const char *text = (const char *)event->data.scalar.value;
    const size_t width = event->end_mark.column - event->start_mark.column;
    const size_t taken = count_characters(text, text + event->data.scalar.length) + is_quoted;
    const bool is_known = event->end_mark.line == event->start_mark.line && width >= taken &&
                          width - taken < UINT16_MAX;
    return is_known ? (uint16_t)(width - taken + 1) : 0;
}

bw_place bw_yaml_place_within(const bw_yaml *node, const char *byte) {
    const size_t ahead = node->margin ? node->margin - 1 + count_characters(node->text, byte) : 0;
    return (bw_place){node->place.line, node->place.column + (uint32_t)ahead};
}

static bool add_scalar(builder *build, const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    const size_t length = event->data.scalar.length;
    const extent size = {1, length, 0};
    bw_yaml node = {.place = place_of(event->start_mark), .count = (uint32_t)length};
    uint32_t anchor_number = 0;
    if (!count_toward_limits(build, size, node.place) ||
        !check_tag(build, event->data.scalar.tag, node.place) ||
        !begin_anchor(build, event->data.scalar.anchor, node.place, &anchor_number)) {
        return false;
    }
    if (memchr(text, '\0', length)) {
        return bw_mistake(build->mistakes, node.place, "text may not hold a zero byte");
    }
    node.is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node.margin = margin_of(event, node.is_quoted);
    const bool is_null = length == 0 || strcmp(text, "~") == 0 || bw_text_is_word(text, "null");
    node.kind = is_null && !node.is_quoted ? BW_YAML_EMPTY : BW_YAML_TEXT;
    node.text = bw_store_text(build->store, text, length);
    return node.text ? finish_node(build, node, size, anchor_number)
                     : bw_mistake_memory(build->mistakes, node.place);
}

static bool add_alias(builder *build, const yaml_event_t *event) {
    const char *name = (const char *)event->data.alias.anchor;
    const bw_place place = place_of(event->start_mark);
    const uint32_t number = bw_lookup_find(&build->anchor_names, name);
    if (number >= build->anchors.count) {
        return bw_mistake_unknown_name(build->mistakes, place, "anchor for the alias", name,
                                       &build->anchor_names);
    }
    const anchor named = ((const anchor *)build->anchors.items)[number];
    if (!named.is_complete) {
        return bw_mistake(build->mistakes, place,
                          "the alias '%.127s' is inside its own anchor, so it is recursive", name);
    }
    build->has_aliases = true;
    return count_toward_limits(build, named.size, place) &&
           finish_node(build, named.node, named.size, BW_NOT_FOUND);
}

static bool open_collection(builder *build, bw_yaml_kind kind, bw_place place,
                            const yaml_char_t *anchor_name, const yaml_char_t *tag) {
    open_node opened = {.node = {.place = place, .kind = (uint8_t)kind},
                        .first_item = build->pending.count,
                        .before = build->total};
    if (!count_toward_limits(build, (extent){1, 0, 1}, place) || !check_tag(build, tag, place) ||
        !begin_anchor(build, anchor_name, place, &opened.anchor)) {
        return false;
    }
    build->open[build->open_count++] = opened;
    return true;
}

static bw_yaml *pending_item(const builder *build, size_t index) {
    return (bw_yaml *)build->pending.items + index;
}

static bool is_merge_key(const bw_yaml *key) {
    return key->kind == BW_YAML_TEXT && !key->is_quoted && strcmp(key->text, "<<") == 0;
}

/// Appends the pairs of the map, or of the list of maps, that a merge key names.
static bool append_merged(builder *build, bw_yaml merged) {
    const bool is_list = merged.kind == BW_YAML_LIST;
    const bw_yaml *maps = is_list ? merged.items : &merged;
    for (size_t i = 0; i < (is_list ? merged.count : 1); i++) {
        if (maps[i].kind != BW_YAML_MAP) {
            return bw_mistake(build->mistakes, maps[i].place,
                              "the merge key '<<' takes a map or a list of maps");
        }
        if (!bw_array_add(&build->pending, maps[i].items, 2 * (size_t)maps[i].count,
                          sizeof(bw_yaml))) {
            return bw_mistake_memory(build->mistakes, merged.place);
        }
    }
    return true;
}

/// Checks the keys of a map's own pairs, and appends the pairs that it merges after them.
static bool expand_merges(builder *build, size_t first, size_t own_end) {
    for (size_t i = first; i < own_end; i += 2) {
        const bw_yaml *key = pending_item(build, i);
        if (key->kind == BW_YAML_LIST || key->kind == BW_YAML_MAP) {
            return bw_mistake(build->mistakes, key->place,
                              "a key must be a name, not a list or map");
        }
        if (is_merge_key(key) && !append_merged(build, *pending_item(build, i + 1))) {
            return false;
        }
    }
    return true;
}

static int compare_keys(const void *left, const void *right) {
    const bw_yaml *a = *(const bw_yaml *const *)left;
    const bw_yaml *b = *(const bw_yaml *const *)right;
    const int order = strcmp(a->text, b->text);
    return order ? order : (a > b) - (a < b);
}

/// Refuses a key that the map repeats, and blanks the text of merged keys that are overridden.
static bool find_repeats(builder *build, size_t first, size_t own_end) {
    build->order.count = 0;
    for (size_t i = first; i < build->pending.count; i += 2) {
        const bw_yaml *key = pending_item(build, i);
        if (!bw_array_add(&build->order, &key, 1, sizeof(const bw_yaml *))) {
            return bw_mistake_memory(build->mistakes, key->place);
        }
    }
    bw_yaml **keys = build->order.items;
    qsort(keys, build->order.count, sizeof(bw_yaml *), compare_keys);
    const bw_yaml *kept = keys[0];
    for (size_t i = 1; i < build->order.count; i++) {
        if (strcmp(kept->text, keys[i]->text) != 0) {
            kept = keys[i];
        } else if (keys[i] >= pending_item(build, own_end)) {
            keys[i]->text = NULL;
        } else {
            return bw_mistake(build->mistakes, keys[i]->place,
                              "repeated key '%.127s'; it is a duplicate of the one on line %u",
                              kept->text, (unsigned)kept->place.line);
        }
    }
    return true;
}

/// Leaves a map's pending items as distinct pairs: its own, then the merged ones.
static bool settle_map(builder *build, size_t first) {
    const size_t own_end = build->pending.count;
    if (own_end == first) {
        return true;
    }
    if (!expand_merges(build, first, own_end) || !find_repeats(build, first, own_end)) {
        return false;
    }
    size_t kept = first;
    for (size_t i = first; i < build->pending.count; i += 2) {
        const bw_yaml *key = pending_item(build, i);
        if (key->text && !is_merge_key(key)) {
            memmove(pending_item(build, kept), key, 2 * sizeof *key);
            kept += 2;
        }
    }
    build->pending.count = kept;
    return true;
}

static bool close_collection(builder *build) {
    const open_node closed = build->open[--build->open_count];
    bw_yaml node = closed.node;
    if (node.kind == BW_YAML_MAP && !settle_map(build, closed.first_item)) {
        return false;
    }
    const size_t item_count = build->pending.count - closed.first_item;
    bw_yaml *items = bw_store_take(build->store, item_count, sizeof *items);
    if (!items) {
        return bw_mistake_memory(build->mistakes, node.place);
    }
    if (item_count > 0) {
        memcpy(items, pending_item(build, closed.first_item), item_count * sizeof *items);
    }
    build->pending.count = closed.first_item;
    node.items = items;
    node.count = (uint32_t)(node.kind == BW_YAML_MAP ? item_count / 2 : item_count);
    const extent size = {build->total.values - closed.before.values,
                         build->total.text - closed.before.text, closed.depth + 1};
    return finish_node(build, node, size, closed.anchor);
}

/// Empty documents, which a stray `---` makes, don't count.
static bool end_document(builder *build) {
    const bw_yaml *root = pending_item(build, build->pending.count - 1);
    if (root->kind == BW_YAML_EMPTY) {
        build->pending.count--;
    }
    return build->pending.count <= 1 ||
           bw_mistake(build->mistakes, root->place, "a second document; a file holds only one");
}

static bool take_event(builder *build, const yaml_event_t *event) {
    const bw_place place = place_of(event->start_mark);
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(build, event);
    case YAML_ALIAS_EVENT:
        return add_alias(build, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(build, BW_YAML_LIST, place, event->data.sequence_start.anchor,
                               event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return open_collection(build, BW_YAML_MAP, place, event->data.mapping_start.anchor,
                               event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_collection(build);
    case YAML_DOCUMENT_END_EVENT:
        return end_document(build);
    default:
        return true;
    }
}

/// libyaml's reader refuses bytes that are not text, and gives their offset instead of a place.
static void report_bad_text(const yaml_parser_t *parser, const bw_yaml_source *source,
                            bw_mistakes *mistakes) {
    const bool is_control = strstr(parser->problem, "control") != NULL;
    // The offset of any other problem can be within a character, but `offset` is at its start.
    const bw_place place = bw_yaml_place_of_byte(source, parser->offset);
    if (is_control && parser->problem_value != 0) {
        bw_mistake(mistakes, place, "the control character U+%04X is not allowed",
                   (unsigned)parser->problem_value);
    } else {
        bw_mistake(mistakes, place, "invalid UTF-%d: %s; save the file in the UTF-8 encoding",
                   8 * (int)source->width, is_control ? "a zero byte" : parser->problem);
    }
}

/// Whether libyaml's complaint is one of those that a wrong indent leads to.
static bool suggests_indentation(const yaml_parser_t *parser) {
    return (parser->context && strstr(parser->context, "parsing a block")) ||
           strstr(parser->problem, "not allowed in this context") ||
           strstr(parser->problem, "<document start>") || strstr(parser->problem, "expected ':'");
}

static void report_syntax(const yaml_parser_t *parser, const bw_yaml_source *source,
                          bw_mistakes *mistakes) {
    const bw_place place = place_of(parser->problem_mark);
    const bw_place start = place_of(parser->context_mark);
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        bw_mistake_memory(mistakes, place);
        return;
    }
    mistakes->is_lexical = !suggests_indentation(parser);
    if (parser->error == YAML_READER_ERROR) {
        report_bad_text(parser, source, mistakes);
        return;
    }
    if (bw_yaml_report_slip(source, place.line, mistakes)) {
        return;
    }
    const char *hint = mistakes->is_lexical ? "" : "; check the indentation";
    if (parser->buffer.pointer && *parser->buffer.pointer == '\t') {
        bw_mistake(mistakes, place, "a tab in the indentation; use spaces");
    } else if (parser->context) {
        bw_mistake(mistakes, place, "invalid YAML: %s %s that starts at line %u, column %u%s",
                   parser->problem, parser->context, (unsigned)start.line, (unsigned)start.column,
                   hint);
    } else {
        bw_mistake(mistakes, place, "invalid YAML: %s%s", parser->problem, hint);
    }
}

static void take_events(builder *build, const void *bytes, size_t size) {
    const bw_yaml_source source = bw_yaml_source_of(bytes, size);
    const unsigned char *input = bw_yaml_prepare(&source, &size, build->store, build->mistakes);
    if (!input) {
        return;
    }
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        bw_mistake_memory(build->mistakes, BW_FILE_START);
        return;
    }
    yaml_parser_set_input_string(&parser, input, size);
    for (bool goes_on = true; goes_on;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            report_syntax(&parser, &source, build->mistakes);
            break;
        }
        goes_on = take_event(build, &event) && event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}

const bw_yaml *bw_yaml_parse(const void *bytes, size_t size, bw_yaml_limits limits, bw_store *store,
                             bw_mistakes *mistakes) {
    builder build = {.limits = limits, .store = store, .mistakes = mistakes};
    bw_yaml *root = bw_store_take(store, 1, sizeof *root);
    if (!root) {
        bw_mistake_memory(mistakes, BW_FILE_START);
    } else {
        take_events(&build, bytes, size);
        const bw_yaml empty = {.text = "", .place = BW_FILE_START};
        *root = build.pending.count ? *pending_item(&build, 0) : empty;
    }
    free(build.pending.items);
    free(build.anchors.items);
    free(build.order.items);
    bw_lookup_free(&build.anchor_names);
    return bw_mistakes_any(mistakes) ? NULL : root;
}

const bw_yaml *bw_yaml_get(const bw_yaml *map, const char *key) {
    for (size_t i = 0; bw_yaml_is(map, BW_YAML_MAP) && i < map->count; i++) {
        if (strcmp(bw_yaml_key(map, i)->text, key) == 0) {
            return bw_yaml_value(map, i);
        }
    }
    return NULL;
}
