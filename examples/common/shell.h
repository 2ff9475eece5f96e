// The loop that runs an example: in a window for a player, or by script for a test or a picture.
//
// It handles the keys that all examples share: P pauses, the full stop takes one step, R starts
// again, Tab shows debug lines, F11 fills the screen, F12 saves a picture and Escape quits.
#ifndef SHELL_SHELL_H
#define SHELL_SHELL_H

#include "input.h"
#include "stage.h"

/// The length of a single step, and of each scripted frame.
#define SHELL_STEP (1.0 / 60)

typedef struct example {
    const char *name;
    const char *help;  ///< Its own keys, for the foot of the screen.
    size_t state_size; ///< The shell zeroes this much before each start, and passes it as `state`.
    bool takes_file;
    bool captures_mouse;
    bool updates_when_paused; ///< With a `dt` of 0.
    int good_frame;           ///< For a picture, when nobody has said how many frames to play.

    /// Makes the stage's world and fills it. `file` is null unless the example takes one.
    void (*start)(void *state, stage *s, const char *file);
    /// Optional. Frees what `start` allocated.
    void (*stop)(void *state);
    /// Optional. Works the controls in the scripted mode.
    void (*play)(void *state, input *in);
    void (*update)(void *state, const input *in, double dt);
    /// Returns the camera, and fills in the backdrop.
    camera (*look)(const void *state, backdrop *behind);
    void (*draw)(void *state, canvas *c);
    /// Optional. Replaces `good_frame` once it has started, or returns 0 if it could not start.
    int (*choose_frame)(const void *state);
} example;

/// Runs an example, and returns the program's exit status.
int shell_run(const example *app, int argc, char **argv);

#endif
