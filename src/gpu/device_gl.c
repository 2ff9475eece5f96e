// The device on OpenGL 4.3. It declares the little of OpenGL that it uses, so that building it
// needs no header or library of that API.
#include "gpu/device.h"

#include <string.h>

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

enum {
    GL_UNSIGNED_INT = 0x1405,
    GL_VERSION = 0x1F02,
    GL_EXTENSIONS = 0x1F03,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_R32UI = 0x8236,
    GL_RED_INTEGER = 0x8D94,
    GL_BUFFER_SIZE = 0x8764,
    GL_BUFFER_MAPPED = 0x88BC,
    GL_BUFFER_ACCESS_FLAGS = 0x911F,
    GL_STREAM_READ = 0x88E1,
    GL_DYNAMIC_COPY = 0x88EA,
    GL_UNIFORM_BUFFER = 0x8A11,
    GL_UNIFORM_BUFFER_BINDING = 0x8A28,
    GL_UNIFORM_BUFFER_START = 0x8A29,
    GL_UNIFORM_BUFFER_SIZE = 0x8A2A,
    GL_LINK_STATUS = 0x8B82,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_SHADER_STORAGE_BUFFER = 0x90D2,
    GL_SHADER_STORAGE_BUFFER_BINDING = 0x90D3,
    GL_SHADER_STORAGE_BUFFER_START = 0x90D4,
    GL_SHADER_STORAGE_BUFFER_SIZE = 0x90D5,
    GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS = 0x90DB,
    GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS = 0x90DD,
    GL_MAX_SHADER_STORAGE_BLOCK_SIZE = 0x90DE,
    GL_DISPATCH_INDIRECT_BUFFER = 0x90EE,
    GL_DISPATCH_INDIRECT_BUFFER_BINDING = 0x90EF,
    GL_SYNC_GPU_COMMANDS_COMPLETE = 0x9117,
    GL_ALREADY_SIGNALED = 0x911A,
    GL_TIMEOUT_EXPIRED = 0x911B,
    GL_CONDITION_SATISFIED = 0x911C,
    GL_COMPUTE_SHADER = 0x91B9,

    GL_MAP_READ_BIT = 0x1,
    GL_MAP_PERSISTENT_BIT = 0x40,
    GL_MAP_COHERENT_BIT = 0x80,
    GL_CLIENT_STORAGE_BIT = 0x200,

    GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT = 0x1,
    GL_UNIFORM_BARRIER_BIT = 0x4,
    GL_TEXTURE_FETCH_BARRIER_BIT = 0x8,
    GL_COMMAND_BARRIER_BIT = 0x40,
    GL_BUFFER_UPDATE_BARRIER_BIT = 0x200,
    GL_SHADER_STORAGE_BARRIER_BIT = 0x2000,
    GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT = 0x4000,
};

#define GL_FUNCTIONS(X)                                                                            \
    X(void, BindBuffer, uint32_t, uint32_t)                                                        \
    X(void, BindBufferBase, uint32_t, uint32_t, uint32_t)                                          \
    X(void, BindBufferRange, uint32_t, uint32_t, uint32_t, ptrdiff_t, ptrdiff_t)                   \
    X(void, BufferData, uint32_t, ptrdiff_t, const void *, uint32_t)                               \
    X(void, BufferSubData, uint32_t, ptrdiff_t, ptrdiff_t, const void *)                           \
    X(void, ClearBufferData, uint32_t, uint32_t, uint32_t, uint32_t, const void *)                 \
    X(uint32_t, ClientWaitSync, void *, uint32_t, uint64_t)                                        \
    X(uint32_t, CreateShaderProgramv, uint32_t, int32_t, const char *const *)                      \
    X(void, DeleteBuffers, int32_t, const uint32_t *)                                              \
    X(void, DeleteProgram, uint32_t)                                                               \
    X(void, DeleteSync, void *)                                                                    \
    X(void, DispatchCompute, uint32_t, uint32_t, uint32_t)                                         \
    X(void, DispatchComputeIndirect, ptrdiff_t)                                                    \
    X(void *, FenceSync, uint32_t, uint32_t)                                                       \
    X(void, Flush, void)                                                                           \
    X(void, GenBuffers, int32_t, uint32_t *)                                                       \
    X(void, GetBufferParameteri64v, uint32_t, uint32_t, int64_t *)                                 \
    X(void, GetBufferSubData, uint32_t, ptrdiff_t, ptrdiff_t, void *)                              \
    X(uint32_t, GetError, void)                                                                    \
    X(void, GetInteger64i_v, uint32_t, uint32_t, int64_t *)                                        \
    X(void, GetInteger64v, uint32_t, int64_t *)                                                    \
    X(void, GetProgramInfoLog, uint32_t, int32_t, int32_t *, char *)                               \
    X(void, GetProgramiv, uint32_t, uint32_t, int32_t *)                                           \
    X(const char *, GetString, uint32_t)                                                           \
    X(const char *, GetStringi, uint32_t, uint32_t)                                                \
    X(uint8_t, IsBuffer, uint32_t)                                                                 \
    X(uint8_t, IsProgram, uint32_t)                                                                \
    X(void *, MapBufferRange, uint32_t, ptrdiff_t, ptrdiff_t, uint32_t)                            \
    X(void, MemoryBarrier, uint32_t)                                                               \
    X(uint8_t, UnmapBuffer, uint32_t)                                                              \
    X(void, UseProgram, uint32_t)

#define GL_MEMBER(result, name, ...) result(GL_CALL *name)(__VA_ARGS__);
#define GL_ENTRY(result, name, ...) {"gl" #name, offsetof(gl_functions, name)},

typedef struct gl_functions {
    GL_FUNCTIONS(GL_MEMBER)
    /// From OpenGL 4.4 or an extension, which lets reports stay mapped; or null.
    void(GL_CALL *BufferStorage)(uint32_t, ptrdiff_t, const void *, uint32_t);
} gl_functions;

/// What is bound at one index. A size of zero is the whole buffer.
typedef struct gl_range {
    int64_t buffer, start, size;
} gl_range;

/// All the state that we change.
typedef struct gl_state {
    int64_t program, storage_buffer, uniform_buffer, indirect_buffer;
    gl_range storage[BW_BINDINGS];
    gl_range uniforms;
} gl_state;

typedef struct gl_report {
    uint32_t buffer;
    size_t size;
    void *fence;         ///< Null once it is known to have passed.
    const void *mapping; ///< If it stays mapped.
} gl_report;

struct bw_device {
    gl_functions gl;
    gl_state host;
    uint64_t max_buffer_size;
    uint32_t constants;
    uint32_t buffers[BW_OWN_BINDINGS];
    uint32_t programs[BW_PROGRAMS];
    gl_report reports[BW_MAX_REPORTS];
};

bw_device *bw_device_carve(bw_arena *arena) {
    return bw_arena_take(arena, 1, sizeof(bw_device));
}

static bool load(void *function, bw_gl_loader_fn *loader, const char *name) {
    void *const address = loader(name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool load_all(gl_functions *gl, bw_gl_loader_fn *loader, bw_errors *errors) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {GL_FUNCTIONS(GL_ENTRY)};
    for (size_t i = 0; i < BW_COUNT_OF(entries); i++) {
        if (!load((char *)gl + entries[i].offset, loader, entries[i].name)) {
            bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the loader does not find %s", entries[i].name);
            return false;
        }
    }
    return true;
}

static int64_t get(const gl_functions *gl, uint32_t name) {
    int64_t value = 0;
    gl->GetInteger64v(name, &value);
    return value;
}

static int64_t get_of_buffer(const gl_functions *gl, uint32_t name) {
    int64_t value = 0;
    gl->GetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, name, &value);
    return value;
}

static bool check_limit(const gl_functions *gl, uint32_t limit, int64_t needed, const char *what,
                        bw_errors *errors) {
    const int64_t found = get(gl, limit);
    if (found < needed) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the device has %d %s, and %d are needed",
                  (int)found, what, (int)needed);
    }
    return found >= needed;
}

/// Whether a version string, which starts "major.minor" unless it is of OpenGL ES, reaches 4.minor.
static bool is_at_least(const char *version, char minor) {
    return version[0] >= '4' && version[0] <= '9' && version[1] == '.' &&
           (version[0] > '4' || version[2] >= minor);
}

static bool has_extension(const gl_functions *gl, const char *name) {
    const int64_t count = get(gl, GL_NUM_EXTENSIONS);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(gl->GetStringi(GL_EXTENSIONS, i), name) == 0) {
            return true;
        }
    }
    return false;
}

bool bw_device_open(bw_device *device, bw_gl_loader_fn *loader, bw_errors *errors) {
    memset(device, 0, sizeof *device);
    gl_functions *const gl = &device->gl;
    const char *const version =
        load(&gl->GetString, loader, "glGetString") ? gl->GetString(GL_VERSION) : NULL;
    if (version == NULL) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "no OpenGL context is current on this thread");
        return false;
    }
    if (!is_at_least(version, '3')) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "OpenGL 4.3 is needed, and the context is \"%s\"",
                  version);
        return false;
    }
    if (!load_all(gl, loader, errors)) {
        return false;
    }
    if (is_at_least(version, '4') || has_extension(gl, "GL_ARB_buffer_storage")) {
        load(&gl->BufferStorage, loader, "glBufferStorage");
    }
    // Some drivers give a size of 2 GiB or more as a negative 32-bit number.
    const int64_t block_size = get(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
    device->max_buffer_size =
        block_size > 0 && block_size < INT32_MAX ? (uint64_t)block_size : INT32_MAX;
    return check_limit(gl, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, BW_BINDINGS,
                       "storage buffer bindings", errors) &&
           check_limit(gl, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, BW_BINDINGS,
                       "storage blocks in a compute shader", errors);
}

static void drop_fence(const gl_functions *gl, gl_report *report) {
    if (report->fence != NULL) {
        gl->DeleteSync(report->fence);
        report->fence = NULL;
    }
}

void bw_device_close(bw_device *device) {
    const gl_functions *const gl = &device->gl;
    for (uint32_t i = 0; i < BW_MAX_REPORTS; i++) {
        drop_fence(gl, &device->reports[i]);
        gl->DeleteBuffers(1, &device->reports[i].buffer);
    }
    for (uint32_t i = 0; i < BW_PROGRAMS; i++) {
        gl->DeleteProgram(device->programs[i]);
    }
    gl->DeleteBuffers(BW_OWN_BINDINGS, device->buffers);
    gl->DeleteBuffers(1, &device->constants);
}

static gl_range save_range(const gl_functions *gl, uint32_t index, uint32_t binding, uint32_t start,
                           uint32_t size) {
    gl_range range = {0};
    gl->GetInteger64i_v(binding, index, &range.buffer);
    if (range.buffer != 0) {
        gl->GetInteger64i_v(start, index, &range.start);
        gl->GetInteger64i_v(size, index, &range.size);
    }
    return range;
}

static void restore_range(const gl_functions *gl, uint32_t target, uint32_t index, gl_range range) {
    if (range.size == 0) {
        gl->BindBufferBase(target, index, (uint32_t)range.buffer);
    } else {
        gl->BindBufferRange(target, index, (uint32_t)range.buffer, (ptrdiff_t)range.start,
                            (ptrdiff_t)range.size);
    }
}

bool bw_device_enter(bw_device *device, bw_errors *errors) {
    const gl_functions *const gl = &device->gl;
    if (device->programs[0] != 0 && !gl->IsProgram(device->programs[0])) {
        bw_refuse(errors, BW_ERROR_STATE, "the OpenGL context of bw_gpu_init is not current");
        return false;
    }
    gl_state *const host = &device->host;
    host->program = get(gl, GL_CURRENT_PROGRAM);
    host->storage_buffer = get(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    host->uniform_buffer = get(gl, GL_UNIFORM_BUFFER_BINDING);
    host->indirect_buffer = get(gl, GL_DISPATCH_INDIRECT_BUFFER_BINDING);
    host->uniforms = save_range(gl, 0, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                GL_UNIFORM_BUFFER_SIZE);
    for (uint32_t i = 0; i < BW_BINDINGS; i++) {
        host->storage[i] =
            save_range(gl, i, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                       GL_SHADER_STORAGE_BUFFER_SIZE);
        // Kernels declare more than they touch, and no binding may be left empty or the host's.
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, i,
                           device->buffers[i < BW_OWN_BINDINGS ? i : BW_BINDING_BATCH]);
    }
    if (device->constants == 0) {
        gl->GenBuffers(1, &device->constants);
        gl->BindBuffer(GL_UNIFORM_BUFFER, device->constants);
        gl->BufferData(GL_UNIFORM_BUFFER, sizeof(bw_gpu_constants), NULL, GL_DYNAMIC_COPY);
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, device->constants);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, device->buffers[BW_BINDING_STATE]);
    return true;
}

void bw_device_leave(bw_device *device) {
    const gl_functions *const gl = &device->gl;
    const gl_state *const host = &device->host;
    for (uint32_t i = 0; i < BW_BINDINGS; i++) {
        restore_range(gl, GL_SHADER_STORAGE_BUFFER, i, host->storage[i]);
    }
    restore_range(gl, GL_UNIFORM_BUFFER, 0, host->uniforms);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, (uint32_t)host->storage_buffer);
    gl->BindBuffer(GL_UNIFORM_BUFFER, (uint32_t)host->uniform_buffer);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, (uint32_t)host->indirect_buffer);
    gl->UseProgram((uint32_t)host->program);
}

static bool check_block_size(const bw_device *device, uint64_t size, const char *capacity,
                             bw_errors *errors) {
    if (size > device->max_buffer_size) {
        bw_refuse(errors, BW_ERROR_CAPACITY,
                  "%s takes a buffer of %.0f bytes, and the device's limit is %.0f", capacity,
                  (double)size, (double)device->max_buffer_size);
    }
    return size <= device->max_buffer_size;
}

/// Whether the bound buffer got its memory. Asking for its size leaves the host's errors unread.
static bool check_storage(const gl_functions *gl, uint64_t size, const char *capacity,
                          bw_errors *errors) {
    const bool stored = get_of_buffer(gl, GL_BUFFER_SIZE) == (int64_t)size;
    if (!stored) {
        gl->GetError();
        bw_refuse(errors, BW_ERROR_CAPACITY,
                  "%s takes a buffer of %.0f bytes, and the device is out of memory", capacity,
                  (double)size);
    }
    return stored;
}

bool bw_device_add_buffer(bw_device *device, uint32_t binding, uint64_t size, const char *capacity,
                          bw_errors *errors) {
    const gl_functions *const gl = &device->gl;
    if (!check_block_size(device, size, capacity, errors)) {
        return false;
    }
    gl->GenBuffers(1, &device->buffers[binding]);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, device->buffers[binding]);
    gl->BufferData(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)size, NULL, GL_DYNAMIC_COPY);
    return check_storage(gl, size, capacity, errors);
}

void bw_device_zero(bw_device *device, uint32_t binding) {
    const gl_functions *const gl = &device->gl;
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, device->buffers[binding]);
    gl->ClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
}

bool bw_device_add_report(bw_device *device, uint32_t index, uint64_t size, bw_errors *errors) {
    const char *const capacity = "max_candidates with the event arrays";
    const gl_functions *const gl = &device->gl;
    if (!check_block_size(device, size, capacity, errors)) {
        return false;
    }
    gl_report *const report = &device->reports[index];
    const uint32_t access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    report->size = (size_t)size;
    gl->GenBuffers(1, &report->buffer);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, report->buffer);
    if (gl->BufferStorage != NULL) {
        gl->BufferStorage(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)size, NULL,
                          access | GL_CLIENT_STORAGE_BIT);
    } else {
        gl->BufferData(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)size, NULL, GL_STREAM_READ);
    }
    if (!check_storage(gl, size, capacity, errors)) {
        return false;
    }
    if (gl->BufferStorage != NULL) {
        report->mapping = gl->MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (ptrdiff_t)size, access);
    }
    return true;
}

bool bw_device_add_program(bw_device *device, bw_program program, const char *const *sources,
                           uint32_t source_count, bw_errors *errors) {
    const gl_functions *const gl = &device->gl;
    int32_t succeeded = 0;
    const uint32_t name =
        gl->CreateShaderProgramv(GL_COMPUTE_SHADER, (int32_t)source_count, sources);
    device->programs[program] = name;
    gl->GetProgramiv(name, GL_LINK_STATUS, &succeeded);
    if (!succeeded) {
        char log[400] = "";
        gl->GetProgramInfoLog(name, sizeof log, NULL, log);
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the driver rejects kernel %d: %s", (int)program,
                  log);
    }
    return succeeded != 0;
}

void bw_device_upload(bw_device *device, uint32_t binding, size_t offset, const void *data,
                      size_t size) {
    if (size != 0) {
        device->gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, device->buffers[binding]);
        device->gl.BufferSubData(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)offset, (ptrdiff_t)size,
                                 data);
    }
}

void bw_device_set_constants(bw_device *device, const bw_gpu_constants *constants) {
    device->gl.BufferSubData(GL_UNIFORM_BUFFER, 0, sizeof *constants, constants);
}

void bw_device_download(bw_device *device, uint32_t binding, size_t offset, void *data,
                        size_t size) {
    device->gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, device->buffers[binding]);
    device->gl.GetBufferSubData(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)offset, (ptrdiff_t)size, data);
}

static void publish_writes(const gl_functions *gl) {
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                      GL_BUFFER_UPDATE_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                      GL_UNIFORM_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
}

void bw_device_run(bw_device *device, bw_program program, uint32_t groups) {
    if (groups != 0) {
        device->gl.UseProgram(device->programs[program]);
        device->gl.DispatchCompute(bw_min_u32(groups, BW_GROUP_ROW),
                                   (groups + BW_GROUP_ROW - 1) / BW_GROUP_ROW, 1);
        publish_writes(&device->gl);
    }
}

void bw_device_run_list(bw_device *device, bw_program program, uint32_t list) {
    device->gl.UseProgram(device->programs[program]);
    device->gl.DispatchComputeIndirect((ptrdiff_t)(list * sizeof(bw_gpu_list)));
    publish_writes(&device->gl);
}

void bw_device_bind_report(bw_device *device, uint32_t binding, uint32_t report, size_t offset,
                           size_t size) {
    device->gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, device->reports[report].buffer,
                               (ptrdiff_t)offset, (ptrdiff_t)size);
}

void bw_device_send_report(bw_device *device, uint32_t index) {
    const gl_functions *const gl = &device->gl;
    gl_report *const report = &device->reports[index];
    if (report->mapping != NULL) {
        gl->MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    }
    drop_fence(gl, report);
    report->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush();
}

static bool has_passed(const gl_functions *gl, void *fence, bool wait) {
    const uint64_t timeout_ns = wait ? 1000000000u : 0;
    uint32_t status = gl->ClientWaitSync(fence, 0, timeout_ns);
    while (wait && status == GL_TIMEOUT_EXPIRED) {
        status = gl->ClientWaitSync(fence, 0, timeout_ns);
    }
    return status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED;
}

const void *bw_device_open_report(bw_device *device, uint32_t index, bool wait) {
    const gl_functions *const gl = &device->gl;
    gl_report *const report = &device->reports[index];
    if (report->fence != NULL && !has_passed(gl, report->fence, wait)) {
        return NULL;
    }
    drop_fence(gl, report);
    if (report->mapping != NULL) {
        return report->mapping;
    }
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, report->buffer);
    return gl->MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (ptrdiff_t)report->size,
                              GL_MAP_READ_BIT);
}

void bw_device_close_report(bw_device *device, uint32_t index) {
    if (device->reports[index].mapping == NULL) {
        device->gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, device->reports[index].buffer);
        device->gl.UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    }
}

bool bw_device_bind_output(bw_device *device, uint32_t binding, uint32_t buffer, uint64_t size,
                           const char *name, bw_errors *errors) {
    const gl_functions *const gl = &device->gl;
    if (!gl->IsBuffer(buffer)) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s is %u, which is no OpenGL buffer", name, buffer);
        return false;
    }
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    if (get_of_buffer(gl, GL_BUFFER_MAPPED) != 0 &&
        (get_of_buffer(gl, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT) == 0) {
        bw_refuse(errors, BW_ERROR_STATE, "the buffer of %s is mapped", name);
        return false;
    }
    const uint64_t found = (uint64_t)get_of_buffer(gl, GL_BUFFER_SIZE);
    if (found < size) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "the buffer of %s has %.0f bytes, and %.0f are needed",
                  name, (double)found, (double)size);
        return false;
    }
    if (!check_block_size(device, size, name, errors)) {
        return false;
    }
    if (size != 0) {
        gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer, 0, (ptrdiff_t)size);
    }
    return true;
}
