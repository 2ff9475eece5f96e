// Reporting the first mistake in a file, and suggesting the name that was meant.
#include "mistakes.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/// Spellings are compared over this many bytes, which bounds the cost of each offer.
enum { COMPARED_BYTES = 40 };

bw_mistakes bw_mistakes_begin(const char *file_name, bw_file_error *error) {
    if (error) {
        memset(error, 0, sizeof *error);
    }
    return (bw_mistakes){file_name ? file_name : "", error, BW_OK};
}

bool bw_mistakes_any(const bw_mistakes *mistakes) {
    return mistakes->result != BW_OK;
}

bool bw_mistake_result(bw_mistakes *mistakes, bw_place place, bw_result result, const char *cause) {
    if (bw_mistakes_any(mistakes)) {
        return false;
    }
    mistakes->result = result;
    if (mistakes->error) {
        bw_file_error error = {.code = result, .line = place.line, .column = place.column};
        bw_text_copy_printable(error.file, sizeof error.file, mistakes->file_name);
        bw_text_copy_printable(error.message, sizeof error.message, cause);
        (void)snprintf(error.text, sizeof error.text, "%s:%u:%u: error: %s", error.file,
                       (unsigned)place.line, (unsigned)place.column, error.message);
        *mistakes->error = error;
    }
    return false;
}

bool bw_mistake(bw_mistakes *mistakes, bw_place place, const char *format, ...) {
    if (bw_mistakes_any(mistakes)) {
        return false;
    }
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return bw_mistake_result(mistakes, place, BW_ERROR_DATA, cause);
}

/// The core's messages open with the name of the call, which the author of a file never made.
static const char *without_call(const char *message) {
    const char *colon = strstr(message, ": ");
    return colon && strncmp(message, "bw_", 3) == 0 ? colon + 2 : message;
}

bool bw_mistake_refusal(bw_mistakes *mistakes, bw_place place, const bw_world *world,
                        const char *kind, const char *name) {
    const bw_error *refusal = bw_world_last_error(world);
    char cause[1024];
    (void)snprintf(cause, sizeof cause, "%s '%.127s': %s", kind, name,
                   without_call(refusal->message));
    return bw_mistake_result(mistakes, place, (bw_result)refusal->code, cause);
}

bool bw_mistake_memory(bw_mistakes *mistakes, bw_place place) {
    return bw_mistake_result(mistakes, place, BW_ERROR_CAPACITY, "out of memory");
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return bw_text_lower(a) == bw_text_lower(b);
}

/// Edits between two spellings: insertions, deletions, changes, and swaps of neighbours.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][COMPARED_BYTES + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t change = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

static size_t compared_length(const char *text) {
    size_t length = 0;
    while (length < COMPARED_BYTES && text[length]) {
        length++;
    }
    return length;
}

/// The edits between two names, or SIZE_MAX if one is no plausible slip for the other.
static size_t slip_distance(const char *wrong, const char *name) {
    size_t shared = 0;
    while (wrong[shared] && wrong[shared] == name[shared]) {
        shared++;
    }
    const size_t wrong_rest = compared_length(wrong + shared);
    const size_t name_rest = compared_length(name + shared);
    const size_t distance = edit_distance(wrong + shared, wrong_rest, name + shared, name_rest);
    const size_t longer = shared + (wrong_rest > name_rest ? wrong_rest : name_rest);
    const bool is_abbreviation = shared >= 3 && (wrong_rest == 0 || name_rest == 0);
    return distance <= (longer + 2) / 3 || is_abbreviation ? distance : SIZE_MAX;
}

static void list_choice(bw_suggestion *suggestion, const char *name) {
    const size_t used = strlen(suggestion->choices);
    const size_t room = sizeof suggestion->choices - used;
    const char *separator = used ? ", " : "";
    if (used >= 3 && strcmp(suggestion->choices + used - 3, "...") == 0) {
        return;
    }
    const bool fits = strlen(name) + sizeof ", , ..." <= room;
    (void)snprintf(suggestion->choices + used, room, "%s%s", separator, fits ? name : "...");
}

void bw_suggestion_offer(bw_suggestion *suggestion, const char *name) {
    const size_t distance = slip_distance(suggestion->wrong, name);
    if (distance != SIZE_MAX && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
    list_choice(suggestion, name);
    suggestion->offered++;
}

bool bw_mistake_unknown(bw_mistakes *mistakes, bw_place place, const char *kind,
                        const bw_suggestion *suggestion) {
    if (suggestion->nearest) {
        return bw_mistake(mistakes, place, "unknown %s '%.127s'; did you mean '%s'?", kind,
                          suggestion->wrong, suggestion->nearest);
    }
    if (suggestion->offered == 0) {
        return bw_mistake(mistakes, place, "unknown %s '%.127s'; the file defines none", kind,
                          suggestion->wrong);
    }
    return bw_mistake(mistakes, place, "unknown %s '%.127s'; the choices are %s", kind,
                      suggestion->wrong, suggestion->choices);
}

bool bw_mistake_unknown_name(bw_mistakes *mistakes, bw_place place, const char *kind,
                             const char *name, const bw_lookup *names) {
    bw_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < bw_lookup_count(names); i++) {
        bw_suggestion_offer(&suggestion, bw_lookup_name(names, i));
    }
    return bw_mistake_unknown(mistakes, place, kind, &suggestion);
}
