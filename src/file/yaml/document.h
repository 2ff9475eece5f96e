// A YAML document as a tree of nodes, with its aliases and merge keys resolved.
#ifndef BW_FILE_DOCUMENT_H
#define BW_FILE_DOCUMENT_H

#include "file/mistakes.h"
#include "file/storage.h"

enum { BW_YAML_MAX_DEPTH = 64, BW_YAML_MAX_ANCHORS = 262144 };

typedef enum bw_yaml_kind {
    BW_YAML_EMPTY, ///< Nothing, `~` or `null`. It has `text` too.
    BW_YAML_TEXT,
    BW_YAML_LIST,
    BW_YAML_MAP,
} bw_yaml_kind;

typedef struct bw_yaml {
    union {
        const char *text;
        const struct bw_yaml *items; ///< Of a map: key, value, key, value. Keys are distinct text.
    };
    bw_place place;
    uint32_t count; ///< Bytes, items or pairs.
    uint8_t kind;   ///< A bw_yaml_kind.
    bool is_quoted;
    /// The columns from `place` to the start of its text, plus 1; or 0 if it takes several lines.
    uint16_t margin;
} bw_yaml;

/// The most values, and bytes of text, in a document with its aliases written out.
typedef struct bw_yaml_limits {
    uint32_t values, text;
} bw_yaml_limits;

/// Parses a file's bytes into `store`. Returns the root, or null on a mistake.
const bw_yaml *bw_yaml_parse(const void *bytes, size_t size, bw_yaml_limits limits, bw_store *store,
                             bw_mistakes *mistakes);

/// The value of `key`, or null, also if `map` is null or no map. It is a linear search.
const bw_yaml *bw_yaml_get(const bw_yaml *map, const char *key);

/// Where a byte of a node's text is in the file; or where the node is, if that is not known.
bw_place bw_yaml_place_within(const bw_yaml *node, const char *byte);

static inline const bw_yaml *bw_yaml_key(const bw_yaml *map, size_t pair) {
    return &map->items[2 * pair];
}

static inline const bw_yaml *bw_yaml_value(const bw_yaml *map, size_t pair) {
    return &map->items[2 * pair + 1];
}

static inline bool bw_yaml_is(const bw_yaml *node, bw_yaml_kind kind) {
    return node && node->kind == kind;
}

#endif
