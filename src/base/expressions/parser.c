// Parses an expression by recursive descent, no deeper than BW_MAX_NESTING.
#include "base/expressions/parser.h"

#include "base/expressions/number.h"
#include "base/maths.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/// The highest n in BulletML's $n.
#define MOST_DOLLARS 32u
/// The most bytes of a name that a message shows.
#define SHOWN 60

typedef struct word {
    const char *text;
    bw_term_kind kind;
    const char *place; ///< Where a name has a meaning.
} word;

#define AT_FIRING "the numbers of layers and emitters that are drawn at each firing"

static const word words[] = {
    {"pi", BW_TERM_NUMBER, NULL},
    {"t", BW_TERM_TIME, "a layer's start, such as its radius or angle, and in 'move'"},
    {"u", BW_TERM_SHARE, "the x, y and z of a curve"},
    {"volley", BW_TERM_VOLLEY, AT_FIRING},
    {"random", BW_TERM_RANDOM, AT_FIRING},
    {"sin", BW_TERM_SIN, NULL},
    {"cos", BW_TERM_COS, NULL},
    {"sqrt", BW_TERM_SQRT, NULL},
    {"abs", BW_TERM_ABS, NULL},
    {"floor", BW_TERM_FLOOR, NULL},
    {"min", BW_TERM_MIN, NULL},
    {"max", BW_TERM_MAX, NULL},
    {"mod", BW_TERM_MOD, NULL},
};

const char *bw_parser_word(size_t number) {
    return number < BW_COUNT_OF(words) ? words[number].text : NULL;
}

static bool fail(bw_parser *p, const char *where, const char *format, ...) BW_PRINTF(3);

static bool fail(bw_parser *p, const char *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(p->problem, sizeof p->problem, format, arguments);
    va_end(arguments);
    p->next = where;
    return false;
}

static char byte_at(const bw_parser *p, size_t ahead) {
    return (char)(ahead < (size_t)(p->end - p->next) ? p->next[ahead] : '\0');
}

/// Passes spaces, and returns the next byte, which is 0 at the end.
static char peek(bw_parser *p) {
    while (byte_at(p, 0) != '\0' && strchr(" \t\r\n", *p->next) != NULL) {
        p->next++;
    }
    return byte_at(p, 0);
}

/// Passes spaces, and then `text` if that is next.
static bool take(bw_parser *p, const char *text) {
    const size_t length = strlen(text);
    const bool found = peek(p) == text[0] && length <= (size_t)(p->end - p->next) &&
                       memcmp(p->next, text, length) == 0;
    p->next += found ? length : 0;
    return found;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Names may be in any script.
static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (unsigned char)c >= 0x80;
}

static bool emit_number(bw_parser *p, double number) {
    p->terms[p->count++] = (bw_term){.kind = BW_TERM_NUMBER, .number = number};
    return true;
}

static bool emit_name(bw_parser *p, const char *where, bw_term_kind kind, uint32_t index) {
    p->terms[p->count++] = (bw_term){.kind = kind, .index = index};
    p->first_name = p->uses == 0 ? where : p->first_name;
    p->uses |= 1u << kind;
    return true;
}

/// Why an operation on two numbers has no answer, or null.
static const char *lack_of_answer(bw_term_kind kind, double left, double right) {
    if (kind == BW_TERM_POWER && left == 0.0 && right < 0.0) {
        return "division by zero";
    }
    if (left < 0.0 && (kind == BW_TERM_SQRT || (kind == BW_TERM_POWER && right != floor(right)))) {
        return "a negative number has no root";
    }
    return fabs(bw_term_apply(kind, left, right)) < HUGE_VAL ? NULL : "the result is too large";
}

/// Adds an operation, or does it at once if its operands are numbers.
static bool emit_operation(bw_parser *p, const char *where, bw_term_kind kind) {
    const bw_term right = p->terms[p->count - 1];
    const bw_term left = p->terms[p->count - bw_term_arity(kind)];
    const bool is_known = !p->is_bulletml && right.kind == BW_TERM_NUMBER;
    if (is_known && right.number == 0.0 && (kind == BW_TERM_DIVIDE || kind == BW_TERM_MOD)) {
        return fail(p, where, "division by zero");
    }
    if (!is_known || left.kind != BW_TERM_NUMBER) {
        p->terms[p->count++] = (bw_term){.kind = kind};
        return true;
    }
    const char *const lack = lack_of_answer(kind, left.number, right.number);
    p->count -= bw_term_arity(kind);
    return lack != NULL ? fail(p, where, "%s", lack)
                        : emit_number(p, bw_term_apply(kind, left.number, right.number));
}

static bool parse_number(bw_parser *p) {
    const char *const start = p->next;
    double number = 0.0;
    p->next += bw_number_scan(p->next, (size_t)(p->end - p->next), &number);
    return p->is_bulletml || fabs(number) < HUGE_VAL ? emit_number(p, number)
                                                     : fail(p, start, "the number is too large");
}

static bool parse_dollar(bw_parser *p) {
    const char *const start = p->next;
    if (take(p, "$rank")) {
        return emit_name(p, start, BW_TERM_SHARE, 0);
    }
    if (take(p, "$rand")) {
        return emit_name(p, start, BW_TERM_RANDOM, 0);
    }
    uint32_t number = 0;
    for (p->next++; is_digit(byte_at(p, 0)); p->next++) {
        number = number <= MOST_DOLLARS ? number * 10 + (uint32_t)(*p->next - '0') : number;
    }
    if (p->next == start + 1 || number > MOST_DOLLARS) {
        return fail(p, start, "expected $rank, $rand or one of $1 to $32");
    }
    // No call can pass $0, and a missing parameter is 1.
    return number == 0 ? emit_number(p, 1.0) : emit_name(p, start, BW_TERM_PARAMETER, number);
}

// NOLINTBEGIN(misc-no-recursion)

static bool parse_sum(bw_parser *p);

/// `min` and `max` take any number of arguments from two up.
static bool parse_call(bw_parser *p, const char *start, const word *function) {
    if (!take(p, "(")) {
        return fail(p, p->next, "expected '(' after '%s'", function->text);
    }
    const bool takes_two = bw_term_arity(function->kind) == 2;
    if (!parse_sum(p)) {
        return false;
    }
    if (takes_two && !take(p, ",")) {
        return fail(p, p->next, "expected ',': '%s' takes two numbers", function->text);
    }
    do {
        if ((takes_two && !parse_sum(p)) || !emit_operation(p, start, function->kind)) {
            return false;
        }
    } while (takes_two && function->kind != BW_TERM_MOD && take(p, ","));
    return take(p, ")") || fail(p, p->next, "expected ')' to end '%s', which takes %s",
                                function->text, takes_two ? "two numbers" : "one number");
}

static const word *find_word(const char *name, size_t length) {
    for (size_t i = 0; i < BW_COUNT_OF(words); i++) {
        if (strlen(words[i].text) == length && memcmp(words[i].text, name, length) == 0) {
            return &words[i];
        }
    }
    return NULL;
}

static bool parse_name(bw_parser *p) {
    const char *const start = p->next;
    while (is_letter(byte_at(p, 0)) || is_digit(byte_at(p, 0))) {
        p->next++;
    }
    const size_t length = (size_t)(p->next - start);
    const int shown = length < SHOWN ? (int)length : SHOWN;
    const word *const known = find_word(start, length);
    const uint32_t parameter = p->find_parameter(p->context, start, length);
    const bool is_function = known != NULL && bw_term_arity(known->kind) > 0;
    if (is_function && (parameter == BW_NONE || peek(p) == '(')) {
        return parse_call(p, start, known);
    }
    if (known != NULL && !is_function && parameter != BW_NONE) {
        return fail(p, start, "'%s' has its own meaning in expressions; rename the parameter",
                    known->text);
    }
    if (parameter != BW_NONE) {
        return (p->allowed & BW_USES(PARAMETER)) != 0
                   ? emit_name(p, start, BW_TERM_PARAMETER, parameter)
                   : fail(p, start,
                          "this number is fixed, so it cannot follow the parameter '%.*s'", shown,
                          start);
    }
    if (known == NULL) {
        p->unknown_length = length;
        return fail(p, start, "unknown %s '%.*s'", peek(p) == '(' ? "function" : "name", shown,
                    start);
    }
    if (known->kind == BW_TERM_NUMBER) {
        return emit_number(p, BW_PI);
    }
    if ((p->allowed >> known->kind & 1u) == 0) {
        return fail(p, start, "'%s' has no meaning here, only in %s", known->text, known->place);
    }
    return emit_name(p, start, known->kind, known->kind == BW_TERM_RANDOM ? p->draws++ : 0);
}

static bool parse_atom(bw_parser *p) {
    if (take(p, "(")) {
        return parse_sum(p) && (take(p, ")") || fail(p, p->next, "expected ')'"));
    }
    const char first = peek(p);
    if (is_digit(byte_at(p, first == '.' ? 1 : 0))) {
        return parse_number(p);
    }
    if (p->is_bulletml) {
        return first == '$' ? parse_dollar(p)
                            : fail(p, p->next, "expected a number, a variable or '('");
    }
    return is_letter(first) ? parse_name(p) : fail(p, p->next, "expected a number, a name or '('");
}

/// A power binds tighter than a sign before it, and groups from the right.
static bool parse_factor(bw_parser *p) {
    const char sign = peek(p);
    const char *where = p->next;
    if (p->nesting > BW_MAX_NESTING) {
        return fail(p, where, "more than %u brackets and signs are open", BW_MAX_NESTING);
    }
    bool parsed;
    p->nesting++;
    if (sign == '-' || sign == '+') {
        p->next++;
        parsed = parse_factor(p) && (sign == '+' || emit_operation(p, where, BW_TERM_NEGATE));
    } else {
        parsed = parse_atom(p);
        if (parsed && !p->is_bulletml && peek(p) == '^') {
            where = p->next++;
            parsed = parse_factor(p) && emit_operation(p, where, BW_TERM_POWER);
        }
    }
    p->nesting--;
    return parsed;
}

static bool parse_product(bw_parser *p) {
    const bw_term_kind divide = p->is_bulletml ? BW_TERM_C_DIVIDE : BW_TERM_DIVIDE;
    bool parsed = parse_factor(p);
    while (parsed && (peek(p) == '*' || peek(p) == '/' || (p->is_bulletml && peek(p) == '%'))) {
        const char *const sign = p->next++;
        const bw_term_kind other = *sign == '/' ? divide : BW_TERM_C_REMAINDER;
        parsed =
            parse_factor(p) && emit_operation(p, sign, *sign == '*' ? BW_TERM_MULTIPLY : other);
    }
    return parsed;
}

static bool parse_sum(bw_parser *p) {
    bool parsed = parse_product(p);
    while (parsed && (peek(p) == '+' || peek(p) == '-')) {
        const char *const sign = p->next++;
        parsed = parse_product(p) &&
                 emit_operation(p, sign, *sign == '+' ? BW_TERM_ADD : BW_TERM_SUBTRACT);
    }
    return parsed;
}

// NOLINTEND(misc-no-recursion)

/// Explains what stands where an operator should.
static const char *advice_for(const bw_parser *p, char stray) {
    if (p->is_bulletml) {
        return "";
    }
    if (stray == ',') {
        return "; write decimals with a point, not a comma";
    }
    if (stray == '%') {
        return "; for a remainder write mod(a, b)";
    }
    if (stray == ')') {
        return "; this ')' closes nothing";
    }
    return is_letter(stray) || stray == '(' ? ", such as '*'" : "";
}

bool bw_parse(bw_parser *parser) {
    if (!parser->is_bulletml && (size_t)(parser->end - parser->next) > BW_MAX_EXPRESSION) {
        return fail(parser, parser->next, "the expression is too long: the limit is %u bytes",
                    BW_MAX_EXPRESSION);
    }
    if (!parse_sum(parser)) {
        return false;
    }
    const char stray = peek(parser);
    parser->terms[parser->count++] = (bw_term){.kind = BW_TERM_END};
    return parser->next == parser->end ||
           fail(parser, parser->next, "expected an operator%s", advice_for(parser, stray));
}
