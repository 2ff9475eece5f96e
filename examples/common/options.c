// Reads the command line that every example shares.
#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_usage(FILE *to, const char *name, bool takes_file) {
    fprintf(to,
            "usage: %s%s [OPTION...]\n"
            "  --frames N            play N frames at 60 Hz by script, and print what happened\n"
            "  --screenshot OUT.png  save the last frame of the scripted play\n"
            "  --press KEY           press a key, such as M or Tab, in the first frame\n"
            "  --width N, --height N the size of the window (default 1280 by 720)\n",
            name, takes_file ? " FILE" : "");
}

static bool read_number(const char *text, long most, int *number) {
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    *number = (int)SDL_clamp(value, 0, most);
    return *end == '\0' && value >= 1 && value <= most;
}

/// Returns what is wrong with an option and its value, or null.
static const char *read_option(options *o, const char *option, const char *value) {
    if (strcmp(option, "--frames") == 0) {
        return read_number(value, 1000000, &o->frames) ? NULL : "takes a number from 1 to 1000000";
    }
    if (strcmp(option, "--width") == 0 || strcmp(option, "--height") == 0) {
        int *length = option[2] == 'w' ? &o->width : &o->height;
        return read_number(value, 8192, length) ? NULL : "takes a number from 1 to 8192";
    }
    if (strcmp(option, "--screenshot") == 0) {
        o->screenshot = value;
        return value[0] != '\0' ? NULL : "takes the name of a file";
    }
    if (strcmp(option, "--press") == 0) {
        const SDL_Scancode key = SDL_GetScancodeFromName(value);
        o->pressed[key] = true;
        return key != SDL_SCANCODE_UNKNOWN ? NULL : "takes the name of a key";
    }
    return "is not an option";
}

options options_parse(int argc, char **argv, const char *name, bool takes_file) {
    options o = {.width = 1280, .height = 720};
    const char *mistake = NULL;
    const char *argument = "FILE";
    for (int i = 1; i < argc && mistake == NULL; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_usage(stdout, name, takes_file);
            exit(0);
        }
        if (takes_file && o.file == NULL && argv[i][0] != '-') {
            o.file = argv[i];
        } else {
            argument = argv[i++];
            mistake = read_option(&o, argument, i < argc ? argv[i] : "");
        }
    }
    if (mistake == NULL && takes_file && o.file == NULL) {
        argument = "FILE";
        mistake = "is missing";
    }
    if (mistake != NULL) {
        fprintf(stderr, "error: %s %s\n", argument, mistake);
        print_usage(stderr, name, takes_file);
        exit(2);
    }
    return o;
}
