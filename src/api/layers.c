// The entry points of layers.h.
#include "base/compiler.h"

#include <bulletweave/layers.h>

static bw_layer layer_of(bw_layer_kind kind, uint32_t count, double start, double speed) {
    return (bw_layer){.kind = (uint32_t)kind,
                      .count = count,
                      .amount = {.start = start, .speed = speed},
                      .active_to = BW_FOREVER,
                      .ramp_first = 1.0f,
                      .ramp_last = 1.0f};
}

static bw_layer with_spread(bw_layer layer, double spread) {
    layer.spread = spread;
    return layer;
}

bw_layer bw_layer_rotate(bw_axis axis, double speed) {
    bw_layer layer = layer_of(BW_LAYER_ROTATE, 1, 0.0, speed);
    layer.axis = (bw_vec3){axis == BW_AXIS_X ? 1.0f : 0.0f, axis == BW_AXIS_Y ? 1.0f : 0.0f,
                           axis == BW_AXIS_Z ? 1.0f : 0.0f};
    return layer;
}

bw_layer bw_layer_scale(double factor, double speed) {
    return layer_of(BW_LAYER_SCALE, 1, factor, speed);
}

bw_layer bw_layer_linear(const bw_path *paths, uint32_t count, double speed) {
    bw_layer layer = layer_of(BW_LAYER_LINEAR, count, 0.0, speed);
    layer.stride = sizeof(bw_path);
    layer.starts = paths != NULL ? &paths->start.x : NULL;
    layer.directions = paths != NULL ? &paths->direction.x : NULL;
    return layer;
}

bw_layer bw_layer_mesh(const float *positions, const float *normals, uint32_t stride,
                       uint32_t count, double speed) {
    bw_layer layer = layer_of(BW_LAYER_MESH, count, 0.0, speed);
    layer.stride = stride;
    layer.starts = positions;
    layer.directions = normals;
    return layer;
}

bw_layer bw_layer_ring(uint32_t count, double radius, double speed) {
    return layer_of(BW_LAYER_RING, count, radius, speed);
}

bw_layer bw_layer_arc(uint32_t count, double spread, double radius, double speed) {
    return with_spread(layer_of(BW_LAYER_ARC, count, radius, speed), spread);
}

bw_layer bw_layer_spiral(uint32_t count, double spread, double radius, double speed) {
    return with_spread(layer_of(BW_LAYER_SPIRAL, count, radius, speed), spread);
}

bw_layer bw_layer_cone(uint32_t count, double spread, double radius, double speed) {
    return with_spread(layer_of(BW_LAYER_CONE, count, radius, speed), spread);
}

bw_layer bw_layer_sphere(uint32_t count, double radius, double speed) {
    return layer_of(BW_LAYER_SPHERE, count, radius, speed);
}

bw_layer bw_layer_line(uint32_t count, double length, double speed) {
    bw_layer layer = layer_of(BW_LAYER_LINE, count, length, speed);
    layer.axis.y = 1.0f;
    return layer;
}

bw_layer bw_layer_grid(uint32_t x, uint32_t y, uint32_t z, double spacing, double speed) {
    const double count = (double)x * y * z;
    bw_layer layer =
        layer_of(BW_LAYER_GRID, count < UINT32_MAX ? (uint32_t)count : UINT32_MAX, spacing, speed);
    layer.cells[0] = x;
    layer.cells[1] = y;
    layer.cells[2] = z;
    return layer;
}

bw_layer bw_layer_polygon(uint32_t sides, uint32_t count, double radius, double speed) {
    bw_layer layer = layer_of(BW_LAYER_POLYGON, count, radius, speed);
    layer.sides = sides;
    return layer;
}

bw_layer bw_layer_jitter(bw_vec3 offset, double spread) {
    bw_layer layer = with_spread(layer_of(BW_LAYER_JITTER, 1, 1.0, 0.0), spread);
    layer.offset = offset;
    return layer;
}

bw_layer bw_layer_curve(uint32_t count, const char *formulas, double factor, double speed) {
    bw_layer layer = layer_of(BW_LAYER_CURVE, count, factor, speed);
    layer.formulas = formulas;
    return layer;
}
