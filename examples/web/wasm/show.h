// A file that plays in a world which is small enough for a page.
#ifndef PLAYGROUND_SHOW_H
#define PLAYGROUND_SHOW_H

#include "player.h"

#include <bulletweave/definitions.h>

#define LONGEST_SCENE 30.0

enum { MAX_BULLETS = 1 << 18, MAX_FADING = 1 << 17 };

typedef struct show {
    bw_file *file;
    double parameters[BW_MAX_PARAMETERS];
    bw_world_def def;
    bool is_limited; ///< Whether `def` is smaller than the file asks.
    void *memory;
    bw_world *world;
    bw_scene *scene;
    player scored; ///< The player, or with none every target.
    uint32_t steps;
    char refusal[512]; ///< Why the world first refused a shot; empty if it has not.
} show;

/// Frees all that the show holds, and has it play `file` with the file's own parameters.
void show_take_file(show *run, bw_file *file);

/// Takes memory for the world that the file needs with the show's parameters.
void show_make_room(show *run);

/// Starts the scene in a fresh world, with `who` as its player, who may be null, and who stays the
/// file's to move unless `is_steered`. False if it fails.
bool show_start(show *run, const player_def *who, bool is_steered, bw_file_error *error);

/// Notes the world's last error as the show's refusal, unless it has one.
void show_note_refusal(show *run);

#endif
