// Small conveniences over OpenGL and the heap.
#include "gl.h"

#include <SDL.h>
#include <cglm/util.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *what, const char *why) {
    fprintf(stderr, "error: %s: %s\n", what, why);
    exit(1);
}

void *allocate(size_t size) {
    void *memory = calloc(1, size > 0 ? size : 1);
    if (memory == NULL) {
        fail("allocation", "out of memory");
    }
    return memory;
}

void *list_add(list *to, size_t count, size_t size) {
    if (to->items == NULL || to->count + count > to->capacity) {
        to->capacity = 2 * (to->count + count) + 1;
        void *grown = realloc(to->items, to->capacity * size);
        if (grown == NULL) {
            fail("allocation", "out of memory");
        }
        to->items = grown;
    }
    to->count += count;
    return (char *)to->items + (to->count - count) * size;
}

rgba rgba_of(uint32_t color) {
    return (rgba){(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8),
                  (uint8_t)color};
}

uint32_t faded(uint32_t color, float share) {
    return (color & 0xFFFFFF00u) | (uint32_t)((float)(color & 0xFFu) * glm_clamp_zo(share));
}

static char *read_shader(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/common/shaders/%s.glsl", EXAMPLES_DIR, name);
    char *text = SDL_LoadFile(path, NULL);
    if (text == NULL) {
        fail(path, SDL_GetError());
    }
    return text;
}

static void attach_shader(GLuint program, GLenum stage, const char *name) {
    char *common = read_shader("common");
    char *own = read_shader(name);
    const char *parts[] = {"#version 330 core\n",
                           stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "", common, own};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 4, parts, NULL);
    glCompileShader(shader);
    SDL_free(common);
    SDL_free(own);

    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[2048];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fail(name, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gl_program(const char *name) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, name);
    attach_shader(program, GL_FRAGMENT_SHADER, name);
    glLinkProgram(program);

    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fail(name, log);
    }
    return program;
}

void gl_upload(GLenum target, GLuint buffer, const void *data, size_t size) {
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STREAM_DRAW);
}

void gl_attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
    const void *start = (const void *)offset;
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, (GLsizei)stride, start);
    glEnableVertexAttribArray(index);
}

void gl_matrix_attribute(size_t stride, size_t offset) {
    for (GLuint column = 0; column < 4; column++) {
        gl_attribute(column, 4, GL_FLOAT, stride, offset + sizeof(float[4]) * column);
        glVertexAttribDivisor(column, 1);
    }
}

void gl_constant_color(GLuint index, uint32_t color) {
    const rgba bytes = rgba_of(color);
    glDisableVertexAttribArray(index);
    glVertexAttrib4Nub(index, bytes.r, bytes.g, bytes.b, bytes.a);
}
