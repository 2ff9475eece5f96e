// UTF-8 characters in names and messages.
#include "text/characters.h"

#include <string.h>

size_t bw_text_character(const char *bytes, size_t size, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)bytes[0];
    *code = lead;
    if (lead < 0x80) {
        return 1;
    }
    const size_t length = 2 + (size_t)(lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead >= 0xF8 || length > size) {
        return 0;
    }
    *code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        const unsigned char next = (unsigned char)bytes[i];
        if (next >> 6 != 2) {
            return 0;
        }
        *code = *code << 6 | (next & 0x3FU);
    }
    const bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= smallest[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

bool bw_text_is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void bw_text_copy_printable(char *copy, size_t capacity, const char *text) {
    const char *end = text + strlen(text);
    size_t used = 0;
    while (text < end) {
        uint32_t code = 0;
        const size_t length = bw_text_character(text, (size_t)(end - text), &code);
        const bool shows = length > 0 && !bw_text_is_control(code);
        const size_t written = shows ? length : 1;
        if (used + written >= capacity) {
            break;
        }
        memcpy(copy + used, shows ? text : "?", written);
        used += written;
        text += length ? length : 1;
    }
    copy[used] = '\0';
}

char bw_text_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

bool bw_text_is_word(const char *text, const char *word) {
    while (*word && bw_text_lower(*text) == *word) {
        text++;
        word++;
    }
    return *word == '\0' && *text == '\0';
}
