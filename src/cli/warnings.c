// Warnings and failures that come up while a file is played.
#include "warnings.h"
#include "bulletml.h"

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

void print_file_warnings(const bw_file *file) {
    print_bulletml_warnings(file);
    for (size_t i = 0; i < bw_file_count(file, BW_FILE_WARNINGS); i++) {
        (void)fprintf(stderr, "%s\n", bw_file_name(file, BW_FILE_WARNINGS, i));
    }
}
