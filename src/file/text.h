// Text as people save it: encodings, control characters, and numbers in any locale.
#ifndef BW_FILE_TEXT_H
#define BW_FILE_TEXT_H

#include "storage.h"

/// UTF-8 with no byte-order mark. It is not terminated.
typedef struct bw_text {
    const char *bytes;
    size_t size;
    bw_growing converted; ///< Holds `bytes` if they had to be changed. Free its `items`.
} bw_text;

/// Views UTF-8, or converts UTF-16 or UTF-32 of either byte order. A broken code unit becomes a
/// byte that is not UTF-8. False if memory ran out.
bool bw_text_decode(bw_text *text, const void *bytes, size_t size);

/// Reads one character into `code`, and returns its length in bytes, or 0 if it is not UTF-8.
size_t bw_text_character(const char *bytes, size_t size, uint32_t *code);

/// Whether a character would act on a terminal, or reorder or break a line, instead of showing.
bool bw_text_is_control(uint32_t code);

/// Copies whole characters, with '?' for controls and for bytes that are not UTF-8.
void bw_text_copy_printable(char *copy, size_t capacity, const char *text);

/// Lowers an ASCII letter, whatever the locale.
char bw_text_lower(char letter);

/// Whether `text` is `word`, which is in lower case, in any case.
bool bw_text_is_word(const char *text, const char *word);

/// Reads a decimal number such as -1, .5 or 1e3, whatever the locale. One that is too large for a
/// double becomes infinite. False unless all `length` bytes are the number.
bool bw_text_number(const char *text, size_t length, double *number);

#endif
