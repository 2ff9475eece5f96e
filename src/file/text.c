// Text as people save it: encodings, control characters, and numbers in any locale.
#include "text.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LAST_CODE = 0x10FFFF, MAX_DIGITS = 64, MAX_EXPONENT = 100000000 };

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

static bool append_character(bw_growing *utf8, uint32_t code) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned char bytes[4] = {0xFF};
    if (code > LAST_CODE || is_surrogate(code)) {
        return bw_growing_add(utf8, bytes, 1, 1);
    }
    const size_t trailing = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = trailing; i > 0; i--) {
        bytes[i] = (unsigned char)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    bytes[0] = (unsigned char)(leads[trailing] | code);
    return bw_growing_add(utf8, bytes, trailing + 1, 1);
}

static bool convert(bw_growing *utf8, const unsigned char *bytes, size_t size, encoding from) {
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
    return *code >= smallest[length] && *code <= LAST_CODE && !is_surrogate(*code) ? length : 0;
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

/// A number being read, as digits * 10^exponent.
typedef struct decimal {
    const char *at, *end;
    char digits[MAX_DIGITS + 24];
    size_t digit_count;
    long exponent;
} decimal;

static bool accept(decimal *number, char wanted) {
    const bool found = number->at < number->end && *number->at == wanted;
    number->at += found;
    return found;
}

static bool accept_minus(decimal *number) {
    return !accept(number, '+') && accept(number, '-');
}

static bool at_digit(const decimal *number) {
    return number->at < number->end && *number->at >= '0' && *number->at <= '9';
}

static bool read_digits(decimal *number, bool is_fraction) {
    const bool found = at_digit(number);
    for (; at_digit(number); number->at++) {
        if (number->digit_count == MAX_DIGITS) {
            number->exponent++;
        } else if (number->digit_count > 0 || *number->at != '0') {
            number->digits[number->digit_count++] = *number->at;
        }
        number->exponent -= is_fraction;
    }
    return found;
}

static bool read_exponent(decimal *number) {
    const bool negative = accept_minus(number);
    const bool found = at_digit(number);
    long exponent = 0;
    for (; at_digit(number); number->at++) {
        if (exponent < MAX_EXPONENT) {
            exponent = exponent * 10 + (*number->at - '0');
        }
    }
    number->exponent += negative ? -exponent : exponent;
    return found;
}

/// Up to 15 digits and 10^22 are exact in a double, so one operation rounds as strtod would.
static double magnitude_of(decimal *number) {
    if (FLT_EVAL_METHOD == 0 && number->digit_count <= 15 && labs(number->exponent) <= 22) {
        double digits = 0.0;
        double power = 1.0;
        for (size_t i = 0; i < number->digit_count; i++) {
            digits = 10.0 * digits + (number->digits[i] - '0');
        }
        for (long i = labs(number->exponent); i > 0; i--) {
            power *= 10.0;
        }
        return number->exponent < 0 ? digits / power : digits * power;
    }
    // With the point folded into the exponent, nothing is left for strtod's locale to misread.
    (void)snprintf(number->digits + number->digit_count,
                   sizeof number->digits - number->digit_count, "e%ld", number->exponent);
    return number->digit_count ? strtod(number->digits, NULL) : 0.0;
}

bool bw_text_number(const char *text, size_t length, double *number) {
    decimal read = {.at = text, .end = text + length};
    const bool negative = accept_minus(&read);
    const bool has_whole = read_digits(&read, false);
    const bool has_fraction = accept(&read, '.') && read_digits(&read, true);
    const bool has_exponent = accept(&read, 'e') || accept(&read, 'E');
    if (!(has_whole || has_fraction) || (has_exponent && !read_exponent(&read)) ||
        read.at != read.end) {
        return false;
    }
    const double magnitude = magnitude_of(&read);
    *number = negative && magnitude > 0.0 ? -magnitude : magnitude;
    return true;
}
