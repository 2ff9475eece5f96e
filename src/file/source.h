// Readies a file's bytes for libyaml.
#ifndef BW_FILE_SOURCE_H
#define BW_FILE_SOURCE_H

#include "mistakes.h"
#include "text.h"

/// The first no-break space that indents a line or follows a colon or a dash, as in text that was
/// pasted from a web page. Its line is UINT32_MAX if there is none. The text has been prepared.
bw_place bw_yaml_find_false_space(const bw_text *text);

/// Decodes the bytes, and refuses, with a line and a column, what libyaml would refuse without one
/// or take too long over. Whatever the result, free `text->converted.items`.
bool bw_yaml_prepare(bw_text *text, const void *bytes, size_t size, bw_mistakes *mistakes);

#endif
