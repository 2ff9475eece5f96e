// Readies a file's bytes for libyaml.
#ifndef BW_FILE_SOURCE_H
#define BW_FILE_SOURCE_H

#include "file/mistakes.h"
#include "file/text.h"

/// Reports the first common slip up to `last_line` that would explain a syntax error there, such as
/// a pasted no-break space, and returns whether there was one. The text has been prepared.
bool bw_yaml_report_slip(const bw_text *text, uint32_t last_line, bw_mistakes *mistakes);

/// Decodes the bytes, and refuses, with a line and a column, what libyaml would refuse without one
/// or take too long over. Whatever the result, free `text->converted.items`.
bool bw_yaml_prepare(bw_text *text, const void *bytes, size_t size, bw_mistakes *mistakes);

#endif
