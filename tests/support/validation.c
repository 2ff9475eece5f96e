// Runs the library's validators from a world's after_change hook.
#include "validation.h"

#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

enum { ITEMS_A_CALL = 256 };

static void validate(const bw_world *world) {
    static _Thread_local uint64_t credit;
    const bw_stats alive = bw_world_stats(world);
    credit += ITEMS_A_CALL;
    if (credit < (uint64_t)alive.bullets + alive.targets + alive.parts) {
        return;
    }
    credit = 0;
    const char *const problem = bw_world_validate(world);
    if (problem != NULL) {
        (void)fprintf(stderr, "after %s: %s\n", world->errors.call, problem);
        abort();
    }
}

bw_world *validated(bw_world *world) {
    if (world != NULL) {
        world->after_change = validate;
    }
    return world;
}
