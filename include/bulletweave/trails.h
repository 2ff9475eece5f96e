// Trails: fading ribbons behind bullets and other moving points, all in one mesh.
//
// Trails live in a block of their own and only read a world, so they never change its state hash.
#ifndef BULLETWEAVE_TRAILS_H
#define BULLETWEAVE_TRAILS_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The most points in one trail.
#define BW_MAX_TRAIL_POINTS 1024

/// A set of trails, inside a block of the host's memory. Use it from one thread at a time.
typedef struct bw_trails bw_trails;

/// Names a trail that the host moves. It is null when `generation` is zero.
typedef struct bw_trail_id {
    uint32_t index, generation;
} bw_trail_id;

/// The capacities and settings of a set of trails.
typedef struct bw_trails_def {
    bw_workers workers;
    bw_error_fn *on_error; ///< Optional.
    void *error_context;
    uint32_t max_trails; ///< Fading ones included. Default 1,024; at most 2^24 points in all.
    /// Of each trail, from 2 to BW_MAX_TRAIL_POINTS; a full trail drops its oldest. Default 64.
    uint32_t max_points;
    uint32_t max_styles;       ///< Styles are numbered from 1 to this. Default 64; at most 65,535.
    uint32_t max_bullet_types; ///< Ignored: the world may have any number.
    uint32_t simd;             ///< A bw_simd.
    uint32_t reserved[11];
} bw_trails_def;

/// How a trail looks. Width and colour go linearly with a point's age, from the head's at age 0 to
/// the tail's at `lifetime`.
typedef struct bw_trail_style {
    float spacing;       ///< The distance travelled from one point to the next. Default 0.25.
    float lifetime;      ///< Of each point, at most 3600. Default 0.5.
    float head_width;    ///< Default 0.2.
    float tail_width;    ///< Default 0.
    uint32_t head_color; ///< 0xRRGGBBAA. Default opaque white.
    uint32_t tail_color; ///< Default transparent white.
    uint32_t reserved[10];
} bw_trail_style;

/// One of the two vertices of a point.
typedef struct bw_trail_vertex {
    bw_vec3 position;
    float u;          ///< The point's age as a share of the style's lifetime.
    float v;          ///< 0 on one edge and 1 on the other.
    uint8_t color[4]; ///< Red, green, blue, alpha.
} bw_trail_vertex;

/// Where an update writes its triangles, and which way they face. The buffers are never read, so
/// they may be mapped GPU memory. Draw both sides: a ribbon folds over at a sharp turn.
typedef struct bw_trail_mesh {
    bw_trail_vertex *vertices; ///< Two for each point, from a trail's tail to its head.
    uint32_t *indices;         ///< Six from each point to the next.
    uint32_t vertex_capacity;
    uint32_t index_capacity;
    bw_vec3 camera; ///< The position that ribbons face.
    bw_bool flat;   ///< Whether they face along `normal` instead, as in 2D.
    bw_vec3 normal; ///< Default (0, 0, 1).
    uint32_t reserved[9];
} bw_trail_mesh;

/// What is alive, and what the last update wrote.
typedef struct bw_trail_stats {
    uint32_t trails;
    uint32_t vertices, indices; ///< Written. A trail that does not fit is left out whole.
    uint32_t vertices_needed, indices_needed;
    uint32_t refused; ///< Bullets for which the last bw_trails_follow had no trail or no style.
    uint32_t reserved[10];
} bw_trail_stats;

/// A def for 1,024 trails of 64 points, with no workers.
BW_API bw_trails_def bw_trails_def_default(void);

/// Says whether `def` is valid, and if not writes why to `error`, which may be null.
BW_API bw_result bw_trails_def_check(const bw_trails_def *def, bw_error *error);

/// The bytes that trails of `def` need, at any alignment. Zero if `def` is invalid.
BW_API size_t bw_trails_memory_size(const bw_trails_def *def);

/// Makes a set of trails in `memory`, which need not be zeroed and must not move. Returns null, and
/// tells `def->on_error`, if `def` is invalid or `size` too small.
BW_API bw_trails *bw_trails_init(const bw_trails_def *def, void *memory, size_t size);

/// The latest refusal; its code is BW_OK if there was none. Never null.
BW_API const bw_error *bw_trails_last_error(const bw_trails *trails);

/// A white ribbon that narrows and fades in half a second. Every style starts as this.
BW_API bw_trail_style bw_trail_style_default(void);

/// Sets the style that has this number. Trails that use it change with it.
BW_API bw_result bw_trails_set_style(bw_trails *trails, uint32_t number,
                                     const bw_trail_style *style);

/// Starts a trail at `position`, for the host to move. Returns a null id if there is no room.
BW_API bw_trail_id bw_trail_create(bw_trails *trails, uint32_t style, bw_vec3 position);

/// Whether `trail` is still the host's to move. A stale id is no error here.
BW_API bw_bool bw_trail_is_alive(const bw_trails *trails, bw_trail_id trail);

/// Moves a trail's head to `position` during the next update, in a straight line.
BW_API bw_result bw_trail_move(bw_trails *trails, bw_trail_id trail, bw_vec3 position);

/// Lets a trail finish its last move, fade out and free itself. Its id goes stale at once.
BW_API bw_result bw_trail_release(bw_trails *trails, bw_trail_id trail);

/// Gives a trail to each active bullet whose type names a style, moves those that have one, and
/// releases the trails of bullets that are gone. Call it after each step, always with one world.
/// Across a rollback a trail stays with its bullet, and never joins another that has got its id.
/// A bullet that wraps at the bounds leaves its trail there and starts another.
BW_API bw_result bw_trails_follow(bw_trails *trails, bw_world *world);

/// Ends every trail at once, as after a change of level.
BW_API bw_result bw_trails_clear(bw_trails *trails);

/// Makes `origin` the new (0, 0, 0), as bw_world_shift_origin does.
BW_API bw_result bw_trails_shift_origin(bw_trails *trails, bw_vec3 origin);

/// A mesh with no buffers, which faces a camera at the origin.
BW_API bw_trail_mesh bw_trail_mesh_default(void);

/// Lays and ages points over `dt` seconds, from 0 to 3600, then writes `mesh` unless it is null.
/// A `dt` of 0 only writes the mesh.
BW_API bw_result bw_trails_update(bw_trails *trails, double dt, const bw_trail_mesh *mesh);

/// Starts an update on the workers. Until bw_trails_update_end the buffers are theirs, and calls
/// that change these trails are refused. The world is free to step meanwhile.
BW_API bw_result bw_trails_update_begin(bw_trails *trails, double dt, const bw_trail_mesh *mesh);

/// Helps the workers to finish the update.
BW_API bw_result bw_trails_update_end(bw_trails *trails);

/// The live count and the results of the last finished update. All zero for null.
BW_API bw_trail_stats bw_trails_stats(const bw_trails *trails);

BW_END_DECLS

#endif
