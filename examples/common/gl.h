// Small conveniences over OpenGL and the heap. A failure of either ends the program.
#ifndef SHELL_GL_H
#define SHELL_GL_H

#include <epoxy/gl.h>
#include <stddef.h>
#include <stdint.h>

/// A colour as vertex attributes want it.
typedef struct rgba {
    uint8_t r, g, b, a;
} rgba;

/// Items of one size that are gathered during a frame.
typedef struct list {
    void *items;
    size_t count, capacity;
} list;

/// Prints "error: what: why" and exits with status 1.
_Noreturn void fail(const char *what, const char *why);

/// Zeroed memory, never null.
void *allocate(size_t size);

/// Makes room for `count` more items of `size` bytes, and returns the first of them.
void *list_add(list *to, size_t count, size_t size);

/// Unpacks 0xRRGGBBAA.
rgba rgba_of(uint32_t color);

/// `color` with its alpha multiplied by `share`, which is clamped to the range from 0 to 1.
uint32_t faded(uint32_t color, float share);

/// Builds the program in shaders/NAME.glsl.
GLuint gl_program(const char *name);

/// Binds `buffer` to `target` and replaces its contents.
void gl_upload(GLenum target, GLuint buffer, const void *data, size_t size);

/// Feeds an attribute from the bound array buffer: floats, or bytes that stand for 0 to 1.
void gl_attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset);

/// Feeds attributes 0 to 3 with a 4x4 matrix an instance from the bound array buffer.
void gl_matrix_attribute(size_t stride, size_t offset);

/// Gives an attribute one colour for a whole draw call.
void gl_constant_color(GLuint index, uint32_t color);

#endif
