// Keeps the kernels from test to test: compiling them takes a software driver longer than any test.
#include "loader.h"

#include "headless.h"
#include "support.h"

#include <epoxy/gl.h>
#include <string.h>

static struct {
    uint64_t hash; ///< Of its source.
    GLuint program;
} kept[32];

void *load_among(const stand_in *stand_ins, size_t count, const char *name,
                 bw_gl_loader_fn *others) {
    void *address = others(name);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, stand_ins[i].name) == 0) {
            memcpy(&address, &stand_ins[i].function, sizeof address);
        }
    }
    return address;
}

static GLuint create_program(GLenum type, GLsizei count, const char *const *sources) {
    uint64_t hash = 0;
    for (GLsizei i = 0; i < count; i++) {
        for (const char *letter = sources[i]; *letter != '\0'; letter++) {
            hash = (hash + (unsigned char)*letter) * 0x100000001B3u;
        }
    }
    size_t i = 0;
    while (kept[i].program != 0 && kept[i].hash != hash) {
        assert_true(++i < COUNT_OF(kept));
    }
    if (kept[i].program == 0) {
        kept[i].hash = hash;
        kept[i].program = glCreateShaderProgramv(type, count, sources);
    }
    return kept[i].program;
}

static void keep_program(GLuint program) {
    (void)program;
}

void *thrifty_loader(const char *name) {
    static const stand_in stand_ins[] = {{"glCreateShaderProgramv", (gl_function *)create_program},
                                         {"glDeleteProgram", (gl_function *)keep_program}};
    return load_among(stand_ins, COUNT_OF(stand_ins), name, bw_headless_loader);
}
