// Compiles the expressions of a file, and reports their mistakes.
#include "file/read/expressions.h"

#include "base/expressions/parser.h"

#include <stdio.h>
#include <string.h>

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

static bool report(bw_file_reader *reader, const bw_yaml *node, const char *key,
                   const bw_quantity *quantity, const bw_parser *parser) {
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

bool bw_read_expression(bw_file_reader *reader, const bw_yaml *node, const char *key,
                        const bw_quantity *quantity, double *number) {
    bw_term terms[BW_MAX_TERMS];
    bw_parser parser = {.next = node->text,
                        .end = node->text + node->count,
                        .terms = terms,
                        .find_parameter = find_parameter,
                        .context = &reader->file->names[BW_SECTION_PARAMETERS]};
    if (!bw_parse(&parser)) {
        return report(reader, node, key, quantity, &parser);
    }
    // Arithmetic may miss a whole number by a rounding.
    const double whole = floor(terms[0].number + 0.5);
    *number = quantity->is_whole && fabs(terms[0].number - whole) < 1e-9 ? whole : terms[0].number;
    return true;
}
