// The ranges of numbers, and reading single values: words, colours and names.
#include "file/read/reader.h"
#include "text/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST BW_MAX_MAGNITUDE
#define NUMBERS(text, from, to) .expected = (text), .low = (from), .high = (to)
#define WHOLE .unit = 1.0, .is_whole = true
#define FOREVER .unit = 1.0, .word = "forever", .word_value = BW_FOREVER
#define UNLIMITED WHOLE, .word = "unlimited", .word_value = BW_UNLIMITED

const bw_quantity bw_any_number = {NUMBERS("a number", -LARGEST, LARGEST), .unit = 1.0};
const bw_quantity bw_not_negative = {NUMBERS("a number that is not negative", 0, LARGEST),
                                     .unit = 1.0};
const bw_quantity bw_positive = {NUMBERS("a number above 0", 0, LARGEST), .unit = 1.0,
                                 .excludes_low = true};
const bw_quantity bw_share = {NUMBERS("a number from 0 to 1", 0, 1), .unit = 1.0};
const bw_quantity bw_angle = {NUMBERS("a number of degrees", -LARGEST, LARGEST), .unit = BW_DEGREE};
const bw_quantity bw_angle_not_negative = {
    NUMBERS("a number of degrees that is not negative", 0, LARGEST), .unit = BW_DEGREE};
const bw_quantity bw_duration = {
    NUMBERS("a number of seconds that is not negative, or 'forever'", 0, LARGEST), FOREVER};
const bw_quantity bw_positive_duration = {
    NUMBERS("a number of seconds above 0, or 'forever'", 0, LARGEST), FOREVER,
    .excludes_low = true};
const bw_quantity bw_whole = {NUMBERS("a whole number from 0 up", 0, LARGEST), WHOLE};
const bw_quantity bw_whole_or_unlimited = {
    NUMBERS("a whole number from 0 up, or 'unlimited'", 0, LARGEST), UNLIMITED};
const bw_quantity bw_count = {NUMBERS("a whole number from 1 up", 1, LARGEST), WHOLE};
const bw_quantity bw_count_or_unlimited = {
    NUMBERS("a whole number from 1 up, or 'unlimited'", 1, LARGEST), UNLIMITED};
const bw_quantity bw_team_number = {NUMBERS("a whole number from 0 to 65535", 0, 65535), WHOLE};
const bw_quantity bw_user_number = {NUMBERS("a whole number from 0 to 1e15", 0, 1e15), WHOLE};
const bw_quantity bw_time_scale_number = {NUMBERS("a number from 0 to 1000", 0, 1000), .unit = 1.0};

bool bw_read_failed(const bw_file_reader *reader) {
    return bw_mistakes_any(reader->mistakes);
}

void *bw_read_take(bw_file_reader *reader, const bw_yaml *node, size_t count, size_t item_size) {
    if (bw_read_failed(reader)) {
        return NULL;
    }
    void *items = bw_store_take(&reader->file->store, count, item_size);
    if (!items) {
        bw_mistake_memory(reader->mistakes, node ? node->place : BW_FILE_START);
    }
    return items;
}

const char *bw_read_keep(bw_file_reader *reader, const bw_yaml *node, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = bw_read_take(reader, node, size, 1);
    return copy ? memcpy(copy, text, size) : "";
}

void bw_read_warn(bw_file_reader *reader, bw_place place, const char *cause) {
    char text[1024];
    char shown[sizeof text];
    (void)snprintf(text, sizeof text, "%.500s:%u:%u: warning: %.400s", reader->file->name,
                   (unsigned)place.line, (unsigned)place.column, cause);
    bw_text_copy_printable(shown, sizeof shown, text);
    bw_lookup *warnings = &reader->file->names[BW_SECTION_WARNINGS];
    // Aliases bring a reader to one place many times.
    if (!bw_read_failed(reader) && bw_lookup_find(warnings, shown) == BW_NOT_FOUND &&
        bw_lookup_add(warnings, bw_read_keep(reader, NULL, shown)) == BW_NOT_FOUND) {
        bw_mistake_memory(reader->mistakes, place);
    }
}

bool bw_read_wrong(bw_file_reader *reader, const bw_yaml *node, const char *key,
                   const char *expected) {
    if (node->kind == BW_YAML_TEXT) {
        return bw_mistake(reader->mistakes, node->place, "'%.127s' must be %s, not '%.60s'", key,
                          expected, node->text);
    }
    if (node->kind == BW_YAML_LIST) {
        return bw_mistake(reader->mistakes, node->place, "'%.127s' must be %s, not a list of %u",
                          key, expected, (unsigned)node->count);
    }
    return bw_mistake(reader->mistakes, node->place, "'%.127s' must be %s, not %s", key, expected,
                      node->kind == BW_YAML_MAP ? "a map" : "empty");
}

uint32_t bw_read_length(bw_file_reader *reader, const bw_yaml *node, const char *key,
                        bw_yaml_kind kind, uint32_t limit) {
    if (!node || node->kind == BW_YAML_EMPTY || bw_read_failed(reader)) {
        return 0;
    }
    if (node->kind != kind) {
        bw_read_wrong(reader, node, key, kind == BW_YAML_LIST ? "a list" : "a map");
    } else if (node->count > limit) {
        bw_mistake(reader->mistakes, node->place, "too many entries in '%s': the limit is %u", key,
                   (unsigned)limit);
    }
    return bw_read_failed(reader) ? 0 : node->count;
}

bool bw_read_bool(bw_file_reader *reader, const bw_yaml *node, const char *key) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; node->kind == BW_YAML_TEXT && i < sizeof words / sizeof *words; i++) {
        if (bw_text_is_word(node->text, words[i])) {
            return i % 2 == 1;
        }
    }
    return bw_read_wrong(reader, node, key, "true or false");
}

uint32_t bw_read_choice(bw_file_reader *reader, const bw_yaml *node, const char *key,
                        const char *const *choices) {
    if (!bw_read_name(reader, node, key)) {
        return 0;
    }
    for (uint32_t i = 0; choices[i]; i++) {
        if (bw_text_is_word(node->text, choices[i])) {
            return i;
        }
    }
    bw_suggestion suggestion = {.wrong = node->text};
    for (uint32_t i = 0; choices[i]; i++) {
        bw_suggestion_offer(&suggestion, choices[i]);
    }
    bw_mistake_unknown(reader->mistakes, node->place, key, &suggestion);
    return 0;
}

/// #rgb, #rgba, #rrggbb or #rrggbbaa.
uint32_t bw_read_color(bw_file_reader *reader, const bw_yaml *node, const char *key) {
    const bool has_hash = node->kind == BW_YAML_TEXT && node->text[0] == '#';
    const size_t digits = has_hash ? strspn(node->text + 1, "0123456789abcdefABCDEF") : 0;
    const bool is_short = digits == 3 || digits == 4;
    if (!(is_short || digits == 6 || digits == 8) || digits + 1 != node->count) {
        bw_read_wrong(reader, node, key, "a colour in quotes, such as \"#ff5a8c\"");
        return 0;
    }
    const uint32_t written = (uint32_t)strtoul(node->text + 1, NULL, 16);
    uint32_t color = is_short ? 0 : written;
    for (size_t i = 0; is_short && i < digits; i++) {
        color |= (written >> (4 * i) & 0xFU) * 0x11U << (8 * i);
    }
    return digits % 3 == 0 ? color << 8 | 0xFFU : color;
}

bool bw_read_name(bw_file_reader *reader, const bw_yaml *node, const char *key) {
    if (node->kind != BW_YAML_TEXT || node->count == 0) {
        return bw_read_wrong(reader, node, key, "a name");
    }
    if (node->count > BW_MAX_NAME) {
        return bw_mistake(reader->mistakes, node->place,
                          "the name '%.40s...' is too long: the limit is %d bytes", node->text,
                          BW_MAX_NAME);
    }
    for (size_t at = 0; at < node->count;) {
        uint32_t code = 0;
        const size_t length = bw_text_character(node->text + at, node->count - at, &code);
        if (length == 0 || bw_text_is_control(code)) {
            return bw_mistake(reader->mistakes, node->place,
                              "the name '%s' holds a control character", node->text);
        }
        at += length;
    }
    return !bw_read_failed(reader);
}

static uint32_t read_group(bw_file_reader *reader, const bw_yaml *node, const char *key) {
    if (!bw_read_name(reader, node, key)) {
        return 0;
    }
    bw_lookup *groups = &reader->file->names[BW_SECTION_GROUPS];
    uint32_t number = bw_lookup_find(groups, node->text);
    if (number == BW_NOT_FOUND) {
        number = bw_lookup_add(groups, bw_read_keep(reader, node, node->text));
    }
    if (number == BW_NOT_FOUND) {
        bw_mistake_memory(reader->mistakes, node->place);
    } else if (number >= 32) {
        bw_mistake(reader->mistakes, node->place,
                   "'%s' makes too many groups: the limit is 32, with 'default'", node->text);
    }
    if (number >= 32) {
        return 0;
    }
    reader->group_places[number] = node->place;
    return 1U << number;
}

uint32_t bw_read_groups(bw_file_reader *reader, const bw_yaml *node, const char *key) {
    if (node->kind == BW_YAML_TEXT) {
        return read_group(reader, node, key);
    }
    if (node->kind != BW_YAML_LIST) {
        bw_read_wrong(reader, node, key, "a list of group names");
        return 0;
    }
    uint32_t mask = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        mask |= read_group(reader, &node->items[i], key);
    }
    return mask;
}

void bw_read_reference(bw_file_reader *reader, const bw_yaml *node, const char *key,
                       bw_section section, void *id) {
    static const char *const kinds[BW_SECTION_COUNT] = {[BW_SECTION_BULLETS] = "bullet",
                                                        [BW_SECTION_PATTERNS] = "pattern",
                                                        [BW_SECTION_EMITTERS] = "emitter",
                                                        [BW_SECTION_PARAMETERS] = "parameter",
                                                        [BW_SECTION_BULLETML] = "BulletML pattern",
                                                        [BW_SECTION_BEAMS] = "beam",
                                                        [BW_SECTION_TARGETS] = "target"};
    if (!bw_read_name(reader, node, key)) {
        return;
    }
    const bw_lookup *names = &reader->file->names[section];
    const uint32_t found[2] = {bw_lookup_find(names, node->text), 1};
    if (found[0] != BW_NOT_FOUND) {
        memcpy(id, found, sizeof found);
    } else {
        bw_mistake_unknown_name(reader->mistakes, node->place, kinds[section], node->text, names);
    }
}
