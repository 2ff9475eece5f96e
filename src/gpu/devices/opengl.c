// The device on OpenGL 4.3. It declares the little of OpenGL that it uses, so that building it
// needs no header or library of that API.
#include "gpu/devices/device.h"

#include <string.h>

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

enum {
    GL_UNSIGNED_INT = 0x1405,
    GL_RENDERER = 0x1F01,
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
    GL_DELETE_STATUS = 0x8B80,
    GL_LINK_STATUS = 0x8B82,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_SHADER_STORAGE_BUFFER = 0x90D2,
    GL_SHADER_STORAGE_BUFFER_BINDING = 0x90D3,
    GL_SHADER_STORAGE_BUFFER_START = 0x90D4,
    GL_SHADER_STORAGE_BUFFER_SIZE = 0x90D5,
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
    X(void, ActiveShaderProgram, uint32_t, uint32_t)                                               \
    X(void, BindBuffer, uint32_t, uint32_t)                                                        \
    X(void, BindBufferBase, uint32_t, uint32_t, uint32_t)                                          \
    X(void, BindBufferRange, uint32_t, uint32_t, uint32_t, ptrdiff_t, ptrdiff_t)                   \
    X(void, BufferData, uint32_t, ptrdiff_t, const void *, uint32_t)                               \
    X(void, BufferSubData, uint32_t, ptrdiff_t, ptrdiff_t, const void *)                           \
    X(void, ClearBufferSubData, uint32_t, uint32_t, ptrdiff_t, ptrdiff_t, uint32_t, uint32_t,      \
      const void *)                                                                                \
    X(uint32_t, ClientWaitSync, void *, uint32_t, uint64_t)                                        \
    X(uint32_t, CreateShaderProgramv, uint32_t, int32_t, const char *const *)                      \
    X(void, DeleteBuffers, int32_t, const uint32_t *)                                              \
    X(void, DeleteProgram, uint32_t)                                                               \
    X(void, DeleteProgramPipelines, int32_t, const uint32_t *)                                     \
    X(void, DeleteSync, void *)                                                                    \
    X(void, DispatchCompute, uint32_t, uint32_t, uint32_t)                                         \
    X(void, DispatchComputeIndirect, ptrdiff_t)                                                    \
    X(void *, FenceSync, uint32_t, uint32_t)                                                       \
    X(void, Flush, void)                                                                           \
    X(void, GenBuffers, int32_t, uint32_t *)                                                       \
    X(void, GenProgramPipelines, int32_t, uint32_t *)                                              \
    X(void, GetBufferParameteri64v, uint32_t, uint32_t, int64_t *)                                 \
    X(uint32_t, GetError, void)                                                                    \
    X(void, GetInteger64i_v, uint32_t, uint32_t, int64_t *)                                        \
    X(void, GetInteger64v, uint32_t, int64_t *)                                                    \
    X(void, GetProgramInfoLog, uint32_t, int32_t, int32_t *, char *)                               \
    X(void, GetProgramiv, uint32_t, uint32_t, int32_t *)                                           \
    X(const char *, GetString, uint32_t)                                                           \
    X(const char *, GetStringi, uint32_t, uint32_t)                                                \
    X(int32_t, GetUniformLocation, uint32_t, const char *)                                         \
    X(uint8_t, IsBuffer, uint32_t)                                                                 \
    X(uint8_t, IsProgram, uint32_t)                                                                \
    X(void *, MapBufferRange, uint32_t, ptrdiff_t, ptrdiff_t, uint32_t)                            \
    X(void, MemoryBarrier, uint32_t)                                                               \
    X(void, Uniform4ui, int32_t, uint32_t, uint32_t, uint32_t, uint32_t)                           \
    X(uint8_t, UnmapBuffer, uint32_t)                                                              \
    X(void, UseProgram, uint32_t)

#define GL_MEMBER(result, name, ...) result(GL_CALL *name)(__VA_ARGS__);
#define GL_ENTRY(result, name, ...) {"gl" #name, offsetof(gl_functions, name)},

typedef struct gl_functions {
    GL_FUNCTIONS(GL_MEMBER)
    /// From OpenGL 4.4 or an extension, which lets reports stay mapped; or null.
    void(GL_CALL *BufferStorage)(uint32_t, ptrdiff_t, const void *, uint32_t);
    /// From OpenGL 4.5 or an extension; or null.
    uint32_t(GL_CALL *GetGraphicsResetStatus)(void);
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
    uint32_t keeper; ///< A pipeline that holds `program`, if that is flagged for deletion; or 0.
} gl_state;

typedef struct gl_report {
    size_t size;
    void *fence;         ///< Null once it is known to have passed.
    const void *mapping; ///< If it stays mapped.
} gl_report;

typedef struct gl_device {
    bw_device base;
    gl_functions gl;
    gl_state host;
    uint32_t buffers[BW_BUFFERS];
    uint32_t programs[BW_PROGRAMS];
    int32_t launches[BW_PROGRAMS]; ///< The location of each one's uniform.
    gl_report reports[BW_MAX_REPORTS];
    bw_output outputs[2];
} gl_device;

_Static_assert(sizeof(gl_device) <= BW_DEVICE_SIZE, "the device must fit its memory");

static const char lost[] = "the OpenGL context has been lost";

static gl_device *own(bw_device *device) {
    return (gl_device *)device;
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

static void drop_fence(const gl_functions *gl, gl_report *report) {
    if (report->fence != NULL) {
        gl->DeleteSync(report->fence);
        report->fence = NULL;
    }
}

/// In any other context our names are those of the host's objects.
static bool check_context(gl_device *device) {
    const gl_functions *const gl = &device->gl;
    if (device->programs[0] == 0 || gl->IsProgram(device->programs[0])) {
        return true;
    }
    if (gl->GetGraphicsResetStatus != NULL && gl->GetGraphicsResetStatus() != 0) {
        device->base.loss = lost;
        return bw_device_check(&device->base);
    }
    bw_refuse(device->base.errors, BW_ERROR_STATE,
              "the OpenGL context of bw_gpu_init is not current, or has been lost");
    return false;
}

static void close_device(bw_device *base) {
    gl_device *const device = own(base);
    const gl_functions *const gl = &device->gl;
    if (!check_context(device)) {
        return;
    }
    for (uint32_t i = 0; i < BW_MAX_REPORTS; i++) {
        drop_fence(gl, &device->reports[i]);
    }
    for (uint32_t i = 0; i < BW_PROGRAMS; i++) {
        gl->DeleteProgram(device->programs[i]);
    }
    gl->DeleteBuffers(BW_BUFFERS, device->buffers);
}

static bool add_buffer(bw_device *base, uint32_t buffer, uint64_t size) {
    gl_device *const device = own(base);
    const gl_functions *const gl = &device->gl;
    const uint32_t access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const bool stays_mapped = bw_is_report(buffer) && gl->BufferStorage != NULL;
    const int64_t bound = get(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    if (device->buffers[buffer] == 0) {
        gl->GenBuffers(1, &device->buffers[buffer]);
    }
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, device->buffers[buffer]);
    if (stays_mapped) {
        gl->BufferStorage(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)size, NULL,
                          access | GL_CLIENT_STORAGE_BIT);
    } else {
        gl->BufferData(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)size, NULL,
                       bw_is_report(buffer) ? GL_STREAM_READ : GL_DYNAMIC_COPY);
    }
    // Asking for its size leaves the host's errors unread.
    const bool is_stored = get_of_buffer(gl, GL_BUFFER_SIZE) == (int64_t)size;
    if (!is_stored) {
        gl->GetError();
    } else if (bw_is_report(buffer)) {
        device->reports[buffer - BW_BUFFER_REPORTS] =
            (gl_report){.size = (size_t)size,
                        .mapping = stays_mapped ? gl->MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0,
                                                                     (ptrdiff_t)size, access)
                                                : NULL};
    }
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, (uint32_t)bound);
    return is_stored;
}

static uint32_t create_program(const gl_functions *gl, const char *const *texts) {
    int32_t count = 0;
    while (count < BW_MAX_KERNEL_TEXTS && texts[count] != NULL) {
        count++;
    }
    return gl->CreateShaderProgramv(GL_COMPUTE_SHADER, count, texts);
}

static bool check_program(gl_device *device, uint32_t program) {
    const gl_functions *const gl = &device->gl;
    const uint32_t name = device->programs[program];
    int32_t is_linked = 0;
    gl->GetProgramiv(name, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[400] = "";
        gl->GetProgramInfoLog(name, sizeof log, NULL, log);
        bw_refuse(device->base.errors, BW_ERROR_UNSUPPORTED, "the driver rejects kernel %u: %s",
                  program, log);
        return false;
    }
    device->launches[program] = gl->GetUniformLocation(name, "launched");
    return true;
}

/// A context is one thread's. Its driver may use others until it is asked how a program has fared.
static bool complete(bw_device *base, const bw_workers *workers) {
    gl_device *const device = own(base);
    (void)workers;
    for (uint32_t i = 0; i < BW_PROGRAMS; i++) {
        device->programs[i] = create_program(&device->gl, bw_kernel_texts[i]);
    }
    bool good = true;
    for (uint32_t i = 0; good && i < BW_PROGRAMS; i++) {
        good = check_program(device, i);
    }
    return good;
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

/// A program that is flagged for deletion goes once nothing uses it, so a pipeline does for now.
static uint32_t keep_program(const gl_functions *gl, uint32_t program) {
    int32_t is_flagged = 0;
    uint32_t keeper = 0;
    if (program != 0) {
        gl->GetProgramiv(program, GL_DELETE_STATUS, &is_flagged);
    }
    if (is_flagged) {
        gl->GenProgramPipelines(1, &keeper);
        gl->ActiveShaderProgram(keeper, program);
    }
    return keeper;
}

static void bind(bw_device *base, uint32_t binding, uint32_t buffer) {
    own(base)->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, own(base)->buffers[buffer]);
}

static bool enter(bw_device *base) {
    // Kernels declare more than they touch, and no binding may be left empty or the host's.
    static const uint32_t bound[BW_BINDINGS] = {BW_BUFFER_BANKS, BW_BUFFER_TABLES, BW_BUFFER_STATE,
                                                BW_BUFFER_BATCH};
    gl_device *const device = own(base);
    const gl_functions *const gl = &device->gl;
    if (!check_context(device)) {
        return false;
    }
    gl_state *const host = &device->host;
    host->program = get(gl, GL_CURRENT_PROGRAM);
    host->keeper = keep_program(gl, (uint32_t)host->program);
    host->storage_buffer = get(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    host->uniform_buffer = get(gl, GL_UNIFORM_BUFFER_BINDING);
    host->indirect_buffer = get(gl, GL_DISPATCH_INDIRECT_BUFFER_BINDING);
    host->uniforms = save_range(gl, 0, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                GL_UNIFORM_BUFFER_SIZE);
    for (uint32_t i = 0; i < BW_BINDINGS; i++) {
        host->storage[i] =
            save_range(gl, i, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                       GL_SHADER_STORAGE_BUFFER_SIZE);
        bind(base, i, bound[i]);
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, device->buffers[BW_BUFFER_CONSTANTS]);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, device->buffers[BW_BUFFER_STATE]);
    return true;
}

static void leave(bw_device *base) {
    const gl_functions *const gl = &own(base)->gl;
    const gl_state *const host = &own(base)->host;
    for (uint32_t i = 0; i < BW_BINDINGS; i++) {
        restore_range(gl, GL_SHADER_STORAGE_BUFFER, i, host->storage[i]);
    }
    restore_range(gl, GL_UNIFORM_BUFFER, 0, host->uniforms);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, (uint32_t)host->storage_buffer);
    gl->BindBuffer(GL_UNIFORM_BUFFER, (uint32_t)host->uniform_buffer);
    gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, (uint32_t)host->indirect_buffer);
    gl->UseProgram((uint32_t)host->program);
    if (host->keeper != 0) {
        gl->DeleteProgramPipelines(1, &host->keeper);
    }
}

/// Makes one of our buffers the one that GL_SHADER_STORAGE_BUFFER names.
static const gl_functions *select_buffer(bw_device *base, uint32_t buffer) {
    const gl_functions *const gl = &own(base)->gl;
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, own(base)->buffers[buffer]);
    return gl;
}

static void zero(bw_device *base, uint32_t buffer, uint64_t offset, uint64_t size) {
    select_buffer(base, buffer)
        ->ClearBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, (ptrdiff_t)offset, (ptrdiff_t)size,
                             GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
}

static void upload(bw_device *base, uint32_t buffer, uint64_t offset, const void *data,
                   size_t size) {
    select_buffer(base, buffer)
        ->BufferSubData(GL_SHADER_STORAGE_BUFFER, (ptrdiff_t)offset, (ptrdiff_t)size, data);
}

static bool check_output(gl_device *device, const bw_output *output) {
    const gl_functions *const gl = &device->gl;
    const uint32_t buffer = (uint32_t)output->range.buffer;
    if (!gl->IsBuffer(buffer)) {
        bw_refuse(device->base.errors, BW_ERROR_ARGUMENT, "%s is %u, which is no OpenGL buffer",
                  output->name, buffer);
        return false;
    }
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    if (get_of_buffer(gl, GL_BUFFER_MAPPED) != 0 &&
        (get_of_buffer(gl, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT) == 0) {
        bw_refuse(device->base.errors, BW_ERROR_STATE, "the buffer of %s is mapped", output->name);
        return false;
    }
    return bw_device_check_output(&device->base, output,
                                  (uint64_t)get_of_buffer(gl, GL_BUFFER_SIZE));
}

static bool take_outputs(bw_device *base, const bw_output outputs[2]) {
    if (outputs[0].range.buffer == outputs[1].range.buffer) {
        bw_refuse(base->errors, BW_ERROR_ARGUMENT, "instances and commands are both the buffer %u",
                  (uint32_t)outputs[0].range.buffer);
        return false;
    }
    memcpy(own(base)->outputs, outputs, sizeof own(base)->outputs);
    return check_output(own(base), &outputs[0]) && check_output(own(base), &outputs[1]);
}

static void bind_output(bw_device *base, uint32_t binding, uint32_t output) {
    const bw_output *const taken = &own(base)->outputs[output];
    own(base)->gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, (uint32_t)taken->range.buffer,
                                  0, (ptrdiff_t)taken->needed);
}

static void run(bw_device *base, bw_program program, bw_gpu_launch launch, uint32_t columns,
                uint32_t rows) {
    const gl_functions *const gl = &own(base)->gl;
    gl->UseProgram(own(base)->programs[program]);
    gl->Uniform4ui(own(base)->launches[program], launch.bank, launch.first, launch.count,
                   launch.rank);
    if (columns != 0) {
        gl->DispatchCompute(columns, rows, 1);
    } else {
        gl->DispatchComputeIndirect((ptrdiff_t)bw_groups_offset(program, launch.bank));
    }
}

static void barrier(bw_device *base) {
    own(base)->gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                                GL_BUFFER_UPDATE_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                                GL_UNIFORM_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
}

static void send_report(bw_device *base, uint32_t index) {
    const gl_functions *const gl = &own(base)->gl;
    gl_report *const report = &own(base)->reports[index];
    if (report->mapping != NULL) {
        gl->MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    }
    drop_fence(gl, report);
    report->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush();
}

static bool has_passed(gl_device *device, void *fence, bool wait) {
    uint32_t status = GL_TIMEOUT_EXPIRED;
    do {
        status = device->gl.ClientWaitSync(fence, 0, wait ? 1000000000u : 0);
    } while (wait && status == GL_TIMEOUT_EXPIRED);
    const bool is_signalled = status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED;
    if (!is_signalled && status != GL_TIMEOUT_EXPIRED) {
        device->base.loss = lost;
    }
    return is_signalled;
}

static const void *open_report(bw_device *base, uint32_t index, bool wait) {
    gl_report *const report = &own(base)->reports[index];
    if (report->fence != NULL && !has_passed(own(base), report->fence, wait)) {
        return NULL;
    }
    drop_fence(&own(base)->gl, report);
    const void *const contents =
        report->mapping != NULL ? report->mapping
                                : select_buffer(base, BW_BUFFER_REPORTS + index)
                                      ->MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0,
                                                       (ptrdiff_t)report->size, GL_MAP_READ_BIT);
    base->loss = contents != NULL ? base->loss : lost;
    return contents;
}

static void close_report(bw_device *base, uint32_t index) {
    if (own(base)->reports[index].mapping == NULL) {
        select_buffer(base, BW_BUFFER_REPORTS + index)->UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    }
}

static void load_optional(gl_functions *gl, bw_gl_loader_fn *loader, const char *version) {
    if (is_at_least(version, '4') || has_extension(gl, "GL_ARB_buffer_storage")) {
        load(&gl->BufferStorage, loader, "glBufferStorage");
    }
    if (is_at_least(version, '5') || has_extension(gl, "GL_KHR_robustness")) {
        load(&gl->GetGraphicsResetStatus, loader, "glGetGraphicsResetStatus");
    }
}

bool bw_opengl_open(bw_device *device, bw_gl_loader_fn *loader, bw_errors *errors) {
    const bw_device_calls calls = {add_buffer, complete,     close_device, NULL,
                                   enter,      leave,        zero,         upload,
                                   bind,       take_outputs, bind_output,  run,
                                   barrier,    send_report,  open_report,  close_report};
    *own(device) = (gl_device){.base = {.calls = calls, .errors = errors, .can_wait = true}};
    gl_functions *const gl = &own(device)->gl;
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
    load_optional(gl, loader, version);
    device->is_software = strstr(gl->GetString(GL_RENDERER), "llvmpipe") != NULL;
    // Some drivers give a size of 2 GiB or more as a negative 32-bit number.
    const int64_t range = get(gl, GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
    device->max_range = range > 0 && range < INT32_MAX ? (uint64_t)range : INT32_MAX;
    return true;
}
