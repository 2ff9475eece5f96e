// The command line that every example shares.
#ifndef SHELL_OPTIONS_H
#define SHELL_OPTIONS_H

#include <SDL.h>
#include <stdbool.h>

typedef struct options {
    const char *file;       ///< Null if none was given.
    const char *screenshot; ///< Likewise.
    int frames;             ///< Of the scripted mode; 0 is play in a window.
    int width, height;
    bool pressed[SDL_NUM_SCANCODES]; ///< In the first frame.
} options;

/// Reads the arguments. For --help or a mistake it prints the usage and exits, with 0 or 2.
options options_parse(int argc, char **argv, const char *name, bool takes_file);

#endif
