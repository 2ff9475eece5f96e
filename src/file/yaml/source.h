// A YAML file's raw text, for what libyaml leaves undone: finding the place and the likely cause of
// an error, and JSON's escapes of surrogate pairs.
#ifndef BW_FILE_SOURCE_H
#define BW_FILE_SOURCE_H

#include "file/mistakes.h"

/// Text as code units, of UTF-8 or UTF-16, after any byte-order mark. Nothing here decodes it: all
/// that is looked for is ASCII, which is one unit in both.
typedef struct bw_yaml_source {
    const unsigned char *bytes; ///< The whole file.
    size_t first;               ///< The offset of the first unit.
    size_t count;               ///< Of units.
    size_t width;               ///< The bytes in a unit.
    size_t low;                 ///< Which of them is the least significant.
} bw_yaml_source;

/// Views the bytes in the encoding that libyaml takes them to have.
bw_yaml_source bw_yaml_source_of(const void *bytes, size_t size);

/// Unit number `at`, or 0 past the end.
uint32_t bw_yaml_unit(const bw_yaml_source *source, size_t at);

/// The place of the byte at `offset`.
bw_place bw_yaml_place_of_byte(const bw_yaml_source *source, size_t offset);

/// Reports the first common slip up to `last_line` that would explain a syntax error there, such as
/// a pasted no-break space, and returns whether there was one.
bool bw_yaml_report_slip(const bw_yaml_source *source, uint32_t last_line, bw_mistakes *mistakes);

/// Returns the bytes to give libyaml and updates their `size`, or returns null on a mistake.
/// If they had to be changed they are a copy in `store`, with the same lines and columns.
const void *bw_yaml_prepare(const bw_yaml_source *source, size_t *size, bw_store *store,
                            bw_mistakes *mistakes);

#endif
