// An attack file that is playing on a stage, and that notices when it is saved again.
#ifndef VIEWER_SHOW_H
#define VIEWER_SHOW_H

#include "rehearsal.h"
#include "stage.h"

typedef struct show {
    const char *path;
    stage *stage;
    bw_file *file;   ///< The last version that loaded, or null.
    bw_scene *scene; ///< Null while there is no file.
    bw_world_def def;
    rehearsal outline;     ///< Of the last version that loaded.
    bw_file_error error;   ///< Why the version on disk does not load; its code is BW_OK if it does.
    bw_file_error warning; ///< The latest entry of the scene that the world refused.
    uint32_t fingerprint;  ///< Of the file and its assets, when they were last read.
} show;

/// Loads the file if it differs from what was last tried, and starts it. Returns whether it did.
/// On a mistake it sets `error`, prints it, and lets the last good version play on.
bool show_refresh(show *sh);

void show_close(show *sh);

double show_time(const show *sh);
void show_step(show *sh, double dt);

/// Goes to a moment. An earlier one is reached by playing again from the start.
void show_seek(show *sh, double time);

#endif
