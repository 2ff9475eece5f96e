// Reporting the first mistake in a file.
#include "file/mistakes.h"

#include "text/characters.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bw_mistakes bw_mistakes_begin(const char *file_name, bw_file_error *error) {
    if (error) {
        memset(error, 0, sizeof *error);
    }
    return (bw_mistakes){file_name ? file_name : "", error, BW_OK, false};
}

bool bw_mistakes_any(const bw_mistakes *mistakes) {
    return mistakes->result != BW_OK;
}

bool bw_mistake_result(bw_mistakes *mistakes, bw_place place, bw_result result, const char *cause) {
    if (bw_mistakes_any(mistakes)) {
        return false;
    }
    mistakes->result = result;
    if (mistakes->error) {
        bw_file_error error = {.code = result, .line = place.line, .column = place.column};
        bw_text_copy_printable(error.file, sizeof error.file, mistakes->file_name);
        bw_text_copy_printable(error.message, sizeof error.message, cause);
        (void)snprintf(error.text, sizeof error.text, "%s:%u:%u: error: %s", error.file,
                       (unsigned)place.line, (unsigned)place.column, error.message);
        *mistakes->error = error;
    }
    return false;
}

bool bw_mistake(bw_mistakes *mistakes, bw_place place, const char *format, ...) {
    if (bw_mistakes_any(mistakes)) {
        return false;
    }
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return bw_mistake_result(mistakes, place, BW_ERROR_DATA, cause);
}

/// The core's messages open with the name of the call, which the author of a file never made.
static const char *without_call(const char *message) {
    const char *colon = strstr(message, ": ");
    return colon && strncmp(message, "bw_", 3) == 0 ? colon + 2 : message;
}

bool bw_mistake_refusal(bw_mistakes *mistakes, bw_place place, const bw_world *world,
                        const char *kind, const char *name) {
    const bw_error *refusal = bw_world_last_error(world);
    char cause[1024];
    (void)snprintf(cause, sizeof cause, "%s '%.127s': %s", kind, name,
                   without_call(refusal->message));
    return bw_mistake_result(mistakes, place, (bw_result)refusal->code, cause);
}

bool bw_mistake_memory(bw_mistakes *mistakes, bw_place place) {
    return bw_mistake_result(mistakes, place, BW_ERROR_CAPACITY, "out of memory");
}

bool bw_mistake_unknown(bw_mistakes *mistakes, bw_place place, const char *kind,
                        const bw_suggestion *suggestion) {
    if (suggestion->nearest) {
        return bw_mistake(mistakes, place, "unknown %s '%.127s'; did you mean '%s'?", kind,
                          suggestion->wrong, suggestion->nearest);
    }
    if (suggestion->offered == 0) {
        return bw_mistake(mistakes, place, "unknown %s '%.127s'; the file defines none", kind,
                          suggestion->wrong);
    }
    return bw_mistake(mistakes, place, "unknown %s '%.127s'; the choices are %s", kind,
                      suggestion->wrong, suggestion->choices);
}

bool bw_mistake_unknown_name(bw_mistakes *mistakes, bw_place place, const char *kind,
                             const char *name, const bw_lookup *names) {
    bw_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < bw_lookup_count(names); i++) {
        bw_suggestion_offer(&suggestion, bw_lookup_name(names, i));
    }
    return bw_mistake_unknown(mistakes, place, kind, &suggestion);
}
