// Updates every trail: plans on the calling thread, then lays points and meshes on the workers.
#include "trails/state.h"

#include "base/float_mode.h"
#include "base/maths.h"

#define LONGEST_UPDATE 3600.0
/// About as many points as a worker takes at a time.
#define GRAIN_POINTS 2048u

bw_trail_mesh bw_trail_mesh_default(void) {
    return (bw_trail_mesh){.normal = {0.0f, 0.0f, 1.0f}};
}

static bool check_mesh(bw_errors *errors, const bw_trail_mesh *mesh) {
    return bw_check_array(errors, "mesh.vertices", mesh->vertices, mesh->vertex_capacity) &&
           bw_check_array(errors, "mesh.indices", mesh->indices, mesh->index_capacity) &&
           bw_check_vec3(errors, "mesh.camera", mesh->camera) &&
           bw_check_direction(errors, "mesh.normal", mesh->normal) &&
           bw_check_reserved(errors, "mesh", mesh->reserved, sizeof mesh->reserved);
}

/// Finds room in the mesh for a ribbon of `points`, and counts it.
static bw_ribbon_place place_ribbon(bw_trail_stats *stats, const bw_trail_mesh *mesh,
                                    uint32_t points) {
    const uint32_t vertices = BW_RIBBON_POINT_VERTICES * points;
    const uint32_t indices = BW_RIBBON_SEGMENT_INDICES * (points - 1);
    stats->vertices_needed += vertices;
    stats->indices_needed += indices;
    if (stats->vertices + vertices > mesh->vertex_capacity ||
        stats->indices + indices > mesh->index_capacity) {
        return (bw_ribbon_place){BW_NONE, BW_NONE};
    }
    const bw_ribbon_place place = {stats->vertices, stats->indices};
    stats->vertices += vertices;
    stats->indices += indices;
    return place;
}

static bw_trail_plan plan_trail(const bw_trails *trails, bw_trail *trail) {
    if (trails->dt == 0.0) {
        return (bw_trail_plan){.count = trail->path.count};
    }
    const bw_vec3 *const goal = trail->owner == BW_TRAIL_FADING ? NULL : &trail->goal;
    if (trail->owner == BW_TRAIL_RELEASED) {
        trail->owner = BW_TRAIL_FADING;
    }
    return bw_trail_path_plan(&trail->path, &trails->styles[trail->style], trails->def.max_points,
                              goal, trails->dt);
}

/// Lists the work for the trails that go on, frees those that have faded, and counts the former.
static uint32_t plan_trails(bw_trails *trails) {
    bw_pool *const pool = &trails->pool;
    uint32_t count = 0;
    trails->pending = (bw_trail_stats){.refused = trails->stats.refused};
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_trail_work *const work = &trails->work[count];
        work->plan = plan_trail(trails, &trails->items[i]);
        if (work->plan.count == 0) {
            bw_pool_release(pool, i);
        } else {
            work->trail = i;
            work->place = place_ribbon(&trails->pending, &trails->mesh, work->plan.count);
            count++;
        }
    }
    return count;
}

// All the paths go first, so that their stores have landed when the kernel loads them as vectors.
static void work_on_trails(void *data, uint32_t first, uint32_t end) {
    const bw_trails *const trails = data;
    for (uint32_t i = first; i < end && trails->dt > 0.0; i++) {
        bw_trail *const trail = &trails->items[trails->work[i].trail];
        bw_trail_path_apply(&trail->path, &trails->styles[trail->style], &trails->work[i].plan);
    }
    for (uint32_t i = first; i < end; i++) {
        const bw_trail_work *const work = &trails->work[i];
        const bw_trail *const trail = &trails->items[work->trail];
        if (work->place.first_vertex != BW_NONE) {
            BW_KERNEL_FOR(trails->def.simd, bw_ribbon_write)
            (&trail->path, &trails->styles[trail->style], &trails->mesh, work->place);
        }
    }
}

static bool begin_update(bw_trails *trails, const char *call, double dt,
                         const bw_trail_mesh *mesh) {
    if (!bw_trails_enter(trails, call) ||
        !bw_check_range(&trails->errors, "dt", dt, 0.0, LONGEST_UPDATE) ||
        (mesh != NULL && !check_mesh(&trails->errors, mesh))) {
        return false;
    }
    const bw_float_mode host = bw_float_mode_enter();
    trails->updating = true;
    trails->dt = dt;
    trails->mesh = mesh != NULL ? *mesh : bw_trail_mesh_default();
    const bw_vec normal = bw_vec_from(trails->mesh.normal);
    trails->mesh.normal = bw_vec3_from(bw_unit_or(normal, normal));
    const uint32_t count = plan_trails(trails);
    bw_float_mode_leave(host);
    bw_job_start(&trails->job, &trails->def.workers, work_on_trails, trails, count,
                 GRAIN_POINTS / trails->def.max_points);
    return true;
}

bw_result bw_trails_update_begin(bw_trails *trails, double dt, const bw_trail_mesh *mesh) {
    return bw_trails_result(trails, begin_update(trails, __func__, dt, mesh));
}

bw_result bw_trails_update_end(bw_trails *trails) {
    if (trails == NULL) {
        return BW_ERROR_ARGUMENT;
    }
    if (!trails->updating) {
        trails->errors.call = __func__;
        bw_refuse(&trails->errors, BW_ERROR_STATE, "no update of the trails has begun");
        return BW_ERROR_STATE;
    }
    bw_job_finish(&trails->job);
    trails->stats = trails->pending;
    trails->updating = false;
    return BW_OK;
}

bw_result bw_trails_update(bw_trails *trails, double dt, const bw_trail_mesh *mesh) {
    return begin_update(trails, __func__, dt, mesh) ? bw_trails_update_end(trails)
                                                    : bw_trails_result(trails, false);
}
