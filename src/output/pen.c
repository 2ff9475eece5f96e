// The wire frames of spheres, capsules, boxes and planes.
#include "output/pen.h"

#define CIRCLE_SIDES 24u
/// A plane is a grid with this many cells on each side of its origin, each of PLANE_CELL units.
#define PLANE_CELLS 5
#define PLANE_CELL 2.0

void bw_pen_line(bw_pen *pen, bw_vec from, bw_vec to) {
    if (pen->count < pen->capacity) {
        pen->lines[pen->count] =
            (bw_debug_line){bw_vec3_from(bw_to_world(&pen->pose, from)),
                            bw_vec3_from(bw_to_world(&pen->pose, to)), pen->color, pen->kind};
    }
    pen->count++;
}

/// Draws some sides of the circle that starts at center + x and turns toward center + y.
static void draw_arc(bw_pen *pen, bw_vec center, bw_vec x, bw_vec y, uint32_t sides) {
    const bw_sincos side = bw_sincos_of(BW_TAU / CIRCLE_SIDES);
    for (uint32_t i = 0; i < sides; i++) {
        const bw_vec next = bw_add_scaled(bw_scale(x, side.cos), y, side.sin);
        bw_pen_line(pen, bw_add(center, x), bw_add(center, next));
        y = bw_add_scaled(bw_scale(y, side.cos), x, -side.sin);
        x = next;
    }
}

void bw_pen_sphere(bw_pen *pen, bw_vec center, double radius) {
    const bw_vec axes[] = {{radius, 0.0, 0.0}, {0.0, radius, 0.0}, {0.0, 0.0, radius}};
    for (int i = 0; i < 3; i++) {
        draw_arc(pen, center, axes[i], axes[(i + 1) % 3], CIRCLE_SIDES);
    }
}

void bw_pen_capsule(bw_pen *pen, bw_vec from, bw_vec to, double radius) {
    const bw_vec axis = bw_unit_or(bw_sub(to, from), bw_vec_of(1.0, 0.0, 0.0));
    const bw_vec x = bw_scale(bw_perpendicular(axis), radius);
    const bw_vec across[] = {x, bw_cross(axis, x)};
    draw_arc(pen, from, across[0], across[1], CIRCLE_SIDES);
    draw_arc(pen, to, across[0], across[1], CIRCLE_SIDES);
    for (int i = 0; i < 2; i++) {
        draw_arc(pen, from, across[i], bw_scale(axis, -radius), CIRCLE_SIDES / 2);
        draw_arc(pen, to, across[i], bw_scale(axis, radius), CIRCLE_SIDES / 2);
        bw_pen_line(pen, bw_add(from, across[i]), bw_add(to, across[i]));
        bw_pen_line(pen, bw_sub(from, across[i]), bw_sub(to, across[i]));
    }
}

/// Each bit of `corner` picks the high side of one axis.
static bw_vec corner_of(bw_vec low, bw_vec high, uint32_t corner) {
    return bw_vec_of((corner & 1u) != 0 ? high.x : low.x, (corner & 2u) != 0 ? high.y : low.y,
                     (corner & 4u) != 0 ? high.z : low.z);
}

void bw_pen_box(bw_pen *pen, bw_vec low, bw_vec high) {
    for (uint32_t corner = 0; corner < 8; corner++) {
        for (uint32_t axis = 1; axis < 8; axis *= 2) {
            if ((corner & axis) == 0) {
                bw_pen_line(pen, corner_of(low, high, corner), corner_of(low, high, corner | axis));
            }
        }
    }
}

void bw_pen_plane(bw_pen *pen, bw_vec normal) {
    const bw_vec x = bw_scale(bw_perpendicular(normal), PLANE_CELL);
    const bw_vec axes[] = {x, bw_cross(normal, x)};
    for (int i = 0; i < 2; i++) {
        const bw_vec half = bw_scale(axes[1 - i], PLANE_CELLS);
        for (int k = -PLANE_CELLS; k <= PLANE_CELLS; k++) {
            const bw_vec middle = bw_scale(axes[i], k);
            bw_pen_line(pen, bw_sub(middle, half), bw_add(middle, half));
        }
    }
}
