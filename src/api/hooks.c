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

bw_interrupt bw_interrupt_default(void) {
    return (bw_interrupt){.delay = BW_FOREVER, .every = BW_FOREVER};
}

static bool check_interrupt(bw_errors *errors, const bw_interrupt *interrupt) {
    if (!bw_check_pointer(errors, "interrupt", interrupt)) {
        return false;
    }
    if (interrupt->call == NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "call is null");
        return false;
    }
    return bw_check_range(errors, "delay", interrupt->delay, 0.0, BW_FOREVER) &&
           bw_check_range(errors, "every", interrupt->every, 0.001, BW_FOREVER) &&
           bw_check_reserved(errors, "interrupt", interrupt->reserved, sizeof interrupt->reserved);
}

bw_result bw_world_interrupt(bw_world *world, const bw_interrupt *interrupt) {
    bw_call call;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS) &&
        check_interrupt(&world->errors, interrupt) &&
        (!world->env.is_interrupted ||
         bw_check_range(&world->errors, "delay", interrupt->delay,
                        bw_seconds_from(world->env.slice.end - world->env.step.start + 1),
                        BW_FOREVER)) &&
        bw_interrupts_put(&world->interrupts, &world->errors, interrupt);
    return bw_call_end(&call, good);
}
