// Readies a file's bytes for libyaml.
#include "file/yaml/source.h"

#include "text/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// libyaml compares each %TAG directive with all those before it.
enum { MAX_DIRECTIVES = 64 };

/// The lengths of JSON's \uD83D\uDE00 and of YAML's \U0001F600.
enum { PAIR_LENGTH = 12, ESCAPE_LENGTH = 10 };

static bool yaml_allows(uint32_t code) {
    if (code < 0x20) {
        return code == '\t' || code == '\n' || code == '\r';
    }
    return (code < 0x7F || code > 0x9F || code == 0x85) && code != 0xFFFE && code != 0xFFFF;
}

static void move_past(bw_place *place, uint32_t previous, uint32_t code) {
    place->line += code == '\r' || (code == '\n' && previous != '\r');
    place->column = code == '\r' || code == '\n' ? 1 : place->column + 1;
}

static bool has_at(const bw_text *text, size_t at, const char *wanted) {
    const size_t length = strlen(wanted);
    return text->size - at >= length && memcmp(text->bytes + at, wanted, length) == 0;
}

/// The slip that begins at `at`, or null. `previous` is a line break at the start of a line.
static const char *slip_at(const bw_text *text, size_t at, uint32_t previous) {
    const bool starts_line = previous == '\n' || previous == '\r';
    const bool starts_word = starts_line || previous == ' ' || previous == '\t';
    if (has_at(text, at, "\xC2\xA0") && (starts_line || previous == ':' || previous == '-')) {
        return "a no-break space; use an ordinary one";
    }
    if (starts_line && has_at(text, at, "```")) {
        return "a Markdown fence; remove this line";
    }
    if (starts_word && (has_at(text, at, "// ") || has_at(text, at, "/* "))) {
        return "comments start with '#'";
    }
    return has_at(text, at, "color: #") ? "a colour needs quotes, or its '#' starts a comment"
                                        : NULL;
}

bool bw_yaml_report_slip(const bw_text *text, uint32_t last_line, bw_mistakes *mistakes) {
    bw_place place = BW_FILE_START;
    uint32_t previous = '\n';
    uint32_t commented_line = 0;
    for (size_t at = 0; at < text->size && place.line <= last_line;) {
        const char *slip = place.line != commented_line ? slip_at(text, at, previous) : NULL;
        if (slip) {
            bw_mistake(mistakes, place, "invalid YAML: %s", slip);
            return true;
        }
        uint32_t code = 0;
        at += bw_text_character(text->bytes + at, text->size - at, &code);
        commented_line = code == '#' && previous != '"' ? place.line : commented_line;
        move_past(&place, previous, code);
        previous = code;
    }
    return false;
}

static bool check_characters(const bw_text *text, bw_mistakes *mistakes) {
    bw_place place = BW_FILE_START;
    uint32_t previous = 0;
    size_t directives = 0;
    for (size_t at = 0; at < text->size;) {
        uint32_t code = (unsigned char)text->bytes[at];
        const size_t length =
            code < 0x80 ? 1 : bw_text_character(text->bytes + at, text->size - at, &code);
        if (length == 0) {
            return bw_mistake(mistakes, place, "invalid UTF-8 or UTF-16; save the file as UTF-8");
        }
        if (!yaml_allows(code)) {
            return bw_mistake(mistakes, place, "the control character U+%04X is not allowed",
                              (unsigned)code);
        }
        if (code == '%' && has_at(text, at, "%TAG") && ++directives > MAX_DIRECTIVES) {
            return bw_mistake(mistakes, place, "too many %%TAG directives: the limit is %d",
                              MAX_DIRECTIVES);
        }
        move_past(&place, previous, code);
        previous = code;
        at += length;
    }
    return true;
}

static bool is_json(const bw_text *text) {
    size_t at = 0;
    while (at < text->size && strchr("{ \t\r\n", text->bytes[at])) {
        at++;
    }
    return at < text->size && text->bytes[at] == '"' && memchr(text->bytes, '{', at);
}

/// The value of an escape such as \uD83D, or 0.
static unsigned long escaped_unit(const char *escape) {
    char digits[5] = {0};
    memcpy(digits, escape + 2, 4);
    return escape[0] == '\\' && escape[1] == 'u' ? strtoul(digits, NULL, 16) : 0;
}

/// The character that a pair of escaped surrogates stands for, or 0.
static unsigned long escaped_pair(const char *bytes, size_t size) {
    if (size < PAIR_LENGTH || bytes[0] != '\\') {
        return 0;
    }
    const unsigned long high = escaped_unit(bytes);
    const unsigned long low = escaped_unit(bytes + PAIR_LENGTH / 2);
    const bool is_pair = high >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10;
    return is_pair ? 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF) : 0;
}

/// JSON escapes a character above U+FFFF as two surrogates, which libyaml refuses. Each pair
/// becomes one long escape, and spaces after the string keep the later columns as they were.
static bool join_surrogates(bw_text *text) {
    bw_array joined = {0};
    if (!bw_array_add(&joined, text->bytes, text->size, 1)) {
        return false;
    }
    char *bytes = joined.items;
    size_t written = 0;
    for (size_t at = 0; at < text->size;) {
        const unsigned long code = escaped_pair(text->bytes + at, text->size - at);
        if (code) {
            (void)snprintf(bytes + written, ESCAPE_LENGTH + 1, "\\U%08lX", code & 0x1FFFFF);
            written += ESCAPE_LENGTH;
            at += PAIR_LENGTH;
            continue;
        }
        const char byte = text->bytes[at++];
        bytes[written++] = byte;
        if (byte == '\\' && at < text->size) {
            bytes[written++] = text->bytes[at++];
        } else if (byte == '"') {
            memset(bytes + written, ' ', at - written);
            written = at;
        }
    }
    free(text->converted.items);
    *text = (bw_text){bytes, written, joined};
    return true;
}

bool bw_yaml_prepare(bw_text *text, const void *bytes, size_t size, bw_mistakes *mistakes) {
    if (!bw_text_decode(text, bytes, size)) {
        return bw_mistake_memory(mistakes, BW_FILE_START);
    }
    if (!check_characters(text, mistakes)) {
        return false;
    }
    return !is_json(text) || join_surrogates(text) || bw_mistake_memory(mistakes, BW_FILE_START);
}
