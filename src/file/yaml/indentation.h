// Finds the line whose indentation is behind a mistake.
//
// A wrong indent is often noticed on another line, or is valid YAML that puts a key in the wrong
// map. So the lines around the mistake, and any that look odd, are shifted, one at a time, to see
// which shift mends it.
#ifndef BW_FILE_INDENTATION_H
#define BW_FILE_INDENTATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// A line, and how far it should be indented. `line` is 0 if none was found.
typedef struct bw_yaml_misindent {
    uint32_t line;
    uint32_t spaces, right_spaces;
} bw_yaml_misindent;

/// For a mistake on `line`, looks for a line that, shifted alone or with those below it, makes a
/// file that `is_valid` accepts. It gives up on large files, and after a bounded number of tries.
bw_yaml_misindent bw_yaml_find_misindent(const void *bytes, size_t size, uint32_t line,
                                         bool (*is_valid)(const void *bytes, size_t size));

#endif
