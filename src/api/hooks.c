// The entry points of hooks.h.
#include "api/call.h"

bw_result bw_world_set_hooks(bw_world *world, const bw_hooks *hooks) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) &&
                      (hooks == NULL || (bw_check_hooks(&world->errors, hooks) &&
                                         bw_backend_allows(&world->backend, &world->errors,
                                                           hooks->impact != NULL, "hooks.impact")));
    if (good) {
        world->env.def.hooks = hooks != NULL ? *hooks : (bw_hooks){.context = NULL};
    }
    return bw_call_end(&call, good);
}
