// Hands an element's text to the expression compiler, and reports its mistakes.
#include "bulletml/expression.h"

#include "base/expressions/parser.h"

#include <stdlib.h>
#include <string.h>

bool bw_ml_compile_expression(bw_ml_report *report, bw_ml_place place, const char *element,
                              const char *text, bw_ml_array *terms, uint32_t *parameters) {
    const size_t length = strlen(text);
    if (length == 0) {
        return bw_ml_fail(report, place, "<%s> is empty, but needs an expression", element);
    }
    bw_parser parser = {.next = text,
                        .end = text + length,
                        .terms = bw_ml_allocate(report, length + 1, sizeof(bw_term)),
                        .is_bulletml = true};
    if (parser.terms == NULL) {
        return false;
    }
    const bool is_parsed = bw_parse(&parser);
    const bool is_at_end = parser.next == parser.end;
    const bool good =
        is_parsed ? bw_ml_append(report, terms, parser.terms, parser.count)
                  : bw_ml_fail(report, place, "bad expression in <%s>: %s %s \"%.60s\"", element,
                               parser.problem, is_at_end ? "at its end, after" : "at",
                               is_at_end ? text : parser.next);
    for (uint32_t i = 0; i < parser.count; i++) {
        *parameters = bw_max_u32(*parameters, parser.terms[i].index);
    }
    free(parser.terms);
    return good;
}
