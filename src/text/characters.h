// UTF-8 characters in names and messages.
#ifndef BW_TEXT_CHARACTERS_H
#define BW_TEXT_CHARACTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Reads one character into `code`, and returns its length in bytes, or 0 if it is not UTF-8.
size_t bw_text_character(const char *bytes, size_t size, uint32_t *code);

/// Whether a character would act on a terminal, or reorder or break a line, instead of showing.
bool bw_text_is_control(uint32_t code);

/// Copies as many whole characters as fit, with '?' for controls and for bytes that are not UTF-8.
void bw_text_copy_printable(char *copy, size_t capacity, const char *text);

/// Lowers an ASCII letter, whatever the locale.
char bw_text_lower(char letter);

/// Whether `text` is `word`, which is in lower case, in any case.
bool bw_text_is_word(const char *text, const char *word);

#endif
