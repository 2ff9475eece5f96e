// The host with no window, through EGL. libepoxy opens that on first use.
#include "headless.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

typedef struct gl_host {
    bw_headless base;
    EGLDisplay display;
    EGLContext context;
    GLsync last_frame;
    GLuint stamps[BW_HEADLESS_STAMPS];
    GLuint program;
} gl_host;

static void end_frame(bw_headless *base) {
    gl_host *const host = (gl_host *)base;
    GLsync frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (host->last_frame != NULL) {
        glClientWaitSync(host->last_frame, 0, UINT64_MAX);
        glDeleteSync(host->last_frame);
    }
    host->last_frame = frame;
}

static void finish(bw_headless *base) {
    (void)base;
    glFinish();
}

static void close_host(bw_headless *base) {
    const gl_host *const host = (gl_host *)base;
    bw_headless_set_current(base, false);
    eglDestroyContext(host->display, host->context);
    // The display is the whole process's. Terminating it would unload Mesa, which then leaks.
    free(base);
}

static bw_vulkan_range add_buffer(bw_headless *base, size_t size, uint32_t word) {
    (void)base;
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_COPY);
    glClearBufferData(GL_COPY_READ_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
    return (bw_vulkan_range){buffer, 0, size};
}

/// Reads a copy, since a driver may move a buffer that is read to slower memory.
static void read_buffer(bw_headless *base, bw_vulkan_range buffer, void *data, size_t size) {
    (void)base;
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, (GLuint)buffer.buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, data);
    glDeleteBuffers(1, &copy);
}

static void remove_buffer(bw_headless *base, bw_vulkan_range buffer) {
    (void)base;
    const GLuint name = (GLuint)buffer.buffer;
    glDeleteBuffers(1, &name);
}

static void stamp(bw_headless *base, uint32_t index) {
    gl_host *const host = (gl_host *)base;
    if (host->stamps[0] == 0) {
        glGenQueries(BW_HEADLESS_STAMPS, host->stamps);
    }
    glQueryCounter(host->stamps[index], GL_TIMESTAMP);
}

static double between(bw_headless *base, uint32_t first, uint32_t last) {
    GLuint64 times[2] = {0, 0};
    glGetQueryObjectui64v(((gl_host *)base)->stamps[first], GL_QUERY_RESULT, &times[0]);
    glGetQueryObjectui64v(((gl_host *)base)->stamps[last], GL_QUERY_RESULT, &times[1]);
    return (double)(times[1] - times[0]);
}

static void run(bw_headless *base, const bw_headless_kernel *kernel,
                const bw_vulkan_range buffers[2], uint32_t columns, uint32_t rows) {
    gl_host *const host = (gl_host *)base;
    if (host->program == 0) {
        host->program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &kernel->text);
    }
    glUseProgram(host->program);
    for (GLuint i = 0; i < 2; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, (GLuint)buffers[i].buffer);
    }
    glDispatchCompute(columns, rows, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

static bw_headless *open_on(EGLDisplay display) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                        4,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        3,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                        EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return NULL;
    }
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    gl_host *const host = context != EGL_NO_CONTEXT &&
                                  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)
                              ? malloc(sizeof *host)
                              : NULL;
    if (host == NULL) {
        eglTerminate(display);
        return NULL;
    }
    *host = (gl_host){.base = {.end_frame = end_frame,
                               .finish = finish,
                               .close = close_host,
                               .add_buffer = add_buffer,
                               .read_buffer = read_buffer,
                               .remove_buffer = remove_buffer,
                               .stamp = stamp,
                               .between = between,
                               .run = run},
                      .display = display,
                      .context = context};
    (void)snprintf(host->base.name, sizeof host->base.name, "%s, OpenGL %s",
                   (const char *)glGetString(GL_RENDERER), (const char *)glGetString(GL_VERSION));
    host->base.is_software = strstr(host->base.name, "llvmpipe") != NULL;
    return &host->base;
}

bw_headless *bw_headless_opengl(void) {
    if (!epoxy_has_egl()) {
        return NULL;
    }
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (query_devices == NULL || get_display == NULL ||
        !query_devices(MAX_DEVICES, devices, &count)) {
        return NULL;
    }
    bw_headless *host = NULL;
    for (EGLint i = 0; host == NULL && i < count; i++) {
        host = open_on(get_display(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL));
    }
    return host;
}

void bw_headless_set_current(const bw_headless *host, bool current) {
    const gl_host *const own = (const gl_host *)host;
    eglMakeCurrent(own->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   current ? own->context : EGL_NO_CONTEXT);
}

void *bw_headless_loader(const char *name) {
    void (*const function)(void) = eglGetProcAddress(name);
    void *address = NULL;
    memcpy(&address, &function, sizeof address);
    return address;
}
