// Keeps the interrupts of the coming step, and calls them.
#include "world/interrupts.h"
#include "base/float_mode.h"

bool bw_interrupts_put(bw_interrupts *interrupts, bw_errors *errors,
                       const bw_interrupt *interrupt) {
    uint32_t i = 0;
    while (i < interrupts->count && interrupts->items[i].context != interrupt->context) {
        i++;
    }
    if (i == BW_MAX_INTERRUPTS) {
        bw_refuse_capacity(errors, "BW_MAX_INTERRUPTS", BW_MAX_INTERRUPTS, 1, 0);
        return false;
    }
    const bw_ticks delay = bw_ticks_from(interrupt->delay);
    const bw_ticks every = bw_ticks_from(interrupt->every);
    interrupts->items[i] =
        (bw_pending_call){interrupt->call, interrupt->context, delay > 0 ? delay : every, every};
    interrupts->count = bw_max_u32(interrupts->count, i + 1);
    return true;
}

bw_ticks bw_interrupts_next(const bw_interrupts *interrupts, bw_span step) {
    bw_ticks next = step.end - step.start;
    for (uint32_t i = 0; i < interrupts->count; i++) {
        next = bw_earlier(next, interrupts->items[i].next);
    }
    return step.start + next;
}

void bw_interrupts_run(bw_interrupts *interrupts, bw_env *env) {
    for (uint32_t i = 0; i < interrupts->count; i++) {
        bw_pending_call *const item = &interrupts->items[i];
        if (item->next == env->slice.end - env->step.start) {
            item->next += item->every;
            env->is_interrupted = true;
            item->call(item->context);
            env->is_interrupted = false;
            (void)bw_float_mode_enter(); // The host's code may have changed it.
        }
    }
}
