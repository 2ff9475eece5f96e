// A short list of names that only grows, for groups and for parameters.
#ifndef BW_BASE_NAMES_H
#define BW_BASE_NAMES_H

#include "base/errors.h"

#include <string.h>

typedef struct bw_name {
    char text[BW_MAX_NAME + 1];
} bw_name;

typedef struct bw_names {
    bw_name *items;
    uint32_t count;
    uint32_t capacity;
} bw_names;

/// The index of `name`, which may be null, or BW_NONE.
static inline uint32_t bw_names_find(const bw_names *names, const char *name) {
    for (uint32_t i = 0; name != NULL && i < names->count; i++) {
        if (strcmp(names->items[i].text, name) == 0) {
            return i;
        }
    }
    return BW_NONE;
}

/// The index of `name`, which is added if it is new; or BW_NONE if refused.
static inline uint32_t bw_names_add(bw_names *names, bw_errors *errors, const char *capacity_name,
                                    const char *name) {
    if (!bw_check_pointer(errors, "name", name) || !bw_check_name(errors, "name", name)) {
        return BW_NONE;
    }
    const uint32_t found = bw_names_find(names, name);
    if (found != BW_NONE) {
        return found;
    }
    if (names->count == names->capacity) {
        bw_refuse_capacity(errors, capacity_name, names->capacity, 1, 0);
        return BW_NONE;
    }
    memcpy(names->items[names->count].text, name, strlen(name) + 1);
    return names->count++;
}

#endif
