// Turns the bytes of a file into text that expat can read.
#ifndef BW_BULLETML_ENCODING_H
#define BW_BULLETML_ENCODING_H

#include "bulletml/report.h"

typedef struct bw_ml_text {
    const char *bytes;
    size_t size;
    const char *encoding;   ///< One that expat knows. It overrides the file's declaration.
    char *converted;        ///< To be freed; null if `bytes` are the file's own.
    uint32_t skipped_lines; ///< Blank ones before `bytes`, where XML allows none.
} bw_ml_text;

bw_ml_text bw_ml_decode(const char *bytes, size_t size);

#endif
