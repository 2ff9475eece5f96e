// Calls the host's hooks, and notes meanwhile that its code is running.
#ifndef BW_COLLISION_HOST_H
#define BW_COLLISION_HOST_H

#include "collision/targets.h"

#include <bulletweave/hooks.h>

typedef struct bw_host {
    const bw_hooks *hooks;
    bw_errors *errors;
    bool in_hook;    ///< The host's code is running, and may only read the world.
    bool is_casting; ///< It is the cast hook.
} bw_host;

bool bw_check_hooks(bw_errors *errors, const bw_hooks *hooks);

void bw_host_ask_casts(bw_host *host, bw_host_cast *casts, uint32_t count);

/// Lets the impact hook, if there is one, change an impact. An answer that is refused does not.
void bw_host_review(bw_host *host, bw_impact *impact);

/// Whether the host casts against any target. If not, such targets count as their spheres.
BW_INLINE bool bw_host_casts(const bw_host *host, const bw_targets *targets) {
    return targets->host_count > 0 && host->hooks->cast != NULL;
}

#endif
