// Finds the name that a misspelt one was meant to be.
#ifndef BW_TEXT_SPELLING_H
#define BW_TEXT_SPELLING_H

#include <stddef.h>

/// Finds, among the names that it is offered, the one nearest to a wrong one.
typedef struct bw_suggestion {
    const char *wrong;
    const char *nearest; ///< Null while no name is near enough to have been meant.
    size_t distance;     ///< The edits from `wrong` to `nearest`. Letter case counts for none.
    size_t offered;
    char choices[256]; ///< As many of the names as fit, for when none is near.
} bw_suggestion;

void bw_suggestion_offer(bw_suggestion *suggestion, const char *name);

#endif
