// Enters and leaves the host's code.
#include "collision/host.h"
#include "base/float_mode.h"

bool bw_check_hooks(bw_errors *errors, const bw_hooks *hooks) {
    return bw_check_reserved(errors, "hooks", hooks->reserved, sizeof hooks->reserved);
}

static void return_from_hook(bw_host *host) {
    host->in_hook = false;
    (void)bw_float_mode_enter(); // The host's code may have changed it.
}

void bw_host_ask_casts(bw_host *host, bw_host_cast *casts, uint32_t count) {
    host->in_hook = true;
    host->hooks->cast(host->hooks->context, casts, count);
    return_from_hook(host);
}

void bw_host_ask_impacts(bw_host *host, bw_impact *impacts, uint32_t count) {
    host->in_hook = true;
    host->hooks->impact(host->hooks->context, impacts, count);
    return_from_hook(host);
}
