// Text as people save it: encodings, control characters, and numbers in any locale.
#include "file/text.h"

#include <string.h>

enum { LAST_CODE = 0x10FFFF };

typedef struct encoding {
    size_t width; ///< Bytes in a code unit.
    bool big_endian;
} encoding;

static uint32_t code_unit(const unsigned char *bytes, encoding from) {
    uint32_t unit = 0;
    for (size_t i = 0; i < from.width; i++) {
        unit = unit << 8 | bytes[from.big_endian ? i : from.width - 1 - i];
    }
    return unit;
}

/// A file opens with a byte-order mark or with ASCII, and either gives its encoding away.
static encoding detect_encoding(const unsigned char *bytes, size_t size) {
    static const encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
        const uint32_t first = size >= wide[i].width ? code_unit(bytes, wide[i]) : 0;
        if (first == 0xFEFF || (first > 0 && first < 0x80)) {
            return wide[i];
        }
    }
    return (encoding){1, false};
}

static bool is_surrogate(uint32_t code) {
    return code >= 0xD800 && code <= 0xDFFF;
}

static bool append_character(bw_array *utf8, uint32_t code) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned char bytes[4] = {0xFF};
    if (code > LAST_CODE || is_surrogate(code)) {
        return bw_array_add(utf8, bytes, 1, 1);
    }
    const size_t trailing = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = trailing; i > 0; i--) {
        bytes[i] = (unsigned char)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    bytes[0] = (unsigned char)(leads[trailing] | code);
    return bw_array_add(utf8, bytes, trailing + 1, 1);
}

static bool convert(bw_array *utf8, const unsigned char *bytes, size_t size, encoding from) {
    size_t at = 0;
    while (size - at >= from.width) {
        uint32_t code = code_unit(bytes + at, from);
        at += from.width;
        const uint32_t next = size - at >= from.width ? code_unit(bytes + at, from) : 0;
        if (code >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10) + (next & 0x3FF);
            at += from.width;
        }
        if (!append_character(utf8, code)) {
            return false;
        }
    }
    return at == size || append_character(utf8, LAST_CODE + 1);
}

bool bw_text_decode(bw_text *text, const void *bytes, size_t size) {
    *text = (bw_text){.bytes = size ? bytes : "", .size = size};
    const encoding from = detect_encoding(bytes, size);
    if (from.width > 1) {
        if (!convert(&text->converted, bytes, size, from)) {
            return false;
        }
        text->bytes = text->converted.items;
        text->size = text->converted.count;
    }
    while (text->size >= 3 && memcmp(text->bytes, "\xEF\xBB\xBF", 3) == 0) {
        text->bytes += 3;
        text->size -= 3;
    }
    // Some Windows tools still end a file with Ctrl-Z.
    if (text->size > 0 && text->bytes[text->size - 1] == '\x1A') {
        text->size--;
    }
    return true;
}
