// Compiles the text of an expression into terms.
#ifndef BW_BASE_EXPRESSIONS_PARSER_H
#define BW_BASE_EXPRESSIONS_PARSER_H

#include "base/expressions/terms.h"

/// The longest expression, in bytes.
#define BW_MAX_EXPRESSION 1000u
/// An expression has at most a term for each byte, and an end.
#define BW_MAX_TERMS (BW_MAX_EXPRESSION + 1)

/// The terms that names stand for.
#define BW_USES_NAMES                                                                              \
    (BW_USES(PARAMETER) | BW_USES(TIME) | BW_USES(SHARE) | BW_USES(VOLLEY) | BW_USES(RANDOM))

typedef struct bw_parser {
    // The caller sets these, and zeroes the rest.
    const char *next, *end; ///< The text. After a mistake, `next` is where that is.
    bw_term *terms;         ///< Room for one more than the text has bytes, or for BW_MAX_TERMS.
    uint32_t allowed;       ///< The part of BW_USES_NAMES that has a meaning here.
    /// BulletML has $-variables and %, but no functions, no ^ and no limit on its length.
    bool is_bulletml;
    /// The index of the parameter that has this name, which is not terminated; or BW_NONE.
    uint32_t (*find_parameter)(const void *context, const char *name, size_t length);
    const void *context;
    uint32_t draws; ///< The index of the next `random`.

    uint32_t count;         ///< Of terms, with their end.
    uint32_t uses;          ///< The part of BW_USES_NAMES that it has.
    const char *first_name; ///< Where the first of those is.
    uint32_t nesting;
    size_t unknown_length; ///< If the mistake is a name that means nothing, its length.
    char problem[256];
} bw_parser;

/// Compiles the whole text. Returns false, with `problem` set, at the first mistake. What names
/// nothing becomes a single number.
bool bw_parse(bw_parser *parser);

/// One of the words that expressions know, or null past the last.
const char *bw_parser_word(size_t number);

#endif
