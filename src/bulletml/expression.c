// Parses an expression by recursive descent into postfix terms.
#include "bulletml/expression.h"

#include "text/number.h"

#include <string.h>

#define SPACES " \t\r\n"

typedef struct parser {
    bw_ml_report *report;
    bw_ml_place place;
    const char *element;
    const char *text, *next, *end;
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

static bool parse_number(parser *p) {
    double number = 0.0;
    p->next += bw_number_scan(p->next, (size_t)(p->end - p->next), &number);
    return emit(p, (bw_ml_term){.kind = BW_ML_TERM_NUMBER, .number = number});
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
    if (*text == '\0') {
        return bw_ml_fail(report, place, "<%s> is empty, but needs an expression", element);
    }
    parser p = {report, place, element, text, text, text + strlen(text), terms, *parameters, 0};
    if (!parse_sum(&p)) {
        return false;
    }
    *parameters = p.parameters;
    return *p.next == '\0' ? emit_kind(&p, BW_ML_TERM_END) : fail(&p, "expected an operator");
}
