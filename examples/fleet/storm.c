// The storm: a million free bullets, in the arms of a spiral that turns under the battle.
// They can be on the GPU, while the turrets' bullets, which home and leave trails, stay in the
// world.
#include "fleet.h"

#include <stdlib.h>

enum { BATCH = 1024, BATCHES_A_FRAME = 96, ARMS = 3 };

#define STORM_RADIUS 520.0f

void storm_define(storm *st, bw_world *world) {
    static const uint32_t colors[STORM_TYPES] = {0xFF8A5038, 0xE0409C50, 0x4870FF80};
    for (int i = 0; i < STORM_TYPES; i++) {
        bw_bullet_def def = stretched_bullet(0.04f, 0.02f, colors[i]);
        def.lifetime = 7 + 2 * i;
        def.damage = 0.05f;
        def.hurts = GROUP_SHIP;
        def.stopped_by = GROUP_ROCKS;
        st->types[i] = bw_bullet_type_create(world, &def);
    }
}

static void cancel(const storm *st, bw_world *world) {
    for (int i = 0; i < STORM_TYPES; i++) {
        bw_filter filter = bw_filter_default();
        filter.type = st->types[i];
        bw_bullets_cancel(world, &filter);
    }
}

void storm_toggle(storm *st, bw_world *world) {
    st->raging = !st->raging;
    if (!st->raging) {
        cancel(st, world);
    }
}

static GLuint make_buffer(size_t size) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_COPY);
    return buffer;
}

void storm_enter_gpu(storm *st, stage *s) {
    bw_gpu_def def = bw_gpu_def_default(SDL_GL_GetProcAddress);
    def.max_bullets = 1u << 20;
    def.takes_volleys = false;
    const size_t size = bw_gpu_memory_size(s->world, &def);
    st->gpu_memory = allocate(size);
    st->gpu = bw_gpu_init(s->world, &def, st->gpu_memory, size);
    if (st->gpu == NULL) { // The stage has printed why.
        storm_leave_gpu(st, s);
        return;
    }
    st->matrices = make_buffer(def.max_bullets * sizeof(float[16]));
    st->commands = make_buffer((size_t)STORM_TYPES * BW_GPU_COMMAND_SIZE);
    st->raging = true;
    cancel(st, s->world);
}

void storm_leave_gpu(storm *st, stage *s) {
    bw_gpu_destroy(st->gpu);
    free(st->gpu_memory);
    glDeleteBuffers(1, &st->matrices);
    glDeleteBuffers(1, &st->commands);
    st->gpu = NULL;
    st->gpu_memory = NULL;
    st->matrices = st->commands = s->gpu_bullets = 0;
}

/// A shot in one of the arms. Each type has its own band of the spiral, and the bands overlap.
static bw_shot storm_shot(uint32_t *seed, int type, float time) {
    const float share = ((float)type + random_between(seed, 0.05f, 1.5f)) / (STORM_TYPES + 0.5f);
    const float arm = floorf(random_between(seed, 0, ARMS));
    const float angle = TAU * arm / ARMS - 5 * share + 0.02f * time;
    const float looseness = random_between(seed, 0, 1);
    const bw_vec3 scatter = v3_scale(random_direction(seed), looseness * (20 + 60 * share));
    const bw_vec3 outward = v3_polar(angle, 0);

    bw_shot shot = bw_shot_default();
    shot.position =
        v3_along(v3(scatter.x, scatter.y, 0.5f * scatter.z - 24), outward, STORM_RADIUS * share);
    shot.velocity = v3(-6 * outward.y, 6 * outward.x, 0);
    shot.team = TEAM_TURRETS;
    return shot;
}

void storm_feed(const storm *st, stage *s) {
    static bw_shot shots[BATCH];
    const float time = (float)bw_world_time(s->world);
    for (int batch = 0; batch < BATCHES_A_FRAME && st->raging; batch++) {
        // The margin covers those that the coming step will take.
        const uint32_t alive =
            st->gpu != NULL ? bw_gpu_stats(st->gpu).bullets : bw_world_stats(s->world).bullets;
        if (alive >= STORM_BULLETS + 4 * BATCH) {
            break;
        }
        const int type = (int)random_between(&s->seed, 0, 1000) % STORM_TYPES;
        for (int i = 0; i < BATCH; i++) {
            shots[i] = storm_shot(&s->seed, type, time);
        }
        if (st->gpu != NULL) {
            bw_gpu_bullets_shoot(st->gpu, st->types[type], shots, BATCH, NULL);
        } else {
            bw_bullets_shoot(s->world, st->types[type], shots, BATCH, NULL);
        }
    }
}

void storm_step(const storm *st, stage *s, double dt) {
    if (st->gpu == NULL) {
        stage_step(s, dt);
        return;
    }
    bw_gpu_step(st->gpu, dt);
    stage_after_step(s, dt);
    stage_count(s, "hits on the GPU", bw_gpu_events(st->gpu).hit_count);
    s->gpu_bullets = bw_gpu_stats(st->gpu).bullets;
}

void storm_draw(const storm *st, stage *s, canvas *c, bw_vec3 observer_velocity) {
    if (st->gpu == NULL) {
        return;
    }
    bw_view view = bw_view_default();
    view.camera = canvas_camera(c)->position;
    view.observer_velocity = observer_velocity;
    const uint64_t start = stage_clock();
    bw_gpu_write_instances(st->gpu, &view, st->matrices, st->commands);
    stage_charge(s, PASS_INSTANCES, start);
    const bw_gpu_draws draws = bw_gpu_instance_draws(st->gpu);
    for (const bw_gpu_draw *draw = draws.items; draw < draws.items + draws.count; draw++) {
        draw_bullet_command(c, st->matrices, st->commands, draw->offset, draw->color);
    }
}
