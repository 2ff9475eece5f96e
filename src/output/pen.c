// The wire frames of spheres, capsules, boxes and planes.
#include "output/pen.h"
#include "base/cglm.h"

#define CIRCLE_SIDES 24u
/// A plane is a grid with this many cells on each side of its origin, each of PLANE_CELL units.
#define PLANE_CELLS 5
#define PLANE_CELL 2.0f

static bw_vec3 in_world(const bw_pen *pen, vec3s point) {
    const bw_quat q = pen->frame.rotation;
    const vec3s turned =
        glms_quat_rotatev(glms_quat_init(q.x, q.y, q.z, q.w), glms_vec3_scale(point, pen->scale));
    return bw_from_cglm(glms_vec3_add(turned, bw_to_cglm(pen->frame.position)));
}

static void draw_line(bw_pen *pen, vec3s from, vec3s to) {
    if (pen->count < pen->capacity) {
        pen->lines[pen->count] =
            (bw_debug_line){in_world(pen, from), in_world(pen, to), pen->color, pen->kind};
    }
    pen->count++;
}

void bw_pen_line(bw_pen *pen, bw_vec3 from, bw_vec3 to) {
    draw_line(pen, bw_to_cglm(from), bw_to_cglm(to));
}

void bw_pen_ray(bw_pen *pen, bw_vec3 from, bw_vec3 direction, float length) {
    const vec3s start = bw_to_cglm(from);
    draw_line(pen, start, glms_vec3_muladds(bw_to_cglm(direction), length, start));
}

/// Draws some sides of the circle that starts at center + x and turns toward center + y.
static void draw_arc(bw_pen *pen, vec3s center, vec3s x, vec3s y, uint32_t sides) {
    vec3s from = glms_vec3_add(center, x);
    for (uint32_t i = 1; i <= sides; i++) {
        const float angle = 2.0f * GLM_PIf * (float)i / CIRCLE_SIDES;
        const vec3s to =
            glms_vec3_muladds(y, sinf(angle), glms_vec3_muladds(x, cosf(angle), center));
        draw_line(pen, from, to);
        from = to;
    }
}

/// Two vectors of a length, at right angles to a unit vector and to each other.
static void find_across(vec3s unit, float length, vec3s across[2]) {
    const vec3s other = fabsf(unit.raw[2]) < 0.9f ? (vec3s){{0, 0, 1}} : (vec3s){{1, 0, 0}};
    across[0] = glms_vec3_scale(glms_vec3_crossn(other, unit), length);
    across[1] = glms_vec3_cross(unit, across[0]);
}

void bw_pen_sphere(bw_pen *pen, bw_vec3 center, float radius) {
    const vec3s axes[] = {{{radius, 0, 0}}, {{0, radius, 0}}, {{0, 0, radius}}};
    for (int i = 0; i < 3; i++) {
        draw_arc(pen, bw_to_cglm(center), axes[i], axes[(i + 1) % 3], CIRCLE_SIDES);
    }
}

void bw_pen_capsule(bw_pen *pen, bw_vec3 from, bw_vec3 to, float radius) {
    const vec3s ends[] = {bw_to_cglm(from), bw_to_cglm(to)};
    const vec3s along = glms_vec3_normalize(glms_vec3_sub(ends[1], ends[0]));
    const vec3s axis = glms_vec3_norm2(along) > 0.5f ? along : (vec3s){{1, 0, 0}};
    vec3s across[2];
    find_across(axis, radius, across);
    for (int i = 0; i < 2; i++) {
        draw_arc(pen, ends[i], across[0], across[1], CIRCLE_SIDES);
        draw_arc(pen, ends[0], across[i], glms_vec3_scale(axis, -radius), CIRCLE_SIDES / 2);
        draw_arc(pen, ends[1], across[i], glms_vec3_scale(axis, radius), CIRCLE_SIDES / 2);
        draw_line(pen, glms_vec3_add(ends[0], across[i]), glms_vec3_add(ends[1], across[i]));
        draw_line(pen, glms_vec3_sub(ends[0], across[i]), glms_vec3_sub(ends[1], across[i]));
    }
}

/// Each bit of `corner` picks the high side of one axis.
static bw_vec3 corner_of(bw_vec3 low, bw_vec3 high, uint32_t corner) {
    return (bw_vec3){(corner & 1u) != 0 ? high.x : low.x, (corner & 2u) != 0 ? high.y : low.y,
                     (corner & 4u) != 0 ? high.z : low.z};
}

void bw_pen_box(bw_pen *pen, bw_vec3 low, bw_vec3 high) {
    for (uint32_t corner = 0; corner < 8; corner++) {
        for (uint32_t axis = 1; axis < 8; axis *= 2) {
            if ((corner & axis) == 0) {
                bw_pen_line(pen, corner_of(low, high, corner), corner_of(low, high, corner | axis));
            }
        }
    }
}

void bw_pen_plane(bw_pen *pen, bw_vec3 normal) {
    vec3s axes[2];
    find_across(bw_to_cglm(normal), PLANE_CELL, axes);
    for (int i = 0; i < 2; i++) {
        const vec3s half = glms_vec3_scale(axes[1 - i], PLANE_CELLS);
        for (int k = -PLANE_CELLS; k <= PLANE_CELLS; k++) {
            const vec3s middle = glms_vec3_scale(axes[i], (float)k);
            draw_line(pen, glms_vec3_sub(middle, half), glms_vec3_add(middle, half));
        }
    }
}
