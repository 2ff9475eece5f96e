// A YAML file's raw text: places in it, common slips, and JSON's escapes of surrogate pairs.
#include "file/yaml/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/// libyaml compares each %TAG directive with all those before it.
enum { MAX_DIRECTIVES = 64 };

/// The lengths of JSON's \uD83D\uDE00 and of YAML's \U0001F600.
enum { PAIR_LENGTH = 12, ESCAPE_LENGTH = 10 };

enum { CTRL_Z = 0x1A };

bw_yaml_source bw_yaml_source_of(const void *bytes, size_t size) {
    bw_yaml_source source = {.bytes = size ? bytes : "", .width = 1};
    yaml_parser_t parser;
    yaml_token_t token;
    if (yaml_parser_initialize(&parser)) {
        // libyaml goes by the byte-order mark alone, which has at most three bytes.
        yaml_parser_set_input_string(&parser, source.bytes, size < 3 ? size : 3);
        (void)yaml_parser_scan(&parser, &token);
        source.low = parser.encoding == YAML_UTF16BE_ENCODING;
        source.width = source.low || parser.encoding == YAML_UTF16LE_ENCODING ? 2 : 1;
        yaml_token_delete(&token);
        yaml_parser_delete(&parser);
    }
    const bool has_utf8_mark = size >= 3 && memcmp(source.bytes, "\xEF\xBB\xBF", 3) == 0;
    source.first = source.width == 2 ? 2 : 3 * (size_t)has_utf8_mark;
    source.count = (size - source.first) / source.width;
    return source;
}

uint32_t bw_yaml_unit(const bw_yaml_source *source, size_t at) {
    if (at >= source->count) {
        return 0;
    }
    const unsigned char *unit = source->bytes + source->first + at * source->width;
    return source->width == 1 ? unit[0] : unit[source->low] | (uint32_t)unit[1 - source->low] << 8;
}

static bool has_at(const bw_yaml_source *source, size_t at, const char *wanted) {
    while (*wanted && bw_yaml_unit(source, at++) == (unsigned char)*wanted) {
        wanted++;
    }
    return *wanted == '\0';
}

static void move_past(const bw_yaml_source *source, size_t at, bw_place *place) {
    const uint32_t unit = bw_yaml_unit(source, at);
    const bool is_trailing = source->width == 1 ? unit >> 6 == 2 : unit >> 10 == 0xDC00 >> 10;
    if (unit == '\n' || (unit == '\r' && !has_at(source, at, "\r\n"))) {
        *place = (bw_place){place->line + 1, 1};
    } else {
        place->column += !is_trailing;
    }
}

bw_place bw_yaml_place_of_byte(const bw_yaml_source *source, size_t offset) {
    bw_place place = BW_FILE_START;
    for (size_t at = 0; source->first + (at + 1) * source->width <= offset; at++) {
        move_past(source, at, &place);
    }
    return place;
}

/// The slip that begins at `at`, or null. `previous` is a line break at the start of a line.
static const char *slip_at(const bw_yaml_source *source, size_t at, uint32_t previous) {
    const bool starts_line = previous == '\n' || previous == '\r';
    const bool starts_word = starts_line || previous == ' ' || previous == '\t';
    if (has_at(source, at, source->width == 1 ? "\xC2\xA0" : "\xA0") &&
        (starts_line || previous == ':' || previous == '-')) {
        return "a no-break space; use an ordinary one";
    }
    if (starts_line && has_at(source, at, "```")) {
        return "a Markdown fence; remove this line";
    }
    if (starts_word && (has_at(source, at, "// ") || has_at(source, at, "/* "))) {
        return "comments start with '#'";
    }
    return has_at(source, at, "color: #") ? "a colour needs quotes, or its '#' starts a comment"
                                          : NULL;
}

bool bw_yaml_report_slip(const bw_yaml_source *source, uint32_t last_line, bw_mistakes *mistakes) {
    bw_place place = BW_FILE_START;
    uint32_t previous = '\n';
    uint32_t commented_line = 0;
    for (size_t at = 0; at < source->count && place.line <= last_line; at++) {
        const char *slip = place.line != commented_line ? slip_at(source, at, previous) : NULL;
        if (slip) {
            bw_mistake(mistakes, place, "invalid YAML: %s", slip);
            return true;
        }
        const uint32_t unit = bw_yaml_unit(source, at);
        commented_line = unit == '#' && previous != '"' ? place.line : commented_line;
        move_past(source, at, &place);
        previous = unit;
    }
    return false;
}

static bool check_directives(const bw_yaml_source *source, bw_mistakes *mistakes) {
    size_t directives = 0;
    for (size_t at = 0; at < source->count; at++) {
        if (has_at(source, at, "%TAG") && ++directives > MAX_DIRECTIVES) {
            return bw_mistake(mistakes,
                              bw_yaml_place_of_byte(source, source->first + at * source->width),
                              "too many %%TAG directives: the limit is %d", MAX_DIRECTIVES);
        }
    }
    return true;
}

static size_t skip_spaces(const bw_yaml_source *source, size_t at) {
    while (has_at(source, at, " ") || has_at(source, at, "\t") || has_at(source, at, "\r") ||
           has_at(source, at, "\n")) {
        at++;
    }
    return at;
}

static bool is_json(const bw_yaml_source *source) {
    const size_t brace = skip_spaces(source, 0);
    return has_at(source, brace, "{") && has_at(source, skip_spaces(source, brace + 1), "\"");
}

/// The value of an escape such as \uD83D, or 0.
static unsigned long escaped_unit(const bw_yaml_source *source, size_t at) {
    if (!has_at(source, at, "\\u")) {
        return 0;
    }
    char digits[5] = {0};
    for (size_t i = 0; i < 4; i++) {
        const uint32_t unit = bw_yaml_unit(source, at + 2 + i);
        digits[i] = (char)(unit < 0x80 ? unit : 0);
    }
    return strtoul(digits, NULL, 16);
}

/// The character that a pair of escaped surrogates stands for, or 0.
static unsigned long escaped_pair(const bw_yaml_source *source, size_t at) {
    const unsigned long high = escaped_unit(source, at);
    const unsigned long low = high ? escaped_unit(source, at + PAIR_LENGTH / 2) : 0;
    const bool is_pair = high >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10;
    return is_pair ? 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF) : 0;
}

static void put_unit(const bw_yaml_source *source, unsigned char *copy, size_t at, uint32_t unit) {
    unsigned char *bytes = copy + source->first + at * source->width;
    memset(bytes, (int)(unit >> 8), source->width);
    bytes[source->low] = (unsigned char)unit;
}

/// JSON escapes a character above U+FFFF as two surrogates, which libyaml refuses. Each pair
/// becomes one long escape, and spaces after the string keep the later columns as they were.
static void join_surrogates(const bw_yaml_source *source, unsigned char *copy) {
    size_t written = 0;
    for (size_t at = 0; at < source->count;) {
        const unsigned long code = escaped_pair(source, at);
        if (code) {
            char escape[ESCAPE_LENGTH + 1];
            (void)snprintf(escape, sizeof escape, "\\U%08lX", code & 0x1FFFFF);
            for (size_t i = 0; i < ESCAPE_LENGTH; i++) {
                put_unit(source, copy, written++, (unsigned char)escape[i]);
            }
            at += PAIR_LENGTH;
            continue;
        }
        const uint32_t unit = bw_yaml_unit(source, at++);
        put_unit(source, copy, written++, unit);
        if (unit == '\\' && at < source->count) {
            put_unit(source, copy, written++, bw_yaml_unit(source, at++));
        }
        while (unit == '"' && written < at) {
            put_unit(source, copy, written++, ' ');
        }
    }
    while (written < source->count) {
        put_unit(source, copy, written++, ' ');
    }
}

const void *bw_yaml_prepare(const bw_yaml_source *source, size_t *size, bw_store *store,
                            bw_mistakes *mistakes) {
    if (!check_directives(source, mistakes)) {
        return NULL;
    }
    unsigned char *copy = NULL;
    if (is_json(source)) {
        copy = bw_store_take(store, *size, 1);
        if (!copy) {
            bw_mistake_memory(mistakes, BW_FILE_START);
            return NULL;
        }
        join_surrogates(source, memcpy(copy, source->bytes, *size));
    }
    // Some Windows tools still end a file with Ctrl-Z.
    *size -= bw_yaml_unit(source, source->count - 1) == CTRL_Z ? source->width : 0;
    return copy ? copy : source->bytes;
}
