// The keys and the mouse, gathered once a frame. A scripted player fills in the same struct.
#ifndef SHELL_INPUT_H
#define SHELL_INPUT_H

#include <SDL.h>
#include <stdbool.h>

typedef struct input {
    bool held[SDL_NUM_SCANCODES];
    bool pressed[SDL_NUM_SCANCODES]; ///< Went down in this frame, which counts as held too.
    bool left_button, right_button;
    bool pointer_moved;
    bool quit;
    float pointer_x, pointer_y; ///< From the centre of the window in half-heights, y up.
    float aspect;               ///< The window's width over its height.
    float look_x, look_y;       ///< The mouse's movement as an angle, right and up.
    float wheel;
    float seconds; ///< Since the last frame, paused or not.
} input;

/// Replaces `in` with what has happened since the last call.
void input_poll(input *in, SDL_Window *window);

/// -1, 0 or 1, from two keys.
float input_axis(const input *in, SDL_Scancode negative, SDL_Scancode positive);

#endif
