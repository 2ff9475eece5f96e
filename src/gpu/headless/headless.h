// An OpenGL context with no window, through EGL, for the bw command, the tests and the benchmarks.
#ifndef BW_GPU_HEADLESS_H
#define BW_GPU_HEADLESS_H

#include <stdbool.h>

typedef struct bw_headless {
    void *display;
    void *context;
} bw_headless;

/// Makes a context of OpenGL 4.3 or later current, on the first device that has one. Drivers list
/// hardware before software.
bool bw_headless_open(bw_headless *headless);

/// Makes the context current, or makes none current.
void bw_headless_set_current(const bw_headless *headless, bool current);

void bw_headless_close(bw_headless *headless);

/// The loader for bw_gpu_def.
void *bw_headless_loader(const char *name);

#endif
