// Reporting the first mistake in a file.
#ifndef BW_FILE_MISTAKES_H
#define BW_FILE_MISTAKES_H

#include "file/storage.h"
#include "text/spelling.h"

#include <bulletweave/file.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define BW_MISTAKE_FORMAT __attribute__((format(printf, 3, 4)))
#else
#define BW_MISTAKE_FORMAT
#endif

/// A place in a file. Both count from 1.
typedef struct bw_place {
    uint32_t line, column;
} bw_place;

#define BW_FILE_START ((bw_place){1, 1})

/// Keeps the first mistake and ignores the rest, so that readers can check once, after many steps.
typedef struct bw_mistakes {
    const char *file_name;
    bw_file_error *error; ///< May be null.
    bw_result result;
    bool is_lexical; ///< The mistake lies in the characters, so no change of indentation mends it.
} bw_mistakes;

/// Starts with no mistake, and clears `error`.
bw_mistakes bw_mistakes_begin(const char *file_name, bw_file_error *error);

bool bw_mistakes_any(const bw_mistakes *mistakes);

// Each of these records a mistake and returns false.

/// Something is wrong with what the file says.
bool bw_mistake(bw_mistakes *mistakes, bw_place place, const char *format, ...) BW_MISTAKE_FORMAT;

/// A call failed with `result`.
bool bw_mistake_result(bw_mistakes *mistakes, bw_place place, bw_result result, const char *cause);

/// The world refused the `kind` of thing called `name`.
bool bw_mistake_refusal(bw_mistakes *mistakes, bw_place place, const bw_world *world,
                        const char *kind, const char *name);

bool bw_mistake_memory(bw_mistakes *mistakes, bw_place place);

/// "unknown KIND 'WRONG'", then the nearest name or else the choices.
bool bw_mistake_unknown(bw_mistakes *mistakes, bw_place place, const char *kind,
                        const bw_suggestion *suggestion);

/// The same, for a name that is not among `names`.
bool bw_mistake_unknown_name(bw_mistakes *mistakes, bw_place place, const char *kind,
                             const char *name, const bw_lookup *names);

#endif
