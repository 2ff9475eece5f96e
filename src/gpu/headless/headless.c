// An OpenGL context with no window. libepoxy opens EGL on first use, so a program that links this
// still runs where there is no EGL.
#include "headless.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

static bool open_on(bw_headless *headless, EGLDisplay display) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                        4,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        3,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                        EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return false;
    }
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (context == EGL_NO_CONTEXT ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    *headless = (bw_headless){display, context};
    return true;
}

bool bw_headless_open(bw_headless *headless) {
    if (!epoxy_has_egl()) {
        return false;
    }
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (query_devices == NULL || get_display == NULL ||
        !query_devices(MAX_DEVICES, devices, &count)) {
        return false;
    }
    for (EGLint i = 0; i < count; i++) {
        if (open_on(headless, get_display(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) {
            return true;
        }
    }
    return false;
}

void bw_headless_set_current(const bw_headless *headless, bool current) {
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   current ? headless->context : EGL_NO_CONTEXT);
}

void bw_headless_close(bw_headless *headless) {
    bw_headless_set_current(headless, false);
    eglDestroyContext(headless->display, headless->context);
    // The display is the whole process's. Terminating it would unload Mesa, which then leaks.
}

void *bw_headless_loader(const char *name) {
    void (*const function)(void) = eglGetProcAddress(name);
    void *address = NULL;
    memcpy(&address, &function, sizeof address);
    return address;
}
