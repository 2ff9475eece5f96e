// The built-in shaders, and the nodes and meshes that bullets and ribbons are drawn with.
#ifndef BW_GODOT_MATERIALS_H
#define BW_GODOT_MATERIALS_H

#include "binding/value.h"

typedef enum surface_finish {
    FINISH_SPRITE,
    FINISH_BALL, ///< A bright core inside a coloured rim: a disc in 2D, and any mesh in 3D.
    FINISH_RIBBON,
    FINISH_COUNT,
} surface_finish;

/// What a world draws on.
typedef struct draw_canvas {
    gd_value root; ///< An internal child of the world's node, in the simulation's space.
    gd_value shaders[FINISH_COUNT][2];
    bool is_2d;
} draw_canvas;

/// A new ShaderMaterial. Those of bullets have the uniforms `tint`, `has_colors`, `sprite`,
/// `frames` and `rate`.
gd_value canvas_material(draw_canvas *self, surface_finish finish, bool is_additive);

/// Adds a node of the class `kind`, with 2D or 3D appended, on top of the others.
gd_value canvas_add(const draw_canvas *self, const char *kind);

/// Gives such a node a material, which may be null.
void canvas_paint(const draw_canvas *self, gd_value node, gd_value material);

/// Frees the shaders, and lets go of the root.
void canvas_release(draw_canvas *self);

/// Adds triangles to an ArrayMesh. `colors` may be null.
void add_triangles(gd_value mesh, gd_value positions, gd_value uvs, gd_value colors,
                   gd_value indices);

#endif
