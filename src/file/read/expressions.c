// Compiles the expressions of a file, and reports their mistakes.
#include "file/read/expressions.h"

#include "base/expressions/parser.h"
#include "file/formulas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// An expression with names, whose definition has not been read to its end.
typedef struct waiting {
    bw_number_site site;
    bw_model_formula formula;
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

/// The value with the file's own parameters, at the first volley and at the age of 0.
static double first_value(bw_file_reader *reader, const bw_number_site *site,
                          const bw_parser *parser, bw_model_formula formula) {
    double parameters[BW_MAX_PARAMETERS] = {0.0};
    for (uint32_t i = 0; i < bw_section_count(reader->file, BW_SECTION_PARAMETERS); i++) {
        parameters[i] = reader->file->parameters[i].value;
    }
    const double value = bw_terms_value(
        parser->terms, &(bw_inputs){.parameters = parameters, .random = bw_draw_most});
    formula.unit = 1.0;
    const double fitted = bw_model_formula_fit(&formula, value);
    const double slack = site->quantity->is_whole ? 0.5 : 0.0;
    if (parser->uses == BW_USES(PARAMETER) && fabs(fitted - value) > slack) {
        char cause[400];
        (void)snprintf(
            cause, sizeof cause,
            "'%.127s' must be %s, but the file's parameters make it %s; the nearest is taken",
            site->key, site->quantity->expected, value < fitted ? "less" : "more");
        bw_read_warn(reader, site->node->place, cause);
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
    const waiting entry = {
        *site,
        {.member = site->member,
         .terms = memcpy(kept, terms, parser.count * sizeof *kept),
         .type = site->type,
         .low = quantity->low + (quantity->excludes_low ? BW_SMALLEST_POSITIVE : 0.0),
         .high = quantity->high,
         .unit = quantity->unit}};
    reader->draws = parser.draws;
    *number = first_value(reader, site, &parser, entry.formula);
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

void bw_read_rescale(bw_file_reader *reader, double *member, double factor) {
    waiting *entry = waiting_for(reader, member);
    *member *= factor;
    if (entry) {
        entry->formula.unit *= factor;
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

/// Adds "NAME = EXPRESSION;" to the text of a def's formulas.
static bool write_formula(bw_array *text, const waiting *entry, owner of) {
    const char *name = of.known->name;
    const char *brackets = strstr(name, "[]");
    const char *expression = entry->site.node->text;
    const char *unit = entry->formula.unit == 1.0 ? "" : " degrees";
    char line[BW_MAX_EXPRESSION + 128];
    const int length =
        brackets ? snprintf(line, sizeof line, "%.*s[%u%s = %s%s;", (int)(brackets - name), name,
                            (unsigned)of.element, brackets + 1, expression, unit)
                 : snprintf(line, sizeof line, "%s = %s%s;", name, expression, unit);
    return bw_array_add(text, line, (size_t)length, 1);
}

const char *bw_take_formulas(bw_file_reader *reader, const bw_holders *holders, size_t count) {
    const waiting *entries = reader->waiting.items;
    bw_array text = {0};
    for (size_t i = 0; i < reader->waiting.count && !bw_read_failed(reader); i++) {
        const waiting *entry = &entries[i];
        const owner of = find_owner(&entry->formula, holders, count);
        bw_term terms[BW_MAX_TERMS];
        bw_parser parser = {.terms = terms};
        if (compile(reader, &entry->site, of.names, &parser) &&
            !(bw_array_add(&reader->file->formulas, &entry->formula, 1, sizeof entry->formula) &&
              (!of.known || write_formula(&text, entry, of)))) {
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
