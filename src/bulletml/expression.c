// Parses an expression by recursive descent into postfix terms.
#include "bulletml/expression.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"
/// Digits past these change a double by less than its rounding.
#define MAX_DIGITS 40

typedef struct parser {
    bw_ml_report *report;
    bw_ml_place place;
    const char *element;
    const char *text;
    const char *next;
    bw_ml_array *terms;
    uint32_t parameters;
    uint32_t nesting;
} parser;

static bool parse_sum(parser *p);

static bool fail(const parser *p, const char *problem) {
    const char *const where = *p->next != '\0' ? "at" : "at its end, after";
    const char *const quoted = *p->next != '\0' ? p->next : p->text;
    return bw_ml_fail(p->report, p->place, "bad expression in <%s>: %s %s \"%.60s\"", p->element,
                      problem, where, quoted);
}

static bool emit(parser *p, bw_ml_term term) {
    return bw_ml_append(p->report, p->terms, &term, 1);
}

static bool emit_kind(parser *p, bw_ml_term_kind kind) {
    return emit(p, (bw_ml_term){.kind = kind});
}

/// Passes spaces, and then `word` if that is next.
static bool take(parser *p, const char *word) {
    p->next += strspn(p->next, SPACES);
    const size_t length = strlen(word);
    const bool found = strncmp(p->next, word, length) == 0;
    p->next += found ? length : 0;
    return found;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Reads a whole number, which stops growing near `limit`.
static long read_whole(parser *p, long limit) {
    long value = 0;
    for (; is_digit(*p->next); p->next++) {
        value = value <= limit ? value * 10 + (*p->next - '0') : value;
    }
    return value;
}

static long read_exponent(parser *p) {
    if (*p->next != 'e' && *p->next != 'E') {
        return 0;
    }
    const char sign = p->next[1];
    const size_t length = sign == '-' || sign == '+' ? 2 : 1;
    if (!is_digit(p->next[length])) {
        return 0;
    }
    p->next += length;
    const long size = read_whole(p, 9999);
    return sign == '-' ? -size : size;
}

/// The number is rewritten with no decimal point, which strtod would expect in the locale's form.
static bool parse_number(parser *p) {
    char digits[MAX_DIGITS + 32] = "0";
    size_t count = 1;
    long exponent = 0;
    for (bool fraction = false; is_digit(*p->next) || (*p->next == '.' && !fraction); p->next++) {
        if (*p->next == '.') {
            fraction = true;
        } else if (count > MAX_DIGITS) {
            exponent += !fraction;
        } else {
            digits[count] = *p->next;
            count += count > 1 || *p->next != '0';
            exponent -= fraction;
        }
    }
    (void)snprintf(digits + count, sizeof digits - count, "e%ld", exponent + read_exponent(p));
    return emit(p, (bw_ml_term){.kind = BW_ML_TERM_NUMBER, .number = strtod(digits, NULL)});
}

static bool parse_variable(parser *p) {
    if (take(p, "$rank")) {
        return emit_kind(p, BW_ML_TERM_RANK);
    }
    if (take(p, "$rand")) {
        return emit_kind(p, BW_ML_TERM_RAND);
    }
    const char *const start = p->next++;
    const uint32_t number = (uint32_t)read_whole(p, BW_ML_MAX_PARAMETERS);
    if (p->next == start + 1 || number > BW_ML_MAX_PARAMETERS) {
        p->next = start;
        return fail(p, "expected $rank, $rand or one of $1 to $32");
    }
    if (number == 0) { // No call can pass it, and a missing parameter is 1.
        return emit(p, (bw_ml_term){.kind = BW_ML_TERM_NUMBER, .number = 1.0});
    }
    p->parameters = bw_max_u32(p->parameters, number);
    return emit(p, (bw_ml_term){.kind = BW_ML_TERM_PARAMETER, .cell = number});
}

static bool parse_operand(parser *p) {
    if (p->nesting > BW_ML_MAX_NESTING) {
        return fail(p, "more than 32 brackets and signs are open");
    }
    bool parsed;
    p->nesting++;
    if (take(p, "-")) {
        parsed = parse_operand(p) && emit_kind(p, BW_ML_TERM_NEGATE);
    } else if (take(p, "+")) {
        parsed = parse_operand(p);
    } else if (take(p, "(")) {
        parsed = parse_sum(p) && (take(p, ")") || fail(p, "expected ')'"));
    } else if (*p->next == '$') {
        parsed = parse_variable(p);
    } else if (is_digit(p->next[*p->next == '.'])) {
        parsed = parse_number(p);
    } else {
        parsed = fail(p, "expected a number, a variable or '('");
    }
    p->nesting--;
    return parsed;
}

static bool parse_product(parser *p) {
    bool parsed = parse_operand(p);
    while (parsed) {
        if (take(p, "*")) {
            parsed = parse_operand(p) && emit_kind(p, BW_ML_TERM_MULTIPLY);
        } else if (take(p, "/")) {
            parsed = parse_operand(p) && emit_kind(p, BW_ML_TERM_DIVIDE);
        } else if (take(p, "%")) {
            parsed = parse_operand(p) && emit_kind(p, BW_ML_TERM_MODULO);
        } else {
            return true;
        }
    }
    return false;
}

static bool parse_sum(parser *p) {
    bool parsed = parse_product(p);
    while (parsed) {
        if (take(p, "+")) {
            parsed = parse_product(p) && emit_kind(p, BW_ML_TERM_ADD);
        } else if (take(p, "-")) {
            parsed = parse_product(p) && emit_kind(p, BW_ML_TERM_SUBTRACT);
        } else {
            return true;
        }
    }
    return false;
}

bool bw_ml_compile_expression(bw_ml_report *report, bw_ml_place place, const char *element,
                              const char *text, bw_ml_array *terms, uint32_t *parameters) {
    text += strspn(text, SPACES);
    if (*text == '\0') {
        return bw_ml_fail(report, place, "<%s> is empty, but needs an expression", element);
    }
    parser p = {report, place, element, text, text, terms, *parameters, 0};
    if (!parse_sum(&p)) {
        return false;
    }
    *parameters = p.parameters;
    return *p.next == '\0' ? emit_kind(&p, BW_ML_TERM_END) : fail(&p, "expected an operator");
}
