// A window with an OpenGL context, or its stand-in where there is no display.
#ifndef SHELL_WINDOW_H
#define SHELL_WINDOW_H

#include <SDL.h>
#include <stdbool.h>

/// The exit status when there is no OpenGL, not even a software renderer.
#define STATUS_NO_OPENGL 3

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    bool has_display;
    bool is_software; ///< Whether the processor does the drawing.
} window;

/// Opens a window with OpenGL 4.3, or else 3.3. Exits with STATUS_NO_OPENGL if it cannot.
window window_open(const char *title, int width, int height);
void window_close(window *w);

/// Saves what has been drawn, and not yet shown, as a PNG. Says why if it cannot.
bool window_save(const window *w, const char *path);

#endif
