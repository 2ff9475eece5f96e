// What the GPU library asks of a graphics API: buffers, compute kernels and reports. No file
// outside this folder knows of OpenGL or Vulkan.
#ifndef BW_GPU_DEVICES_DEVICE_H
#define BW_GPU_DEVICES_DEVICE_H

#include "base/errors.h"
#include "base/maths.h"
#include "gpu/devices/kernels.h"
#include "gpu/records.h"

#include <bulletweave/gpu.h>

/// The most buffers for reports.
#define BW_MAX_REPORTS (BW_GPU_MAX_LATENCY + 3)

_Static_assert(BW_GPU_MAX_FRAMES <= BW_GPU_MAX_LATENCY, "each frame in flight needs a report");

/// The bytes that any kind of device takes.
#define BW_DEVICE_SIZE 8192

enum {
    BW_BUFFER_CONSTANTS,
    BW_BUFFER_TABLES,
    BW_BUFFER_STATE,
    BW_BUFFER_BATCH,
    BW_BUFFER_REPORTS, ///< The first of those that kernels write and the CPU reads.
    BW_BUFFER_BANKS = BW_BUFFER_REPORTS + BW_MAX_REPORTS,
    BW_BUFFERS = BW_BUFFER_BANKS + BW_MAX_BANKS,
};

/// A buffer of the host's. On OpenGL it is whole, and only its name is given.
typedef struct bw_output {
    bw_vulkan_range range;
    uint64_t needed; ///< Bytes.
    const char *name;
} bw_output;

typedef struct bw_device bw_device;

typedef struct bw_device_calls {
    /// Makes a buffer, in any order. False if there is no memory for it; it may then be tried
    /// again.
    bool (*add_buffer)(bw_device *device, uint32_t buffer, uint64_t size);
    /// Follows the last of those, and makes the kernels; or refuses. The workers may share that.
    bool (*complete)(bw_device *device, const bw_workers *workers);
    /// Deletes whatever has been made.
    void (*close)(bw_device *device);
    /// Null on OpenGL.
    void (*begin_frame)(bw_device *device, void *command_buffer);

    /// Binds the tables, the constants and the state; or refuses. All the calls below stand between
    /// this and `leave`, after which all that they wrote is seen by whatever the host does.
    bool (*enter)(bw_device *device);
    void (*leave)(bw_device *device);

    // Writes come after all the kernels before them, and before all those that follow.
    void (*zero)(bw_device *device, uint32_t buffer, uint64_t offset, uint64_t size);
    void (*upload)(bw_device *device, uint32_t buffer, uint64_t offset, const void *data,
                   size_t size);

    void (*bind)(bw_device *device, uint32_t binding, uint32_t buffer);
    /// Checks the host's buffers for instances and commands, or refuses them.
    bool (*take_outputs)(bw_device *device, const bw_output outputs[2]);
    /// Binds one of those two.
    void (*bind_output)(bw_device *device, uint32_t binding, uint32_t output);

    /// Runs `rows` of `columns` groups. With no columns, it runs those at bw_groups_offset.
    void (*run)(bw_device *device, bw_program program, bw_gpu_launch launch, uint32_t columns,
                uint32_t rows);
    /// Orders all the kernels and writes that follow after all those so far.
    void (*barrier)(bw_device *device);

    /// Marks the end of the work that writes a report.
    void (*send_report)(bw_device *device, uint32_t report);
    /// The contents of a report that was sent. Null if it is unfinished and `wait` is false, or if
    /// the device is lost.
    const void *(*open_report)(bw_device *device, uint32_t report, bool wait);
    /// Ends the reading of a report, which can be opened again until it is sent again.
    void (*close_report)(bw_device *device, uint32_t report);
} bw_device_calls;

/// Each kind of device starts with this.
struct bw_device {
    bw_device_calls calls;
    bw_errors *errors;
    const char *loss;   ///< How the device was lost, or null.
    uint64_t max_range; ///< The most bytes of a buffer that a kernel can see.
    uint32_t frames;    ///< That may be in flight; 0 on OpenGL.
    bool can_wait;
    bool is_software;
};

/// Opens a device in BW_DEVICE_SIZE bytes, on the context that is current; or refuses.
bool bw_opengl_open(bw_device *device, bw_gl_loader_fn *loader, bw_errors *errors);

/// Likewise, in a build with Vulkan, on a checked def.
bool bw_vulkan_open(bw_device *device, const bw_vulkan_def *def, bw_errors *errors);

static inline bool bw_is_report(uint32_t buffer) {
    return buffer >= BW_BUFFER_REPORTS && buffer < BW_BUFFER_BANKS;
}

/// The byte of the state at which the groups that cover a kernel's list are counted.
static inline uint32_t bw_groups_offset(bw_program program, uint32_t bank) {
    const uint32_t list = program == BW_PROGRAM_FLY_FREE ? BW_LIST_SUSPECTS : BW_LIST_BUSY;
    return (uint32_t)(bank * sizeof(bw_gpu_ledger) + list * sizeof(bw_gpu_list));
}

/// Refuses a device that has been lost.
static inline bool bw_device_check(const bw_device *device) {
    if (device->loss != NULL) {
        bw_refuse(device->errors, BW_ERROR_STATE, "%s", device->loss);
    }
    return device->loss == NULL;
}

/// Refuses a buffer that is too large for a kernel, and blames `capacity`.
static inline bool bw_device_check_range(const bw_device *device, uint64_t size,
                                         const char *capacity) {
    if (size > device->max_range) {
        bw_refuse(device->errors, BW_ERROR_CAPACITY,
                  "%s takes a buffer of %.0f bytes, and the device's limit is %.0f", capacity,
                  (double)size, (double)device->max_range);
    }
    return size <= device->max_range;
}

/// Refuses an output of `size` bytes that will not do.
static inline bool bw_device_check_output(const bw_device *device, const bw_output *output,
                                          uint64_t size) {
    if (size < output->needed) {
        bw_refuse(device->errors, BW_ERROR_CAPACITY,
                  "the buffer of %s has %.0f bytes, and %.0f are needed", output->name,
                  (double)size, (double)output->needed);
    }
    return size >= output->needed && bw_device_check_range(device, output->needed, output->name);
}

/// Uploads to an address in the tables.
static inline void bw_upload_table(bw_device *device, uint32_t address, const void *data,
                                   size_t size) {
    if (size != 0) {
        device->calls.upload(device, BW_BUFFER_TABLES, (uint64_t)address * BW_QUAD, data, size);
    }
}

#endif
