// What the GPU library asks of a graphics API: buffers, compute kernels and fences. device_gl.c
// answers with OpenGL, and no other file knows of it.
#ifndef BW_GPU_DEVICE_H
#define BW_GPU_DEVICE_H

#include "base/arena.h"
#include "base/errors.h"
#include "gpu/records.h"

#include <bulletweave/gpu.h>

/// The most buffers for reports.
#define BW_MAX_REPORTS (BW_GPU_MAX_LATENCY + 3)

typedef enum bw_program {
    BW_PROGRAM_SPAWN,
    BW_PROGRAM_KILL,
    BW_PROGRAM_CANCEL,
    BW_PROGRAM_ANSWER,
    BW_PROGRAM_FLY,
    BW_PROGRAM_FLY_WITH_TREES,
    BW_PROGRAM_SIFT,
    BW_PROGRAM_SIFT_WITH_TREES,
    BW_PROGRAM_RESOLVE,
    BW_PROGRAM_ASK,
    BW_PROGRAM_REPORT,
    BW_PROGRAM_CLOSE,
    BW_PROGRAM_COMMAND,
    BW_PROGRAM_WRITE,
    BW_PROGRAM_WRITE_WITH_TREES,
    BW_PROGRAM_READ,
    BW_PROGRAMS,
} bw_program;

typedef struct bw_device bw_device;

/// Takes a device's memory. Null if measuring.
bw_device *bw_device_carve(bw_arena *arena);

/// Finds the host's context and checks that it will do.
bool bw_device_open(bw_device *device, bw_gl_loader_fn *loader, bw_errors *errors);
/// Deletes whatever was made since the device was opened.
void bw_device_close(bw_device *device);

/// Saves the host's state and binds our buffers. Every call below stands between this and leave.
bool bw_device_enter(bw_device *device, bw_errors *errors);
void bw_device_leave(bw_device *device);

/// Makes the buffer of a binding. A refusal blames `capacity`.
bool bw_device_add_buffer(bw_device *device, uint32_t binding, uint64_t size, const char *capacity,
                          bw_errors *errors);
void bw_device_zero(bw_device *device, uint32_t binding);
/// Makes a buffer that kernels write and the CPU reads.
bool bw_device_add_report(bw_device *device, uint32_t report, uint64_t size, bw_errors *errors);
/// Compiles GLSL from several texts, in order.
bool bw_device_add_program(bw_device *device, bw_program program, const char *const *sources,
                           uint32_t source_count, bw_errors *errors);

void bw_device_upload(bw_device *device, uint32_t binding, size_t offset, const void *data,
                      size_t size);
void bw_device_set_constants(bw_device *device, const bw_gpu_constants *constants);
/// Waits for the GPU.
void bw_device_download(bw_device *device, uint32_t binding, size_t offset, void *data,
                        size_t size);

/// Runs at least `groups` groups of a kernel. What it writes is seen by all that follows, the
/// host's draws included.
void bw_device_run(bw_device *device, bw_program program, uint32_t groups);
/// Likewise, with the groups that cover one of the state's lists.
void bw_device_run_list(bw_device *device, bw_program program, uint32_t list);

/// Binds a part of a report. `offset` is a multiple of 256.
void bw_device_bind_report(bw_device *device, uint32_t binding, uint32_t report, size_t offset,
                           size_t size);
/// Marks the end of the work that writes a report.
void bw_device_send_report(bw_device *device, uint32_t index);
/// The contents of a report that was sent, or null if it is unfinished and `wait` is false, or if
/// the device is lost.
const void *bw_device_open_report(bw_device *device, uint32_t index, bool wait);
/// Ends the reading of a report, which stays ready to be opened until it is sent again.
void bw_device_close_report(bw_device *device, uint32_t index);

/// Binds a buffer of the host's, called `name`, if it has at least `size` bytes.
bool bw_device_bind_output(bw_device *device, uint32_t binding, uint32_t buffer, uint64_t size,
                           const char *name, bw_errors *errors);

#endif
