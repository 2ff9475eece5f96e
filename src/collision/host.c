// Enters and leaves the host's code.
#include "collision/host.h"
#include "base/float_mode.h"

bool bw_check_hooks(bw_errors *errors, const bw_hooks *hooks) {
    return bw_check_reserved(errors, "hooks", hooks->reserved, sizeof hooks->reserved);
}

void bw_host_ask_casts(bw_host *host, bw_host_cast *casts, uint32_t count) {
    const bool was_in_hook = host->in_hook; // The impact hook may make a cast.
    host->in_hook = host->is_casting = true;
    host->hooks->cast(host->hooks->context, casts, count);
    host->in_hook = was_in_hook;
    host->is_casting = false;
    (void)bw_float_mode_enter(); // The host's code may have changed it.
}

void bw_host_review(bw_host *host, bw_impact *impact) {
    if (host->hooks->impact == NULL) {
        return;
    }
    bw_impact answer = *impact;
    host->in_hook = true;
    host->hooks->impact(host->hooks->context, &answer, 1);
    host->in_hook = false;
    (void)bw_float_mode_enter();
    if (bw_check_count(host->errors, "an impact's action", answer.action, 0, BW_IMPACT_PARRY) &&
        bw_check_number(host->errors, "an impact's damage", (double)answer.hit.damage) &&
        (answer.action < BW_IMPACT_REDIRECT ||
         bw_check_vec3(host->errors, "an impact's velocity", answer.velocity))) {
        impact->action = answer.action;
        impact->velocity = answer.velocity;
        impact->hit.damage = answer.hit.damage;
    }
}
