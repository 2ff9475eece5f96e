// Layers: the steps from which a pattern is built.
//
// Inside a pattern forward is +X, up is +Z and rings lie in XY. A layer hangs one or more children
// under each node of the layer before it. A leaf's matrix is the product of its layers' matrices,
// the first outermost.
#ifndef BULLETWEAVE_LAYERS_H
#define BULLETWEAVE_LAYERS_H

#include <bulletweave/base.h>
#include <bulletweave/definitions.h>

BW_BEGIN_DECLS

/// The most keyframes of one amount.
#define BW_MAX_KEYS 256
/// The most colours of one layer.
#define BW_MAX_COLORS 256

/// The axes of a pattern.
typedef enum bw_axis {
    BW_AXIS_X = 0,
    BW_AXIS_Y = 1,
    BW_AXIS_Z = 2,
} bw_axis;

/// How a keyframe is approached, as u goes from 0 to 1.
typedef enum bw_ease {
    BW_EASE_LINEAR = 0, ///< u
    BW_EASE_IN = 1,     ///< u^2
    BW_EASE_OUT = 2,    ///< 1 - (1 - u)^2
    BW_EASE_IN_OUT = 3, ///< 3u^2 - 2u^3
    BW_EASE_STEP = 4,   ///< 0 until the key's time
} bw_ease;

/// A keyframe.
typedef struct bw_key {
    double time; ///< Later than that of the key before.
    double value;
    uint32_t ease; ///< A bw_ease, from the key before to this one.
    uint32_t reserved;
} bw_key;

/// A number that varies with an attack's age. With t = max(age - wait, 0) mod loop, it is the sum
/// of start + speed * t + accel * t^2 / 2, the easing of speed, the keyframes and the wave.
typedef struct bw_amount {
    double start, speed, accel;
    double wait;
    double loop;        ///< 0 is none.
    double final_speed; ///< The speed goes linearly from `speed` to this...
    double ease_time;   ///< ...over this time. 0 is no easing.
    /// Adds amplitude * sin(2 pi t / period + phase).
    double wave_amplitude, wave_period, wave_phase;
    const bw_key *keys; ///< The first value holds before them, and the last after.
    uint32_t key_count;
    uint32_t reserved[5];
} bw_amount;

/// The matrix of child k of `count`. Layers that "face outward" also turn their child's +X to the
/// direction in which it moves.
typedef enum bw_layer_kind {
    /// One child, rotated by the amount about `axis`.
    BW_LAYER_ROTATE = 0,
    /// One child, scaled on each axis by the amount plus that axis's part of `stretch`.
    BW_LAYER_SCALE = 1,
    /// A child for each path, at start + direction * amount.
    BW_LAYER_LINEAR = 2,
    /// As linear, from a mesh's positions along its normals, which are made of unit length.
    BW_LAYER_MESH = 3,
    /// At the angle 2 pi k / count about Z, the amount out. Faces outward.
    BW_LAYER_RING = 4,
    /// As ring, at angles evenly from -spread / 2 to spread / 2.
    BW_LAYER_ARC = 5,
    /// As ring, at angles evenly from 0 to `spread`, and (k + 1) / count of the amount out.
    BW_LAYER_SPIRAL = 6,
    /// Evenly round the mantle of a cone about +X whose full angle is `spread`, starting toward
    /// +Y, the amount out. Faces outward.
    BW_LAYER_CONE = 7,
    /// Evenly over a sphere (a Fibonacci lattice from +Z to -Z), the amount out. Faces outward.
    BW_LAYER_SPHERE = 8,
    /// Evenly along `axis`, centred, with the amount as the length from first to last.
    BW_LAYER_LINE = 9,
    /// A centred grid of cells[0] by cells[1] by cells[2], with the amount as its spacing.
    BW_LAYER_GRID = 10,
    /// `count` children evenly round a polygon of `sides` whose corners, the first on +X, are the
    /// amount out. Faces as a ring of that count does.
    BW_LAYER_POLYGON = 11,
    /// One child, moved by a seeded draw from +-offset and then turned about Z by one from
    /// +-spread / 2, both times the amount. Each node draws its own.
    BW_LAYER_JITTER = 12,
    /// At `offset` times the amount. The formulas of `offset` may use `u`, which is k / count.
    BW_LAYER_CURVE = 13,
} bw_layer_kind;

/// A child of a linear layer.
typedef struct bw_path {
    bw_vec3 start;
    bw_vec3 direction; ///< Not normalised.
} bw_path;

/// One layer. Make it with a bw_layer_ function, then set what else it needs.
typedef struct bw_layer {
    uint32_t kind;  ///< A bw_layer_kind.
    uint32_t count; ///< Children of each node.
    bw_amount amount;
    double spread;
    double active_from, active_to; ///< The ages [from, to) at which what hangs below is active.

    bw_vec3 axis;
    bw_vec3 offset;
    uint32_t cells[3];
    uint32_t sides;

    /// Of a scale: stretch + stretch_speed * t + stretch_accel * t^2 / 2 is added to each axis.
    bw_vec3 stretch, stretch_speed, stretch_accel;
    bw_bool resize; ///< Whether a scale, with no stretch, also scales the bullets' radii.

    /// The amount is multiplied by a factor that goes evenly from `ramp_first` for the first child
    /// to `ramp_last` for the last, and by a seeded draw from 1 +- `scatter` for each node.
    /// Defaults 1, 1 and 0. A scale takes none of the three.
    float ramp_first, ramp_last, scatter;

    uint32_t stride;         ///< Bytes from one start, or direction, to the next.
    const float *starts;     ///< Of a linear or mesh layer: `count` triples.
    const float *directions; ///< Likewise. If null, each is the unit vector of its start.

    /// Child k's bullets are of type bullets[k mod bullet_count]. The innermost such layer wins.
    const bw_bullet_type_id *bullets;
    const bw_variation *variations;
    uint32_t bullet_count;
    uint32_t variation_count;
    uint32_t reserved[10];
    /// Optional (see definitions.h), for any number but those of keyframes and paths. They are
    /// worked out at each firing, and may use `volley` and `random`. `amount.start` and `stretch`
    /// may also use `t`, which is that of bw_amount, and then change as the attack ages.
    const char *formulas;

    /// Child k's bullets are drawn in colors[k mod color_count], as 0xRRGGBBAA, and not in their
    /// type's colour. The innermost such layer wins. A bullet keeps its colour out of its tree, and
    /// until it becomes a type whose `color` differs from that of its old one.
    const uint32_t *colors;
    uint32_t color_count;
    bw_bool gradient; ///< Whether `colors` blend evenly from the first child to the last instead.
} bw_layer;

// These fill in a layer and check nothing: bw_pattern_define does that.

/// Turns at `speed` radians per second. For any other axis, set `axis` afterwards.
BW_API bw_layer bw_layer_rotate(bw_axis axis, double speed);
/// Scales by factor + speed * t.
BW_API bw_layer bw_layer_scale(double factor, double speed);
/// Moves a child along each path. `paths` must last until the pattern is created.
BW_API bw_layer bw_layer_linear(const bw_path *paths, uint32_t count, double speed);
/// Moves a child from each vertex along its normal, or away from the origin if `normals` is null.
/// A `stride` of 0 means packed triples. The arrays must last until the pattern is created.
BW_API bw_layer bw_layer_mesh(const float *positions, const float *normals, uint32_t stride,
                              uint32_t count, double speed);
/// A ring whose radius is radius + speed * t.
BW_API bw_layer bw_layer_ring(uint32_t count, double radius, double speed);
/// A fan about +X.
BW_API bw_layer bw_layer_arc(uint32_t count, double spread, double radius, double speed);
/// A spiral arm that winds through `spread`.
BW_API bw_layer bw_layer_spiral(uint32_t count, double spread, double radius, double speed);
/// A hollow cone about +X.
BW_API bw_layer bw_layer_cone(uint32_t count, double spread, double radius, double speed);
/// A spherical shell.
BW_API bw_layer bw_layer_sphere(uint32_t count, double radius, double speed);
/// A row along Y whose length is length + speed * t.
BW_API bw_layer bw_layer_line(uint32_t count, double length, double speed);
/// A grid of x by y by z children.
BW_API bw_layer bw_layer_grid(uint32_t x, uint32_t y, uint32_t z, double spacing, double speed);
/// The outline of a regular polygon, with `count` children in all.
BW_API bw_layer bw_layer_polygon(uint32_t sides, uint32_t count, double radius, double speed);
/// Seeded disorder, with an amount of 1.
BW_API bw_layer bw_layer_jitter(bw_vec3 offset, double spread);
/// Children along the curve that `formulas` draws, such as "offset.x = u; offset.y = u^2", scaled
/// by factor + speed * t. The text must last until the pattern is created.
BW_API bw_layer bw_layer_curve(uint32_t count, const char *formulas, double factor, double speed);

BW_END_DECLS

#endif
