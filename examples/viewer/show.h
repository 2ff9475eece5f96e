// An attack file that is playing on a stage, and that notices when it is saved again.
#ifndef VIEWER_SHOW_H
#define VIEWER_SHOW_H

#include "parameters.h"
#include "player.h"
#include "rehearsal.h"
#include "stage.h"

/// A number that the user can drag.
typedef struct slider {
    char name[BW_MAX_NAME + 1];
    double value;
    slider_range range;
    bool is_moved; ///< By the user, after which reloads leave it alone.
} slider;

typedef struct show {
    const char *path;
    stage *stage;
    bw_file *file;     ///< The last version that loaded, or null.
    bw_scene *scene;   ///< Null while there is no file.
    rehearsal outline; ///< Of that version.
    double time;
    slider parameters[BW_MAX_PARAMETERS];
    size_t parameter_count;

    route way; ///< Where the user has steered the player; empty while the file moves it.
    player_def who;
    player steered;
    playfield field;

    bw_file_error error;   ///< Why the version on disk does not load; its code is BW_OK if it does.
    bw_file_error warning; ///< The latest entry of the scene that the world refused.
    uint32_t fingerprint;  ///< Of the file and its assets, when they were last read.
} show;

/// Loads the file if it differs from what was last tried, and starts it. Returns whether it did.
/// On a mistake it sets `error`, prints it, and lets the last good version play on.
bool show_refresh(show *sh);

void show_close(show *sh);

void show_step(show *sh, double dt);

/// Goes to a moment. An earlier one is reached by playing again from the start.
void show_seek(show *sh, double time);

/// Plays again from the start up to the same moment, as is needed once a parameter has changed.
void show_replay(show *sh);

bool show_is_steered(const show *sh);

/// Starts the scene over, with the player in the user's hands or else in the file's.
void show_set_steered(show *sh, bool is_steered);

#endif
