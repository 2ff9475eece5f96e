// Lit shapes, gathered during a frame and drawn with one instanced call a shape.
#ifndef SHELL_SOLIDS_H
#define SHELL_SOLIDS_H

#include "gl.h"

/// Each reaches from about -1 to 1 on every axis. A gem is an octahedron, and a tube lies along X.
typedef enum solid_shape {
    SOLID_BOX,
    SOLID_GEM,
    SOLID_ROCK,
    SOLID_SPHERE,
    SOLID_TUBE,
    SOLID_SHAPES
} solid_shape;

/// A surface colour and the colour of glowing edges, whose alpha is their brightness.
typedef struct paint {
    uint32_t surface, edges;
} paint;

typedef struct solids {
    GLuint program, vertex_array, instance_buffer;
    GLint first_vertex[SOLID_SHAPES + 1];
    list instances[SOLID_SHAPES];
} solids;

/// Adds three bw_vec3 to `vertices` for each triangle of a shape.
void solid_triangles(solid_shape shape, list *vertices);

solids solids_create(void);
void solids_destroy(solids *s);

/// Adds a shape under a column-major 4x4 matrix.
void solids_add(solids *s, solid_shape shape, const float *matrix, paint colors);

void solids_render(const solids *s);

/// Forgets what has been added.
void solids_clear(solids *s);

#endif
