// Compiles the expressions of a file, and reports their mistakes.
#include "file/read/expressions.h"

#include "base/expressions/parser.h"
#include "file/formulas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A value that misses a limit by less than this is moved there with no warning. It covers the
/// rounding of an angle, and the thickness that a flat box is given.
#define UNNOTICED 2e-7

/// An expression with names, whose definition has not been read to its end.
typedef struct waiting {
    bw_number_site site;
    bw_model_formula formula;
    double first;  ///< Its value with the file's own parameters, at the first volley and at age 0.
    bool may_warn; ///< It names only parameters, and has had no warning yet.
    bool has_fraction; ///< It is rounded to a whole number, and `fraction` is added to that.
    float fraction;
} waiting;

static uint32_t find_parameter(const void *context, const char *name, size_t length) {
    char text[BW_MAX_NAME + 2];
    (void)snprintf(text, sizeof text, "%.*s", (int)length, name);
    return bw_lookup_find(context, text);
}

/// Offers the name that an unknown one was meant to be.
static void suggest(const bw_parser *parser, const bw_quantity *quantity, char *advice,
                    size_t size) {
    char wrong[BW_MAX_NAME + 1];
    (void)snprintf(wrong, sizeof wrong, "%.*s", (int)parser->unknown_length, parser->next);
    bw_suggestion suggestion = {.wrong = wrong};
    for (uint32_t i = 0; i < bw_lookup_count(parser->context); i++) {
        bw_suggestion_offer(&suggestion, bw_lookup_name(parser->context, i));
    }
    if (quantity->word) {
        bw_suggestion_offer(&suggestion, quantity->word);
    }
    for (size_t i = 0; bw_parser_word(i); i++) {
        bw_suggestion_offer(&suggestion, bw_parser_word(i));
    }
    if (suggestion.nearest && strcmp(suggestion.nearest, wrong) != 0) {
        (void)snprintf(advice, size, "; did you mean '%s'?", suggestion.nearest);
    }
}

static bool report(bw_file_reader *reader, const bw_number_site *site, const bw_parser *parser) {
    const bw_yaml *node = site->node;
    const char *key = site->key;
    const bw_quantity *quantity = site->quantity;
    char advice[BW_MAX_NAME + 32] = "";
    if (parser->unknown_length > 0) {
        suggest(parser, quantity, advice, sizeof advice);
    }
    const bw_place place = bw_yaml_place_within(node, parser->next);
    if (!strpbrk(node->text, "+-*/^()% ")) { // One word, such as "0,5" or "big", is a wrong number.
        return bw_mistake(reader->mistakes, parser->next == node->text ? place : node->place,
                          "'%.127s' must be %s, not '%.60s': %s%s", key, quantity->expected,
                          node->text, parser->problem, advice);
    }
    return bw_mistake(reader->mistakes, place, "in '%.127s', '%.60s': %s%s", key, node->text,
                      parser->problem, advice);
}

/// Compiles a site's text, in which the `allowed` names have a meaning, into the parser's `terms`.
static bool compile(bw_file_reader *reader, const bw_number_site *site, uint32_t allowed,
                    bw_parser *parser) {
    *parser = (bw_parser){.next = site->node->text,
                          .end = site->node->text + site->node->count,
                          .terms = parser->terms,
                          .allowed = allowed,
                          .find_parameter = find_parameter,
                          .context = &reader->file->names[BW_SECTION_PARAMETERS],
                          .draws = reader->draws};
    return bw_parse(parser) || report(reader, site, parser);
}

static double first_value(const bw_file_reader *reader, const bw_parser *parser) {
    double parameters[BW_MAX_PARAMETERS] = {0.0};
    for (uint32_t i = 0; i < bw_section_count(reader->file, BW_SECTION_PARAMETERS); i++) {
        parameters[i] = reader->file->parameters[i].value;
    }
    return bw_terms_value(parser->terms,
                          &(bw_inputs){.parameters = parameters, .random = bw_draw_most});
}

/// Warns that a first value is not what is `expected`. `what` says how, and what comes of it.
static void warn(bw_file_reader *reader, waiting *entry, const char *expected, const char *what) {
    if (entry->may_warn) {
        char cause[400];
        (void)snprintf(cause, sizeof cause,
                       "'%.127s' must be %s, but the file's parameters make it %s", entry->site.key,
                       expected, what);
        bw_read_warn(reader, entry->site.node->place, cause);
    }
    entry->may_warn = false;
}

/// The first value within the formula's range, in the file's unit. Warns if it has had to move by
/// more than `slack`.
static double fit_first(bw_file_reader *reader, waiting *entry, const char *expected,
                        double slack) {
    bw_model_formula formula = entry->formula;
    formula.unit = 1.0;
    formula.type = entry->site.quantity->is_whole ? BW_AS_LARGE : formula.type; // Even in a float.
    const double fitted = bw_model_formula_fit(&formula, entry->first);
    if (fabs(fitted - entry->first) > (entry->site.quantity->is_whole ? 0.5 : slack)) {
        warn(reader, entry, expected,
             entry->first < fitted ? "less; the nearest is taken" : "more; the nearest is taken");
    }
    return fitted;
}

bool bw_read_expression(bw_file_reader *reader, const bw_number_site *site, double *number) {
    const bw_quantity *quantity = site->quantity;
    bw_term terms[BW_MAX_TERMS];
    bw_parser parser = {.terms = terms};
    if (!compile(reader, site, site->member ? BW_USES_NAMES : 0, &parser)) {
        return false;
    }
    if (parser.uses == 0) {
        // Arithmetic may miss a whole number by a rounding.
        const double value = parser.terms[0].number + 0.0;
        const double whole = floor(value + 0.5);
        *number = quantity->is_whole && fabs(value - whole) < 1e-9 ? whole : value;
        return true;
    }
    bw_term *kept = bw_read_take(reader, site->node, parser.count, sizeof *kept);
    if (!kept) {
        return false;
    }
    waiting entry = {
        .site = *site,
        .formula = {.member = site->member,
                    .terms = memcpy(kept, terms, parser.count * sizeof *kept),
                    .type = site->type,
                    .low = quantity->low + (quantity->excludes_low ? BW_SMALLEST_POSITIVE : 0.0),
                    .high = quantity->high,
                    .unit = quantity->unit},
        .first = first_value(reader, &parser),
        .may_warn = parser.uses == BW_USES(PARAMETER)};
    reader->draws = parser.draws;
    *number = fit_first(reader, &entry, quantity->expected, 0.0);
    return bw_array_add(&reader->waiting, &entry, 1, sizeof entry) ||
           bw_mistake_memory(reader->mistakes, site->node->place);
}

static waiting *waiting_for(const bw_file_reader *reader, const void *member) {
    waiting *entries = reader->waiting.items;
    for (size_t i = 0; i < reader->waiting.count; i++) {
        if (entries[i].formula.member == member) {
            return &entries[i];
        }
    }
    return NULL;
}

bool bw_read_is_waiting(const bw_file_reader *reader, const void *member) {
    return waiting_for(reader, member) != NULL;
}

bool bw_read_excuse(bw_file_reader *reader, const void *member, const char *expected) {
    waiting *entry = waiting_for(reader, member);
    if (entry) {
        warn(reader, entry, expected, "otherwise");
    }
    return entry != NULL;
}

static double value_of(const void *member, bw_number_type type) {
    switch (type) {
    case BW_AS_FLOAT:
        return (double)*(const float *)member;
    case BW_AS_COUNT:
        return *(const uint32_t *)member;
    case BW_AS_LARGE:
        return (double)*(const uint64_t *)member;
    default:
        return *(const double *)member;
    }
}

/// Keeps a formula, and the member that stands for it, within limits in the member's unit.
static void narrow(bw_file_reader *reader, waiting *entry, double low, double high) {
    bw_model_formula *formula = &entry->formula;
    const double value = value_of(entry->site.member, formula->type);
    if (formula->type == BW_AS_COUNT && value == BW_UNLIMITED) {
        return; // A count of contacts that is too high means that.
    }
    bw_number_store(entry->site.member, formula->type, bw_clamp(value, low, high));
    formula->low = fmax(formula->low, low / formula->unit);
    formula->high = fmin(formula->high, high / formula->unit);
    const bool is_low = entry->first < formula->low;
    char expected[48];
    (void)snprintf(expected, sizeof expected, "at %s %.8g", is_low ? "least" : "most",
                   is_low ? formula->low : formula->high);
    (void)fit_first(reader, entry, expected, UNNOTICED);
}

void bw_read_at_least(bw_file_reader *reader, const void *member, double low) {
    waiting *entry = waiting_for(reader, member);
    if (entry) {
        narrow(reader, entry, low, BW_MAX_MAGNITUDE);
    }
}

bool bw_read_lengths_at_least(bw_file_reader *reader, const bw_vec3 *lengths, double low) {
    bw_read_at_least(reader, &lengths->x, low);
    bw_read_at_least(reader, &lengths->y, low);
    bw_read_at_least(reader, &lengths->z, low);
    return lengths->x >= 0.0F && lengths->y >= 0.0F && lengths->z >= 0.0F;
}

void bw_read_rescale(bw_file_reader *reader, double *member, double factor) {
    waiting *entry = waiting_for(reader, member);
    *member *= factor;
    if (entry) {
        entry->formula.unit *= factor;
    }
}

void bw_read_add_fraction(bw_file_reader *reader, float *member, float fraction) {
    waiting *entry = waiting_for(reader, member);
    *member += fraction;
    if (entry) {
        entry->has_fraction = true;
        entry->fraction = fraction;
    }
}

/// Where a member lies among some structs.
typedef struct owner {
    uint32_t names;              ///< That have a meaning in it.
    const bw_live_number *known; ///< Its row in the core's table, or null.
    size_t element;
} owner;

static owner find_owner(const bw_model_formula *formula, const bw_holders *holders, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const bw_holders *const in = &holders[i];
        const uintptr_t offset = (uintptr_t)formula->member - (uintptr_t)in->first;
        if (offset >= in->count * in->size) {
            continue;
        }
        if (in->holder == BW_HOLDER_COUNT) {
            return (owner){.names = in->names};
        }
        const bw_live_number *known =
            bw_live_number_at(bw_live_number_find(in->holder, offset % in->size));
        return (owner){known ? known->names & in->names : 0, known, offset / in->size};
    }
    return (owner){0};
}

/// Whether a key has a round limit of its own, which is `closer` than the core's by so much.
static bool is_own_limit(double limit, double closer) {
    return closer > UNNOTICED && limit == floor(limit) && fabs(limit) < BW_MAX_MAGNITUDE;
}

/// Whether `text`, which wraps what `parser` has compiled, is neither too long nor too deep.
static bool still_compiles(const bw_parser *parser, const char *text) {
    return bw_parse(&(bw_parser){.next = text,
                                 .end = text + strlen(text),
                                 .terms = parser->terms,
                                 .allowed = parser->allowed,
                                 .find_parameter = find_parameter,
                                 .context = parser->context});
}

/// The expression that the core is given. Where a key allows less than C does, it is written to
/// `room` inside a `max` and a `min`, unless it is too long or too deep for those.
static const char *confine(const waiting *entry, const bw_live_number *known,
                           const bw_parser *parser, char *room, size_t size) {
    const bw_model_formula *formula = &entry->formula;
    const bool has_low = is_own_limit(formula->low, formula->low * formula->unit - known->low);
    const bool has_high = is_own_limit(formula->high, known->high - formula->high * formula->unit);
    const char *plain = entry->site.node->text;
    if (!has_low && !has_high) {
        return plain;
    }
    (void)snprintf(room, size, "max(%.0f, min(%.0f, %s))",
                   has_low ? formula->low : -BW_MAX_MAGNITUDE,
                   has_high ? formula->high : BW_MAX_MAGNITUDE, plain);
    return still_compiles(parser, room) ? room : plain;
}

/// Likewise, rounds an expression and adds its fraction. That is written as a ratio, which needs no
/// decimal point of the locale's.
static const char *add_fraction(const waiting *entry, const char *plain, const bw_parser *parser,
                                char *room, size_t size) {
    if (!entry->has_fraction) {
        return plain;
    }
    (void)snprintf(room, size, "floor(%s + 1/2) + %.0f/2^24", plain,
                   (double)entry->fraction * 0x1p24);
    return still_compiles(parser, room) ? room : plain;
}

/// Adds "NAME = EXPRESSION;" to the text of a def's formulas. `parser` has compiled the expression.
static bool write_formula(bw_array *text, const waiting *entry, owner of, const bw_parser *parser) {
    const char *name = of.known->name;
    const char *brackets = strstr(name, "[]");
    char rooms[2][BW_MAX_EXPRESSION + 64];
    const char *confined = confine(entry, of.known, parser, rooms[0], sizeof rooms[0]);
    const char *expression = add_fraction(entry, confined, parser, rooms[1], sizeof rooms[1]);
    const char *unit = entry->formula.unit == 1.0 ? "" : " degrees";
    char line[BW_MAX_EXPRESSION + 128];
    const int length =
        brackets ? snprintf(line, sizeof line, "%.*s[%u%s = %s%s;", (int)(brackets - name), name,
                            (unsigned)of.element, brackets + 1, expression, unit)
                 : snprintf(line, sizeof line, "%s = %s%s;", name, expression, unit);
    return bw_array_add(text, line, (size_t)length, 1);
}

const char *bw_take_formulas(bw_file_reader *reader, const bw_holders *holders, size_t count) {
    waiting *entries = reader->waiting.items;
    bw_array text = {0};
    for (size_t i = 0; i < reader->waiting.count && !bw_read_failed(reader); i++) {
        waiting *entry = &entries[i];
        const owner of = find_owner(&entry->formula, holders, count);
        if (of.known) {
            narrow(reader, entry, of.known->low, of.known->high);
        }
        bw_term terms[BW_MAX_TERMS];
        bw_parser parser = {.terms = terms};
        if (compile(reader, &entry->site, of.names, &parser) &&
            !(bw_array_add(&reader->file->formulas, &entry->formula, 1, sizeof entry->formula) &&
              (!of.known || write_formula(&text, entry, of, &parser)))) {
            bw_mistake_memory(reader->mistakes, entry->site.node->place);
        }
    }
    reader->waiting.count = 0;
    char *kept = text.count > 0 ? bw_read_take(reader, NULL, text.count + 1, 1) : NULL;
    if (kept && text.items) {
        memcpy(kept, text.items, text.count);
    }
    free(text.items);
    return kept;
}
