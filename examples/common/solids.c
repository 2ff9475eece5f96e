// Lit shapes, drawn with one instanced call a shape.
#include "solids.h"

#include "vec.h"

#include <stdlib.h>
#include <string.h>

typedef struct solid {
    float matrix[16];
    rgba surface, edges;
} solid;

/// Maps the unit square onto the outside of a shape.
typedef bw_vec3 surface_fn(float around, float along);

static bw_vec3 on_sphere(float around, float along) {
    return v3_polar(around * TAU, (along - 0.5f) * GLM_PIf);
}

static bw_vec3 on_rock(float around, float along) {
    const bw_vec3 p = on_sphere(around + 0.33f * along, along);
    const bw_vec3 lumps =
        v3(sinf(7 * p.y + 5 * p.z), sinf(6 * p.z - 8 * p.x), sinf(9 * p.x + 4 * p.y));
    return v3_along(p, lumps, 0.12f);
}

static bw_vec3 on_tube(float around, float along) {
    return v3(along * 2 - 1, cosf(around * TAU), sinf(around * TAU));
}

// A box is a grid of four cells round it and three along it: its bottom, its sides and its top.
static bw_vec3 on_box(float around, float along) {
    const float radius = along > 0.1f && along < 0.9f ? GLM_SQRT2f : 0;
    const bw_vec3 corner = v3_scale(v3_polar((around + 0.125f) * TAU, 0), radius);
    return v3(roundf(corner.x), roundf(corner.y), along < 0.5f ? -1 : 1);
}

static void add_surface(list *vertices, surface_fn *surface, int columns, int rows) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int cell = 0; cell < columns * rows; cell++) {
        bw_vec3 *quad = list_add(vertices, 6, sizeof *quad);
        for (int i = 0; i < 6; i++) {
            const int column = cell % columns + corners[i][0];
            const int row = cell / columns + corners[i][1];
            quad[i] = surface((float)column / (float)columns, (float)row / (float)rows);
        }
    }
}

void solid_triangles(solid_shape shape, list *vertices) {
    static const struct {
        surface_fn *surface;
        int columns, rows;
    } shapes[SOLID_SHAPES] = {
        {on_box, 4, 3}, {on_sphere, 4, 2}, {on_rock, 8, 5}, {on_sphere, 32, 16}, {on_tube, 24, 1}};
    add_surface(vertices, shapes[shape].surface, shapes[shape].columns, shapes[shape].rows);
}

solids solids_create(void) {
    solids s = {.program = gl_program("solid")};
    list vertices = {0};
    for (solid_shape shape = 0; shape < SOLID_SHAPES; shape++) {
        solid_triangles(shape, &vertices);
        s.first_vertex[shape + 1] = (GLint)vertices.count;
    }
    glGenVertexArrays(1, &s.vertex_array);
    glBindVertexArray(s.vertex_array);
    GLuint vertex_buffer = 0;
    glGenBuffers(1, &vertex_buffer);
    gl_upload(GL_ARRAY_BUFFER, vertex_buffer, vertices.items, vertices.count * sizeof(bw_vec3));
    gl_attribute(6, 3, GL_FLOAT, sizeof(bw_vec3), 0);
    free(vertices.items);

    glGenBuffers(1, &s.instance_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, s.instance_buffer);
    gl_matrix_attribute(sizeof(solid), 0);
    gl_attribute(4, 4, GL_UNSIGNED_BYTE, sizeof(solid), offsetof(solid, surface));
    gl_attribute(5, 4, GL_UNSIGNED_BYTE, sizeof(solid), offsetof(solid, edges));
    glVertexAttribDivisor(4, 1);
    glVertexAttribDivisor(5, 1);
    return s;
}

void solids_destroy(solids *s) {
    for (int shape = 0; shape < SOLID_SHAPES; shape++) {
        free(s->instances[shape].items);
    }
}

void solids_add(solids *s, solid_shape shape, const float *matrix, paint colors) {
    solid *added = list_add(&s->instances[shape], 1, sizeof *added);
    memcpy(added->matrix, matrix, sizeof added->matrix);
    added->surface = rgba_of(colors.surface);
    added->edges = rgba_of(colors.edges);
}

void solids_clear(solids *s) {
    for (int shape = 0; shape < SOLID_SHAPES; shape++) {
        s->instances[shape].count = 0;
    }
}

void solids_render(const solids *s) {
    glUseProgram(s->program);
    glBindVertexArray(s->vertex_array);
    for (int shape = 0; shape < SOLID_SHAPES; shape++) {
        const list *instances = &s->instances[shape];
        const GLint first = s->first_vertex[shape];
        gl_upload(GL_ARRAY_BUFFER, s->instance_buffer, instances->items,
                  instances->count * sizeof(solid));
        glUniform1i(glGetUniformLocation(s->program, "shape"), shape);
        glDrawArraysInstanced(GL_TRIANGLES, first, s->first_vertex[shape + 1] - first,
                              (GLsizei)instances->count);
    }
}
