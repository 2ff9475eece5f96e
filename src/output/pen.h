// Draws wire frames as debug lines, into a buffer that may be too small.
#ifndef BW_OUTPUT_PEN_H
#define BW_OUTPUT_PEN_H

#include "base/compiler.h"

#include <bulletweave/debug.h>

typedef struct bw_pen {
    bw_debug_line *lines;
    size_t capacity;
    size_t count;       ///< Of lines drawn, with those that did not fit.
    bw_transform frame; ///< The frame that it draws in...
    float scale;        ///< ...and the length of its unit.
    uint32_t color, kind;
} bw_pen;

void bw_pen_line(bw_pen *pen, bw_vec3 from, bw_vec3 to);

/// Draws `direction` times `length`, from a point.
void bw_pen_ray(bw_pen *pen, bw_vec3 from, bw_vec3 direction, float length);

void bw_pen_sphere(bw_pen *pen, bw_vec3 center, float radius);

void bw_pen_capsule(bw_pen *pen, bw_vec3 from, bw_vec3 to, float radius);

void bw_pen_box(bw_pen *pen, bw_vec3 low, bw_vec3 high);

/// Draws a patch of the plane through the origin that has a unit normal.
void bw_pen_plane(bw_pen *pen, bw_vec3 normal);

#endif
