// The trails scene: updating and meshing, against a copy of the vertices.
#include "bench.h"
#include "random.h"
#include "scenes.h"

#include <bulletweave/trails.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 64 };

/// Each head circles its own centre, a little more than one spacing a frame.
typedef struct flight {
    bw_trails *trails;
    bw_trail_mesh mesh;
    bw_trail_vertex *copy;
    bw_trail_id *ids;
    bw_vec3 *centers;
    uint32_t count, frame;
} flight;

static void update_frame(void *context) {
    flight *const f = context;
    const float angle = 0.052f * (float)f->frame++;
    const bw_vec3 offset = {5.0f * cosf(angle), 5.0f * sinf(angle), sinf(2.0f * angle)};
    for (uint32_t i = 0; i < f->count; i++) {
        const bw_vec3 center = f->centers[i];
        bw_trail_move(f->trails, f->ids[i],
                      (bw_vec3){center.x + offset.x, center.y + offset.y, center.z + offset.z});
    }
    if (bw_trails_update(f->trails, BENCH_DT, &f->mesh) != BW_OK) {
        bench_fail("%s", bw_trails_last_error(f->trails)->message);
    }
}

static void copy_frame(void *context) {
    const flight *const f = context;
    memcpy(f->copy, f->mesh.vertices, f->mesh.vertex_capacity * sizeof *f->copy);
}

static void start_trails(flight *f) {
    bw_trail_style style = bw_trail_style_default();
    style.lifetime = 1.5f;
    bw_trails_set_style(f->trails, 1, &style);
    rng random = {5};
    for (uint32_t i = 0; i < f->count; i++) {
        f->centers[i] = random_point(&random, 100.0);
        f->ids[i] = bw_trail_create(f->trails, 1, f->centers[i]);
    }
    for (int frame = 0; frame < 2 * POINTS; frame++) {
        update_frame(f);
    }
}

static void measure(uint32_t count, const char *variant, uint32_t frames) {
    bw_trails_def def = bw_trails_def_default();
    def.max_trails = count;
    def.max_points = POINTS;
    const size_t size = bw_trails_memory_size(&def);
    void *const memory = bench_take_block(size);
    flight f = {.trails = bw_trails_init(&def, memory, size), .count = count};
    f.mesh = bw_trail_mesh_default();
    f.mesh.camera = (bw_vec3){-150.0f, 40.0f, 120.0f};
    f.mesh.vertex_capacity = 2 * POINTS * count;
    f.mesh.index_capacity = 6 * (POINTS - 1) * count;
    f.mesh.vertices = bench_allocate(f.mesh.vertex_capacity, sizeof(bw_trail_vertex));
    f.mesh.indices = bench_allocate(f.mesh.index_capacity, sizeof(uint32_t));
    f.copy = bench_allocate(f.mesh.vertex_capacity, sizeof(bw_trail_vertex));
    f.ids = bench_allocate(count, sizeof *f.ids);
    f.centers = bench_allocate(count, sizeof *f.centers);
    start_trails(&f);

    bench_measure(&(bench_match){.baseline = "memcpy",
                                 .variant = variant,
                                 .ours = {.frame = update_frame, .context = &f},
                                 .theirs = {.frame = copy_frame, .context = &f},
                                 .turns = 9,
                                 .frames = frames,
                                 .at_most = 3.0});
    bench_same_work("vertices", bw_trails_stats(f.trails).vertices, f.mesh.vertex_capacity, 0.0);
    free(f.mesh.vertices);
    free(f.mesh.indices);
    free(f.copy);
    free(f.ids);
    free(f.centers);
    free(memory);
}

void scene_trails(void) {
    if (bench_wants("memcpy")) {
        measure(bench_sized(100), "100", 200);
        measure(bench_sized(10000), "10000", 8);
    }
}
