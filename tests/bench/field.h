// The 200 m cube in which most scenes play: its spheres, its bullets and its ground, as plain data
// that every side starts from.
#ifndef BW_BENCH_FIELD_H
#define BW_BENCH_FIELD_H

#include "stage.h"

#include <math.h>

BW_BEGIN_DECLS

/// From the centre of the cube to a face. At a larger size, the cube is as crowded.
#define FIELD_EXTENT (100.0 * cbrt(bench_sized(1)))
#define FIELD_SPEED 10.0 ///< The most on each axis.
#define BULLET_RADIUS 0.1f
#define MILLION 1048576u

/// Points that move in straight lines.
typedef struct movers {
    uint32_t count;
    bw_vec3 *positions;
    bw_vec3 *velocities;
} movers;

typedef struct field {
    movers bullets;
    movers spheres;
    float sphere_radius;
    bool spheres_move;
    bw_vec3 *sphere_starts; ///< Where they were before the last field_move_spheres.
    bw_mesh_def ground;     ///< It may have no triangles.
    bw_vec3 *ground_vertices;
    uint32_t *ground_indices;
} field;

/// 64 spheres of radius 2, among so many bullets.
field field_with_spheres(uint32_t bullets, bool spheres_move);
/// 10,000 moving spheres of radius 0.5, among 100,000 bullets.
field field_with_horde(void);
/// Hills of 100,000 triangles, under 100,000 bullets.
field field_with_terrain(void);
void field_free(field *scene);

/// Moves the spheres by a frame, if they move. They turn back at the faces of the cube.
void field_move_spheres(field *scene);

/// Where along `travel`, from 0 to 1, a point at `offset` from a sphere's centre first touches the
/// sphere; or above 1 if it doesn't.
static inline float sweep_sphere(bw_vec3 offset, bw_vec3 travel, float radius) {
    // |offset + t travel|^2 = radius^2, as a t^2 + 2 b t + c = 0.
    const float a = travel.x * travel.x + travel.y * travel.y + travel.z * travel.z;
    const float b = offset.x * travel.x + offset.y * travel.y + offset.z * travel.z;
    const float c =
        offset.x * offset.x + offset.y * offset.y + offset.z * offset.z - radius * radius;
    if (c <= 0) {
        return 0;
    }
    const float discriminant = b * b - a * c;
    return discriminant < 0 || b >= 0 ? 2 : c / (sqrtf(discriminant) - b);
}

static inline bw_vec3 difference(bw_vec3 a, bw_vec3 b) {
    const bw_vec3 result = {a.x - b.x, a.y - b.y, a.z - b.z};
    return result;
}

/// A field in a world of ours.
typedef struct field_stage {
    struct stage stage;
    struct field field;
    bw_target_id *spheres;
    bw_bullet_id *bullets;
    bw_bullet_type_id type;
} field_stage;

/// Puts `scene` in a world, which then owns it. It raises the capacities for targets and meshes.
field_stage field_stage_open(field scene, bw_world_def def, float bullet_radius);
void field_stage_close(field_stage *ours);
/// Gives the world the spheres' latest positions, and steps it.
void field_stage_step(void *context);
/// Moves the spheres and steps, with or without matrices.
bench_side field_stage_side(field_stage *ours, bool matrices);

BW_END_DECLS

#endif
