// Text as people save it: encodings, control characters, and numbers in any locale.
#ifndef BW_FILE_TEXT_H
#define BW_FILE_TEXT_H

#include "file/storage.h"

/// UTF-8 with no byte-order mark. It is not terminated.
typedef struct bw_text {
    const char *bytes;
    size_t size;
    bw_array converted; ///< Holds `bytes` if they had to be changed. Free its `items`.
} bw_text;

/// Views UTF-8, or converts UTF-16 or UTF-32 of either byte order. A broken code unit becomes a
/// byte that is not UTF-8. False if memory ran out.
bool bw_text_decode(bw_text *text, const void *bytes, size_t size);

#endif
