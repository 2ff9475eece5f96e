// Reads decimal numbers, the same way in every locale.
#include "base/expressions/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/// Digits and exponents past these make no difference to a double.
enum { MAX_DIGITS = 64, MAX_EXPONENT = 100000000 };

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

/// An `e` with no digits after it is no part of the number.
static void read_exponent(decimal *number) {
    const char *const start = number->at;
    if (!accept(number, 'e') && !accept(number, 'E')) {
        return;
    }
    const bool negative = accept_minus(number);
    if (!at_digit(number)) {
        number->at = start;
        return;
    }
    long exponent = 0;
    for (; at_digit(number); number->at++) {
        if (exponent < MAX_EXPONENT) {
            exponent = exponent * 10 + (*number->at - '0');
        }
    }
    number->exponent += negative ? -exponent : exponent;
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

size_t bw_number_scan(const char *text, size_t length, double *number) {
    decimal read = {.at = text, .end = text + length};
    const bool negative = accept_minus(&read);
    const bool has_whole = read_digits(&read, false);
    const bool has_fraction = accept(&read, '.') && read_digits(&read, true);
    if (!has_whole && !has_fraction) {
        return 0;
    }
    read_exponent(&read);
    const double magnitude = magnitude_of(&read);
    *number = negative && magnitude > 0.0 ? -magnitude : magnitude;
    return (size_t)(read.at - text);
}

bool bw_number_parse(const char *text, size_t length, double *number) {
    return length > 0 && bw_number_scan(text, length, number) == length;
}
