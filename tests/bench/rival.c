// Plays a field with another library doing the collision.
#include "rival.h"

#include <stdlib.h>
#include <string.h>

#if !defined(BW_HAS_EMBREE)
const rival rival_embree = {.name = "embree"};
#endif
#if !defined(BW_HAS_BULLET)
const rival rival_bullet = {.name = "bullet"};
#endif

typedef struct rival_side {
    const rival *library;
    void *state;
    sweeps frame;
    uint64_t hits;
} rival_side;

static void aim_sweeps(sweeps *frame) {
    const movers *bullets = &frame->field.bullets;
    const float dt = (float)BENCH_DT;
    for (uint32_t i = 0; i < bullets->count; i++) {
        const bw_vec3 from = bullets->positions[i];
        const bw_vec3 velocity = bullets->velocities[i];
        frame->ends[i] =
            (bw_vec3){from.x + velocity.x * dt, from.y + velocity.y * dt, from.z + velocity.z * dt};
    }
}

/// Moves the bullets to the ends of the last frame's sweeps, and removes those that hit.
static void finish_sweeps(rival_side *side) {
    movers *bullets = &side->frame.field.bullets;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < bullets->count; i++) {
        if (!side->frame.hit[i]) {
            bullets->positions[kept] = side->frame.ends[i];
            bullets->velocities[kept++] = bullets->velocities[i];
        }
    }
    side->hits += bullets->count - kept;
    bullets->count = kept;
}

static void prepare_frame(void *context) {
    rival_side *side = context;
    finish_sweeps(side);
    field_move_spheres(&side->frame.field);
    aim_sweeps(&side->frame);
}

static void run_frame(void *context) {
    rival_side *side = context;
    side->library->collide(side->state);
}

static void open_rival(rival_side *side, field scene) {
    const uint32_t count = scene.bullets.count;
    side->frame.field = scene;
    side->frame.ends = bench_allocate(count, sizeof(bw_vec3));
    side->frame.hit = bench_allocate(count, sizeof(bool));
    aim_sweeps(&side->frame);
    side->state = side->library->open(&side->frame);
    // Opening may have tried the sweeps out. The first frame starts where the field does.
    memcpy(side->frame.ends, scene.bullets.positions, count * sizeof(bw_vec3));
    memset(side->frame.hit, 0, count * sizeof(bool));
}

static void close_rival(rival_side *side) {
    side->library->close(side->state);
    field_free(&side->frame.field);
    free(side->frame.ends);
    free(side->frame.hit);
}

static field_stage open_ours(field scene, float bullet_radius) {
    return field_stage_open(scene, stage_def(scene.bullets.count), bullet_radius);
}

/// Our hits in a still field if its bullets were rays.
static uint64_t count_ray_hits(field scene, uint32_t frames) {
    field_stage rays = open_ours(scene, 0.0f);
    for (uint32_t i = 0; i < frames; i++) {
        field_stage_step(&rays);
    }
    const uint64_t hits = rays.stage.hits;
    field_stage_close(&rays);
    return hits;
}

void field_against_rival(field (*make_field)(void), const rival *library, bench_match match) {
    if (!bench_wants(library->name)) {
        return;
    }
    if (library->open == NULL) {
        bench_note("this build lacks the baseline %s", library->name);
        return;
    }
    field_stage ours = open_ours(make_field(), BULLET_RADIUS);
    rival_side theirs = {.library = library};
    open_rival(&theirs, make_field());
    match.baseline = library->name;
    match.ours = field_stage_side(&ours, false);
    match.theirs = (bench_side){run_frame, &theirs, prepare_frame};
    bench_measure(&match);
    finish_sweeps(&theirs);

    if (library->rays_only && ours.field.ground.triangle_count > 0) {
        const uint64_t hits = count_ray_hits(make_field(), 1 + match.turns * match.frames);
        bench_same_work("hits, once ours are rays too", hits, theirs.hits, 0.01);
    } else {
        bench_same_work("hits", ours.stage.hits, theirs.hits, 0.01);
    }
    close_rival(&theirs);
    field_stage_close(&ours);
}
