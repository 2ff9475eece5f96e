// Finds the name that a misspelt one was meant to be.
#include "text/spelling.h"

#include "text/characters.h"

#include <stdio.h>
#include <string.h>

/// Spellings are compared over this many bytes, which bounds the cost of each offer.
enum { COMPARED_BYTES = 40 };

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

/// The edits between two names, or SIZE_MAX if they differ too much for one to be a typo.
static size_t typo_distance(const char *wrong, const char *name) {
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
    const size_t distance = typo_distance(suggestion->wrong, name);
    if (distance != SIZE_MAX && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
    list_choice(suggestion, name);
    suggestion->offered++;
}
