// Loaders that put functions of the tests' own between the library and the driver. They find the
// functions of either API by name alone, and tests give them as a def's `loader`.
#ifndef BW_TESTS_GPU_LOADER_H
#define BW_TESTS_GPU_LOADER_H

#include "headless.h"

typedef void any_function(void);

typedef struct stand_in {
    const char *name;
    any_function *function;
} stand_in;

/// The host that every test runs in.
extern bw_headless *host;

/// The stand-in called `name`, or else what `others` finds.
void *load_among(const stand_in *stand_ins, size_t count, const char *name,
                 bw_gl_loader_fn *others);

/// The driver's functions, except that each kernel is compiled once and kept for every later test.
void *thrifty_loader(const char *name);

/// What that finds, to be cast to its type.
any_function *thrifty_function(const char *name);

/// The host's def for Vulkan, whose functions `loader` finds until the next call.
bw_vulkan_def vulkan_through(bw_gl_loader_fn *loader);

#endif
