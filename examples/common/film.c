// The image that a scene is drawn on, and its bloom.
#include "film.h"

film film_create(int samples) {
    film f = {.blur = gl_program("blur"), .present = gl_program("present"), .samples = samples};
    glUseProgram(f.present);
    glUniform1i(glGetUniformLocation(f.present, "bloom"), 1);
    glGenVertexArrays(1, &f.vertex_array);
    glGenFramebuffers(1, &f.scene);
    glGenRenderbuffers(1, &f.color);
    glGenRenderbuffers(1, &f.depth);
    glGenFramebuffers(FILM_LEVELS, f.framebuffers);
    glGenTextures(FILM_LEVELS, f.textures);
    return f;
}

static int at_level(int length, int level) {
    return (length >> level) > 0 ? length >> level : 1;
}

static void attach_storage(const film *f, GLuint storage, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, f->samples, format, f->width, f->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static void resize(film *f, int width, int height) {
    f->width = width;
    f->height = height;
    glBindFramebuffer(GL_FRAMEBUFFER, f->scene);
    attach_storage(f, f->color, GL_RGBA16F, GL_COLOR_ATTACHMENT0);
    attach_storage(f, f->depth, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    for (int level = 0; level < FILM_LEVELS; level++) {
        glBindTexture(GL_TEXTURE_2D, f->textures[level]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, at_level(width, level), at_level(height, level),
                     0, GL_RGBA, GL_FLOAT, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glBindFramebuffer(GL_FRAMEBUFFER, f->framebuffers[level]);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, f->textures[level], 0);
    }
}

void film_begin(film *f, int width, int height) {
    if (width != f->width || height != f->height) {
        resize(f, width, height);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, f->scene);
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_BLEND);
}

static void blur(const film *f, int from, int to) {
    glBindFramebuffer(GL_FRAMEBUFFER, f->framebuffers[to]);
    glViewport(0, 0, at_level(f->width, to), at_level(f->height, to));
    glBindTexture(GL_TEXTURE_2D, f->textures[from]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

// Leaves the bloom in level 1: the sum of the scene blurred at every scale, each one fainter.
static void bloom(const film *f) {
    glUseProgram(f->blur);
    for (int level = 1; level < FILM_LEVELS; level++) {
        blur(f, level - 1, level);
    }
    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, 0.72f);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE);
    for (int level = FILM_LEVELS - 1; level > 1; level--) {
        blur(f, level, level - 1);
    }
    glDisable(GL_BLEND);
}

void film_present(const film *f, int width, int height) {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glBindVertexArray(f->vertex_array);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, f->framebuffers[0]);
    glBlitFramebuffer(0, 0, f->width, f->height, 0, 0, f->width, f->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    bloom(f);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, width, height);
    glUseProgram(f->present);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, f->textures[1]);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, f->textures[0]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
