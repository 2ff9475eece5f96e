// Warnings and failures that come up while a file is played.
#include "warnings.h"

enum { MAX_WARNINGS = 20 };

void playback_warn(playback *playing, const char *warning) {
    if (!playing->is_quiet && ++playing->warning_count <= MAX_WARNINGS) {
        complain("warning: step %u: %s", (unsigned)playing->step, warning);
    }
}

void playback_fail(playback *playing, const char *reason) {
    if (!playing->has_failed) {
        complain("step %u: %s", (unsigned)playing->step, reason);
    }
    playing->has_failed = true;
}

void playback_hear_refusal(playback *playing, const char *refusal) {
    if (bw_world_last_error(playing->world)->code == BW_ERROR_UNSUPPORTED) {
        playback_fail(playing, refusal);
    } else {
        playback_warn(playing, refusal);
    }
}

void playback_sum_up_warnings(const playback *playing) {
    if (playing->warning_count > MAX_WARNINGS) {
        complain("warning: %.0f more warnings were left out",
                 (double)(playing->warning_count - MAX_WARNINGS));
    }
}
