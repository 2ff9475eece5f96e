// The kernels, as the build puts them together from src/gpu/shaders; see shaders.cmake.
#ifndef BW_GPU_DEVICES_KERNELS_H
#define BW_GPU_DEVICES_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define BW_MAX_KERNEL_TEXTS 32

typedef enum bw_program {
    BW_PROGRAM_SPAWN,
    BW_PROGRAM_KILL,
    BW_PROGRAM_ANSWER,
    BW_PROGRAM_GLANCE,
    BW_PROGRAM_FLY_FREE,
    BW_PROGRAM_FLY_ARCS,
    BW_PROGRAM_FLY_LEAVES,
    BW_PROGRAM_RESOLVE,
    BW_PROGRAM_JUDGE,
    BW_PROGRAM_ASK,
    BW_PROGRAM_REPORT,
    BW_PROGRAM_CLOSE,
    BW_PROGRAM_COMMAND,
    BW_PROGRAM_WRITE_FREE,
    BW_PROGRAM_WRITE_ALL,
    BW_PROGRAM_READ,
    BW_PROGRAMS,
} bw_program;

typedef struct bw_spirv {
    const uint32_t *words;
    const size_t *size; ///< In bytes.
} bw_spirv;

/// The parts of each kernel's GLSL, in order, and then nulls.
extern const char *const bw_kernel_texts[BW_PROGRAMS][BW_MAX_KERNEL_TEXTS];

/// Only in a build with Vulkan.
extern const bw_spirv bw_kernel_words[BW_PROGRAMS];

#endif
