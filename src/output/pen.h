// Draws wire frames as debug lines, into a buffer that may be too small.
#ifndef BW_OUTPUT_PEN_H
#define BW_OUTPUT_PEN_H

#include "base/maths.h"

#include <bulletweave/debug.h>

typedef struct bw_pen {
    bw_debug_line *lines;
    size_t capacity;
    size_t count; ///< Of lines drawn, with those that did not fit.
    bw_pose pose; ///< The frame that it draws in.
    uint32_t color, kind;
} bw_pen;

void bw_pen_line(bw_pen *pen, bw_vec from, bw_vec to);
void bw_pen_sphere(bw_pen *pen, bw_vec center, double radius);
void bw_pen_capsule(bw_pen *pen, bw_vec from, bw_vec to, double radius);
void bw_pen_box(bw_pen *pen, bw_vec low, bw_vec high);
/// Draws a patch of the plane through the origin that has a unit normal.
void bw_pen_plane(bw_pen *pen, bw_vec normal);

#endif
