// Loaders that put functions of the tests' own between the library and the driver.
#ifndef BW_TESTS_GPU_LOADER_H
#define BW_TESTS_GPU_LOADER_H

#include <bulletweave/gpu.h>

typedef void gl_function(void);

typedef struct stand_in {
    const char *name;
    gl_function *function;
} stand_in;

/// The stand-in called `name`, or else what `others` finds.
void *load_among(const stand_in *stand_ins, size_t count, const char *name,
                 bw_gl_loader_fn *others);

/// The driver's functions, except that each kernel is compiled once and kept for every later test.
void *thrifty_loader(const char *name);

#endif
