// Finds a file's encoding. Those that expat lacks, such as Shift_JIS and EUC-JP, go through iconv.
//
// Many files declare nothing, or the wrong thing, above Japanese comments. What cannot be converted
// is read as Latin-1: markup is ASCII in all of these encodings, and equal labels stay equal.
#include "bulletml/encoding.h"

#include <stdlib.h>
#include <string.h>

#ifdef BW_HAS_ICONV
#include <iconv.h>
#endif

static bool starts_with(const bw_ml_text *text, const char *prefix, size_t length) {
    return text->size >= length && memcmp(text->bytes, prefix, length) == 0;
}

static void skip(bw_ml_text *text, size_t length) {
    text->bytes += length;
    text->size -= length;
}

static bool is_one_of(const bw_ml_text *text, const char *characters) {
    return text->size > 0 && text->bytes[0] != '\0' && strchr(characters, text->bytes[0]) != NULL;
}

static bool is_utf16(const bw_ml_text *text) {
    return starts_with(text, "\xFF\xFE", 2) || starts_with(text, "\xFE\xFF", 2) ||
           starts_with(text, "<\0", 2) || starts_with(text, "\0<", 2);
}

/// Whether each lead byte has its trail bytes, which text in any other encoding soon fails.
static bool looks_like_utf8(const bw_ml_text *text) {
    unsigned due = 0;
    for (size_t i = 0; i < text->size; i++) {
        const unsigned char byte = (unsigned char)text->bytes[i];
        if (((byte & 0xC0) == 0x80) != (due > 0) || byte == 0xC0 || byte == 0xC1 || byte > 0xF4) {
            return false;
        }
        due = due > 0 ? due - 1 : (unsigned)((byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0));
    }
    return due == 0;
}

#ifdef BW_HAS_ICONV
/// Copies the encoding that the XML declaration names, or nothing, to `name`.
static void read_declaration(bw_ml_text text, char *name, size_t capacity) {
    size_t length = 0;
    if (starts_with(&text, "<?xml", 5)) {
        while (text.size > 0 && !is_one_of(&text, ">") && !starts_with(&text, "encoding", 8)) {
            skip(&text, 1);
        }
        while (text.size > 0 && !is_one_of(&text, ">\"'")) {
            skip(&text, 1);
        }
        skip(&text, is_one_of(&text, "\"'"));
        while (text.size > 0 && !is_one_of(&text, ">\"'/") && length + 1 < capacity) {
            name[length++] = text.bytes[0];
            skip(&text, 1);
        }
    }
    name[length] = '\0';
}

/// Replaces `text` with its UTF-8, if all of it is valid in the encoding that it declares.
static bool convert(bw_ml_text *text) {
    char name[41];
    read_declaration(*text, name, sizeof name);
    if (text->size == 0 || name[0] == '\0') {
        return false;
    }
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1) {
        return false;
    }
    // The input is copied behind the output, since iconv wants it writable.
    const size_t capacity = 3 * text->size;
    char *const buffer = malloc(capacity + text->size);
    if (buffer != NULL) {
        char *in = memcpy(buffer + capacity, text->bytes, text->size);
        char *out = buffer;
        size_t in_left = text->size;
        size_t out_left = capacity;
        if (iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1) {
            text->bytes = text->converted = buffer;
            text->size = capacity - out_left;
        } else {
            free(buffer);
        }
    }
    (void)iconv_close(converter);
    return text->converted != NULL;
}
#else
static bool convert(bw_ml_text *text) {
    (void)text;
    return false;
}
#endif

bw_ml_text bw_ml_decode(const char *bytes, size_t size) {
    bw_ml_text text = {.bytes = bytes, .size = size, .encoding = "UTF-8"};
    if (is_utf16(&text)) {
        text.encoding = "UTF-16";
        return text;
    }
    while (starts_with(&text, "\xEF\xBB\xBF", 3)) {
        skip(&text, 3);
    }
    while (is_one_of(&text, " \t\r\n")) {
        text.skipped_lines += text.bytes[0] == '\n';
        skip(&text, 1);
    }
    // DOS editors end a file with Ctrl-Z.
    if (text.size > 0 && text.bytes[text.size - 1] == '\x1A') {
        text.size--;
    }
    if (!looks_like_utf8(&text) && !convert(&text)) {
        text.encoding = "ISO-8859-1";
    }
    return text;
}
