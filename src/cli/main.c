// The bw command: checks, traces, draws and dodges attack files.
#include "commands.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: bw check FILE...          say whether each loads, and the capacities that it needs\n"
    "       bw trace FILE             play the scene and print CSV\n"
    "       bw render FILE -o OUT     draw it as OUT.png, or animate it as OUT.gif\n"
    "       bw dodge FILE --player NAME --speed V --time SECONDS [-o PATH.csv]\n"
    "                                 search for a way through that is never hit\n"
    "       bw --help | --version\n";

static const char help[] =
    "\n"
    "trace, render and dodge:\n"
    "  --hz N               steps a second (60)\n"
    "  --set NAME=NUMBER    set a parameter; may be repeated\n"
    "  --max-bullets N      the size of the pool (enough for the scene)\n"
    "  --seed N             of every random number\n"
    "  --threads N          threads that share each step (1)\n"
    "  --simd LEVEL         scalar, sse2, avx2 or neon (the best available)\n"
    "trace and render:\n"
    "  --steps N            steps to play (trace: 60, or all of --path)\n"
    "  --pattern NAME       fire this pattern at the origin, with no targets\n"
    "  --player NAME --path PATH.csv   move that target along the rows time,x,y,z\n"
    "trace:\n"
    "  --at 0,30,60         steps to print (the last); 0 is before the first step\n"
    "  --events             print every step's events instead of positions\n"
    "  --hash               print the state hash instead\n"
    "  --stats              print every step's counts and times instead\n"
    "  --gpu                simulate the bullets on the GPU\n"
    "  --gpu-api gl|vulkan  the API of --gpu (gl)\n"
    "render:\n"
    "  --time SECONDS       the moment of a picture, or the length of an animation\n"
    "  --size N | WxH       in pixels (800; an animation 480)\n"
    "  --view YAW,PITCH     the camera, in degrees; 0,90 looks straight down\n"
    "  --radius LENGTH      how much to show (all of it)\n"
    "  --trail SECONDS      of the streak behind each bullet (0.25)\n"
    "  --debug              add bounding spheres, candidates' paths and normals\n"
    "dodge:\n"
    "  --player NAME        the target that dodges\n"
    "  --speed V            its top speed, in lengths a second\n"
    "  --time SECONDS       for how long it must last\n"
    "  --effort N           search N times as long before giving up (1)\n"
    "  -o PATH.csv          write the way through, or else the best try\n"
    "BulletML files (.xml):\n"
    "  --rank N  --rand N   $rank (0.5), and a fixed $rand (drawn from the seed)\n"
    "  --emitter X,Y        where it starts, in pixels with y down (0,0)\n"
    "  --player X,Y         what it aims at (0,200)\n"
    "\n"
    "Exit status: 0, 1 for bad input, 2 for bad usage.\n";

static bool asks_for_help(int count, char **arguments) {
    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            return true;
        }
    }
    return count > 1 && strcmp(arguments[1], "help") == 0;
}

static exit_status dispatch(int count, char **arguments) {
    static const struct {
        const char *name;
        command which;
        exit_status (*run)(const options *chosen);
    } commands[] = {{"check", COMMAND_CHECK, run_check},
                    {"trace", COMMAND_TRACE, run_trace},
                    {"render", COMMAND_RENDER, run_render},
                    {"dodge", COMMAND_DODGE, run_dodge}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(arguments[1], commands[i].name) == 0) {
            options chosen;
            const bool is_valid =
                options_read(&chosen, commands[i].which, count - 2, arguments + 2);
            const exit_status status = is_valid ? commands[i].run(&chosen) : STATUS_BAD_USAGE;
            free(chosen.at);
            return status;
        }
    }
    complain("unknown command '%s'", arguments[1]);
    return STATUS_BAD_USAGE;
}

int main(int count, char **arguments) {
    exit_status status = STATUS_OK;
    if (asks_for_help(count, arguments)) {
        printf("%s%s", usage, help);
    } else if (count == 2 && strcmp(arguments[1], "--version") == 0) {
        printf("bw %d.%d.%d\n", BW_VERSION_MAJOR, BW_VERSION_MINOR, BW_VERSION_PATCH);
    } else {
        status = count > 1 ? dispatch(count, arguments) : STATUS_BAD_USAGE;
    }
    if (status == STATUS_BAD_USAGE) {
        (void)fputs(usage, stderr);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        return STATUS_BAD_INPUT;
    }
    return (int)status;
}
