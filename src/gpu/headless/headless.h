// A host with no window, on OpenGL or on Vulkan, for the bw command, the tests and the benchmarks.
// Either API is loaded on first use, so a program that links this runs where neither is installed.
#ifndef BW_GPU_HEADLESS_H
#define BW_GPU_HEADLESS_H

#include <bulletweave/gpu.h>

#include <stdbool.h>

#define BW_HEADLESS_STAMPS 256

/// A compute shader with two storage buffers, at the bindings 0 and 1.
typedef struct bw_headless_kernel {
    const char *text;
    const uint32_t *words;
    size_t size; ///< Of those, in bytes.
} bw_headless_kernel;

typedef struct bw_headless bw_headless;

struct bw_headless {
    char name[256];
    bool is_software;
    bw_vulkan_def vulkan; ///< Its loader is null on OpenGL.
    void *command_buffer; ///< That is being recorded, on Vulkan.
    uint32_t complaints;  ///< Of the validation layers, which also go to stderr.

    /// Sends the frame, and waits as a swap of buffers does: until at most `frames` - 1 are left.
    void (*end_frame)(bw_headless *host);
    /// Sends all that has been asked for, and waits for it.
    void (*finish)(bw_headless *host);
    void (*close)(bw_headless *host);

    /// Makes a buffer that is full of one word. On failure its `buffer` is 0.
    bw_vulkan_range (*add_buffer)(bw_headless *host, size_t size, uint32_t word);
    void (*read_buffer)(bw_headless *host, bw_vulkan_range buffer, void *data, size_t size);
    void (*remove_buffer)(bw_headless *host, bw_vulkan_range buffer);

    /// Notes when the GPU has done all that has been asked for so far.
    void (*stamp)(bw_headless *host, uint32_t index);
    /// The nanoseconds from one stamp to another, once both have been finished.
    double (*between)(bw_headless *host, uint32_t first, uint32_t last);

    /// Runs a kernel and then a barrier. The kernel and the buffers must be the same each time.
    void (*run)(bw_headless *host, const bw_headless_kernel *kernel,
                const bw_vulkan_range buffers[2], uint32_t columns, uint32_t rows);
};

/// Makes a context of OpenGL 4.3 or later current, on the first device that has one; or returns
/// null. Drivers list hardware before software.
bw_headless *bw_headless_opengl(void);

/// Opens the best Vulkan device, with 1 or 2 `frames` in flight; or returns null. It `validates`
/// only if the layers are installed, and otherwise returns null.
bw_headless *bw_headless_vulkan(uint32_t frames, bool validates);

/// Makes the OpenGL context current, or makes none current.
void bw_headless_set_current(const bw_headless *host, bool current);

/// The loader for bw_gpu_def.
void *bw_headless_loader(const char *name);

static inline bool bw_headless_is_vulkan(const bw_headless *host) {
    return host->vulkan.loader != NULL;
}

/// Tells a GPU of the frame that is being recorded.
static inline void bw_headless_begin_frame(const bw_headless *host, bw_gpu *gpu) {
    if (bw_headless_is_vulkan(host) && gpu != NULL) {
        (void)bw_gpu_begin_frame(gpu, host->command_buffer);
    }
}

/// As bw_gpu_init, and begins a frame.
static inline bw_gpu *bw_headless_attach(const bw_headless *host, bw_world *world,
                                         const bw_gpu_def *def, void *memory, size_t size) {
    bw_gpu *const gpu = bw_headless_is_vulkan(host)
                            ? bw_gpu_init_vulkan(world, def, &host->vulkan, memory, size)
                            : bw_gpu_init(world, def, memory, size);
    bw_headless_begin_frame(host, gpu);
    return gpu;
}

/// As bw_gpu_write_instances, into buffers for instances and for commands.
static inline bw_result bw_headless_write(const bw_headless *host, bw_gpu *gpu, const bw_view *view,
                                          const bw_vulkan_range buffers[2]) {
    return bw_headless_is_vulkan(host)
               ? bw_gpu_write_instances_vulkan(gpu, view, buffers[0], buffers[1])
               : bw_gpu_write_instances(gpu, view, (uint32_t)buffers[0].buffer,
                                        (uint32_t)buffers[1].buffer);
}

#endif
