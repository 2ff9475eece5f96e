// Checks what the host says of bullet types and of their changes.
#ifndef BW_BULLETS_TYPE_CHECKS_H
#define BW_BULLETS_TYPE_CHECKS_H

#include "base/registry.h"

#include <bulletweave/bullet_types.h>

/// The definitions that a def may refer to, and where its mistakes go.
typedef struct bw_type_context {
    const bw_registry *types, *patterns;
    bw_errors *errors;
} bw_type_context;

BW_INLINE bw_look bw_look_of(const bw_bullet_def *def) {
    return def->look != NULL ? *def->look : (bw_look){.draw_order = 0.0f};
}

bool bw_check_effects(const bw_type_context *context, const bw_effects *effects);

bool bw_check_bullet_def(const bw_type_context *context, const bw_bullet_def *def);

#endif
