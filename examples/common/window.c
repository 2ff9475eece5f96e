// Opens a window with an OpenGL context, and saves pictures of it.
#include "window.h"

#include "gl.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool try_open(window *w, const char *title, int width, int height) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    w->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                 height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    for (int major = 4; major >= 3 && w->handle != NULL && w->context == NULL; major--) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        w->context = SDL_GL_CreateContext(w->handle);
    }
    return w->context != NULL;
}

// Left to choose without a display, SDL would take over the console or warn of Wayland.
static bool lacks_display(void) {
#ifdef __linux__
    const char *x11 = SDL_getenv("DISPLAY");
    const char *wayland = SDL_getenv("WAYLAND_DISPLAY");
    return (x11 == NULL || x11[0] == '\0') && (wayland == NULL || wayland[0] == '\0');
#else
    return false;
#endif
}

window window_open(const char *title, int width, int height) {
    if (lacks_display()) {
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", 0);
    }
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    window w = {0};
    if (!try_open(&w, title, width, height)) {
        fprintf(stderr, "error: cannot start OpenGL 3.3: %s\n", SDL_GetError());
        SDL_Quit();
        exit(STATUS_NO_OPENGL);
    }
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    w.has_display = strcmp(SDL_GetCurrentVideoDriver(), "offscreen") != 0;
    w.is_software = strstr(renderer, "llvmpipe") != NULL || strstr(renderer, "softpipe") != NULL;
    return w;
}

void window_close(window *w) {
    SDL_GL_DeleteContext(w->context);
    SDL_DestroyWindow(w->handle);
    SDL_Quit();
}

bool window_save(const window *w, const char *path) {
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(w->handle, &width, &height);
    unsigned char *pixels = allocate((size_t)width * (size_t)height * 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    stbi_flip_vertically_on_write(1);
    const bool saved = stbi_write_png(path, width, height, 3, pixels, width * 3) != 0;
    if (saved) {
        printf("picture: %s\n", path);
    } else {
        fprintf(stderr, "error: cannot write %s: %s\n", path, strerror(errno));
    }
    free(pixels);
    return saved;
}
