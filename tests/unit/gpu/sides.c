// Plays sides, notes what happens on them and compares them.
#include "sides.h"

#include <epoxy/gl.h>
#include <stdlib.h>

enum { MOST_SIDES = 4, MOST_SHOWN = 5 };

/// Sets slots apart from user data.
#define SLOT_MARK (1ull << 63)

static side sides[MOST_SIDES];

bw_gpu_def gpu_def(uint32_t max_bullets, uint32_t latency) {
    bw_gpu_def def = bw_gpu_def_default(thrifty_loader);
    def.max_bullets = max_bullets;
    def.latency = latency;
    return def;
}

/// On Vulkan if `vulkan` has a device.
static bw_gpu *attach(bw_world *world, const bw_gpu_def *def, const bw_vulkan_def *vulkan,
                      void **memory) {
    const size_t size = bw_gpu_memory_size(world, def);
    *memory = malloc(size + 1);
    char *const unaligned = (char *)*memory + 1;
    return vulkan->device != NULL ? bw_gpu_init_vulkan(world, def, vulkan, unaligned, size)
                                  : bw_gpu_init(world, def, unaligned, size);
}

static side *open_on(const bw_world_def *world, const bw_gpu_def *gpu,
                     const bw_vulkan_def *vulkan) {
    side *playing = sides;
    while (playing->world != NULL) {
        assert_true(++playing < sides + MOST_SIDES);
    }
    *playing = (side){.world = make_world_from(world), .dt = DT, .age_tolerance = 1e-9};
    if (gpu != NULL) {
        playing->gpu = attach(playing->world, gpu, vulkan, &playing->memory);
        if (playing->gpu == NULL) {
            fail_msg("%s", bw_world_last_error(playing->world)->message);
        }
    }
    return playing;
}

side *open_side(const bw_world_def *world, const bw_gpu_def *gpu) {
    bw_vulkan_def vulkan = vulkan_through(gpu != NULL ? gpu->loader : NULL);
    vulkan.frames_in_flight = 1;
    side *const playing = open_on(world, gpu, &vulkan);
    bw_headless_begin_frame(host, playing->gpu);
    return playing;
}

side *open_untimed(const bw_world_def *world, const bw_gpu_def *gpu) {
    const bw_vulkan_def vulkan = vulkan_through(gpu->loader);
    side *const playing = open_on(world, gpu, &vulkan);
    playing->is_untimed = true;
    bw_headless_begin_frame(host, playing->gpu);
    return playing;
}

side *open_vulkan(const bw_gpu_def *gpu, const bw_vulkan_def *vulkan) {
    const bw_world_def world = world_def(16);
    return open_on(&world, gpu, vulkan);
}

void assert_init_refused(bw_world *world, const bw_gpu_def *def, bw_result code, const char *word) {
    const bw_vulkan_def vulkan = vulkan_through(def->loader);
    void *memory = NULL;
    assert_null(attach(world, def, &vulkan, &memory));
    free(memory);
    assert_refused(world, code, word);
}

void assert_device_is_lost(const side *gpu) {
    const double time = bw_world_time(gpu->world);
    const bw_vulkan_range buffers[2] = {{1, 0, 4096}, {2, 0, 4096}};
    assert_refused(gpu->world, BW_ERROR_STATE, "lost");
    assert_int_equal(bw_gpu_step(gpu->gpu, DT), BW_ERROR_STATE);
    assert_refused(gpu->world, BW_ERROR_STATE, "lost");
    assert_int_equal(bw_headless_write(host, gpu->gpu, NULL, buffers), BW_ERROR_STATE);
    assert_false(bw_gpu_drain(gpu->gpu));
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, NULL, 0), 0);
    assert_refused(gpu->world, BW_ERROR_STATE, "lost");
    assert_near(bw_world_time(gpu->world), time, 0);
}

side *open_gpu(bw_gpu_def def) {
    const bw_world_def world = world_def(16);
    return open_side(&world, &def);
}

void close_side(side *playing) {
    host->finish(host);
    bw_gpu_destroy(playing->gpu);
    free(playing->memory);
    free(playing->hits.items);
    free(playing->deaths.items);
    free(playing->others.items);
    free_world(playing->world);
    *playing = (side){.world = NULL};
}

int close_sides(void **state) {
    const bool is_gl = !bw_headless_is_vulkan(host);
    if (is_gl) {
        bw_headless_set_current(host, true);
    }
    for (size_t i = 0; i < MOST_SIDES; i++) {
        if (sides[i].world != NULL) {
            close_side(&sides[i]);
        }
    }
    const bool has_complained = is_gl ? glGetError() != GL_NO_ERROR : host->complaints > 0;
    host->complaints = 0;
    return free_worlds(state) + has_complained;
}

static void require(const side *playing, bool succeeded) {
    if (!succeeded) {
        fail_msg("%s", bw_world_last_error(playing->world)->message);
    }
}

bw_bullet_id side_shoot(side *playing, bw_bullet_type_id type, const bw_shot *shot) {
    const bw_bullet_id id = playing->gpu != NULL ? bw_gpu_bullet_shoot(playing->gpu, type, shot)
                                                 : bw_bullet_shoot(playing->world, type, shot);
    require(playing, id.generation != 0);
    return id;
}

void side_shoot_many(side *playing, bw_bullet_type_id type, const bw_shot *shots, size_t count) {
    require(playing, (playing->gpu != NULL
                          ? bw_gpu_bullets_shoot(playing->gpu, type, shots, count, NULL)
                          : bw_bullets_shoot(playing->world, type, shots, count, NULL)) == BW_OK);
}

bw_bullet_id side_shoot_at(side *playing, bw_bullet_type_id type, uint64_t name, bw_vec3 position,
                           bw_vec3 velocity) {
    const bw_shot shot = {.position = position, .velocity = velocity, .user_data = name};
    return side_shoot(playing, type, &shot);
}

bw_attack_id side_fire(side *playing, bw_pattern_id pattern, const bw_fire_def *def) {
    const bw_attack_id id = playing->gpu != NULL ? bw_gpu_attack_fire(playing->gpu, pattern, def)
                                                 : bw_attack_fire(playing->world, pattern, def);
    require(playing, id.generation != 0);
    return id;
}

static uint64_t name_of(const side *playing, bw_bullet_id id, uint64_t user_data) {
    const uint32_t first = playing->gpu != NULL ? bw_world_get_def(playing->world).max_bullets : 0;
    return user_data != 0 ? user_data : SLOT_MARK | (id.index - first);
}

static double time_of(const side *playing, uint32_t step, float time) {
    return ((playing->gpu != NULL ? step : playing->step) - 1) * playing->dt + (double)time;
}

static void note(const side *playing, happenings *list, happening item) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        happening *const items = realloc(list->items, list->capacity * sizeof item);
        assert_non_null(items);
        list->items = items;
    }
    item.step = playing->gpu != NULL ? item.step : playing->step;
    item.lateness = playing->step - item.step;
    item.arrival = list->count;
    list->items[list->count++] = item;
}

static void note_others(side *playing, const bw_events *events) {
    enum { GRAZE, EXPLOSION, CHILD };
    for (uint32_t i = 0; i < events->graze_count; i++) {
        const bw_graze_event *const graze = &events->grazes[i];
        note(playing, &playing->others,
             (happening){.bullet = name_of(playing, graze->bullet, graze->user_data),
                         .time = time_of(playing, graze->step, graze->time),
                         .point = graze->position,
                         .target = graze->target.generation,
                         .result = GRAZE,
                         .step = graze->step});
    }
    for (uint32_t i = 0; i < events->explosion_count; i++) {
        const bw_explosion_event *const blast = &events->explosions[i];
        note(playing, &playing->others,
             (happening){.bullet = name_of(playing, blast->bullet, blast->user_data),
                         .time = time_of(playing, blast->step, blast->time),
                         .point = blast->position,
                         .result = EXPLOSION,
                         .damage = blast->radius,
                         .step = blast->step});
    }
    for (uint32_t i = 0; i < events->volley_count; i++) {
        const bw_volley_event *const volley = &events->volleys[i];
        if (volley->parent.generation != 0) {
            note(playing, &playing->others,
                 (happening){.bullet = name_of(playing, volley->parent, volley->user_data),
                             .time = time_of(playing, volley->step, volley->time),
                             .point = volley->transform.position,
                             .target = volley->pattern.generation,
                             .part = volley->volley,
                             .result = CHILD,
                             .step = volley->step});
        }
    }
}

static void note_events(side *playing) {
    const bw_events events =
        playing->gpu != NULL ? bw_gpu_events(playing->gpu) : bw_world_events(playing->world);
    assert_int_equal(events.missed, 0);
    for (const bw_hit_event *hit = events.hits; hit < events.hits + events.hit_count; hit++) {
        note(playing, &playing->hits,
             (happening){.bullet = name_of(playing, hit->bullet, hit->user_data),
                         .time = time_of(playing, hit->step, hit->time),
                         .point = hit->point,
                         .normal = hit->normal,
                         .velocity = hit->velocity,
                         .target = hit->target.generation + (hit->target_user_data << 32),
                         .part = hit->part.generation + (hit->part_user_data << 32),
                         .type = hit->type.generation,
                         .result = hit->outcome,
                         .damage = hit->damage,
                         .step = hit->step});
    }
    for (uint32_t i = 0; i < events.death_count; i++) {
        const bw_death_event *const death = &events.deaths[i];
        note(playing, &playing->deaths,
             (happening){.bullet = name_of(playing, death->bullet, death->user_data),
                         .time = time_of(playing, death->step, death->time),
                         .point = death->position,
                         .type = death->type.generation,
                         .result = death->cause,
                         .step = death->step});
    }
    for (uint32_t i = 0; i < events.attack_end_count; i++) {
        playing->attack_end_times +=
            time_of(playing, events.attack_ends[i].step, events.attack_ends[i].time);
    }
    note_others(playing, &events);
    playing->attack_ends += events.attack_end_count;
    playing->breaks += events.break_count;
}

static bool step_gpu(side *playing) {
    const bw_result result = bw_gpu_step(playing->gpu, playing->dt);
    require(playing, result == BW_OK || result == BW_ERROR_CAPACITY);
    if (!playing->is_untimed) {
        host->finish(host);
    } else if (bw_headless_is_vulkan(host)) {
        host->end_frame(host);
    }
    bw_headless_begin_frame(host, playing->gpu);
    const bw_gpu_counters stats = bw_gpu_stats(playing->gpu);
    playing->waits += stats.waits;
    playing->stalls += result != BW_OK;
    playing->most_held = stats.held > playing->most_held ? stats.held : playing->most_held;
    if (stats.candidates > playing->most_candidates) {
        playing->most_candidates = stats.candidates;
    }
    return result == BW_OK;
}

void side_play(side *playing, uint32_t steps) {
    for (const uint32_t end = playing->step + steps; playing->step < end;) {
        if (playing->gpu == NULL) {
            require(playing, bw_world_step(playing->world, playing->dt) == BW_OK);
        }
        playing->step += playing->gpu == NULL || step_gpu(playing);
        note_events(playing);
    }
}

void side_step_within_frame(side *playing) {
    require(playing, bw_gpu_step(playing->gpu, playing->dt) == BW_OK);
    playing->step++;
    note_events(playing);
}

void side_drain(side *playing) {
    while (bw_gpu_drain(playing->gpu)) {
        note_events(playing);
    }
}

void play_range(side *gpu, uint32_t steps) {
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0);
    add_target(gpu->world, bw_shape_plane(v3(-1, 0, 0)), v3(1.5, 0, 0));
    for (uint32_t i = 0; i < steps; i++) {
        side_shoot_at(gpu, type, 1 + i, v3(0, 0, 0), v3(60, 0, 0));
        side_play(gpu, 1);
    }
}

static int compare_names(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/// Tells apart the bullets of a child attack, which share their parent's name.
static int compare_places(bw_vec3 a, bw_vec3 b) {
    const double ahead = d3_dot(d3_sub(widen(a), widen(b)), d3(1, 0.618, 0.377));
    return (ahead > 0) - (ahead < 0);
}

static int compare_sightings(const void *left, const void *right) {
    const sighting *const a = left;
    const sighting *const b = right;
    return a->bullet != b->bullet ? compare_names(a, b)
                                  : compare_places(a->state.position, b->state.position);
}

sighting *side_bullets(side *playing, size_t *count) {
    bw_filter all = bw_filter_default();
    all.include_inactive = true;
    const size_t capacity =
        bw_world_stats(playing->world).bullets + bw_gpu_stats(playing->gpu).bullets + 1;
    bw_gpu_bullet *const read = calloc(capacity, sizeof *read);
    bw_bullet_id *const ids = calloc(capacity, sizeof *ids);
    sighting *const bullets = calloc(capacity, sizeof *bullets);
    *count = playing->gpu != NULL ? bw_gpu_read_bullets(playing->gpu, read, capacity)
                                  : bw_bullets_find(playing->world, &all, ids, NULL, capacity);
    for (size_t i = 0; i < *count; i++) {
        if (playing->gpu == NULL) {
            read[i] = (bw_gpu_bullet){ids[i], get_bullet(playing->world, ids[i])};
        }
        bullets[i] = (sighting){name_of(playing, read[i].id, read[i].state.user_data),
                                read[i].state, playing->age_tolerance};
    }
    free(read);
    free(ids);
    qsort(bullets, *count, sizeof *bullets, compare_sightings);
    return bullets;
}

/// One bullet's happenings come together, by type and time, and by target where they tie.
static int compare_happenings(const void *left, const void *right) {
    const happening *const a = left;
    const happening *const b = right;
    if (a->bullet != b->bullet) {
        return compare_names(a, b);
    }
    if (a->type != b->type) {
        return a->type > b->type ? 1 : -1;
    }
    if (fabs(a->time - b->time) > 2e-5) {
        return a->time > b->time ? 1 : -1;
    }
    return a->target != b->target ? compare_names(&a->target, &b->target)
           : a->part != b->part   ? compare_names(&a->part, &b->part)
           : a->result != b->result
               ? (int)a->result - (int)b->result
               : compare_places(narrow(d3_add(widen(a->point), widen(a->velocity))),
                                narrow(d3_add(widen(b->point), widen(b->velocity))));
}

static bool is_close(bw_vec3 a, bw_vec3 b, double tolerance) {
    return d3_distance(widen(a), widen(b)) <= tolerance;
}

/// Velocities may differ by this many times the tolerance, for each 10 m/s.
static bool is_close_velocity(bw_vec3 a, bw_vec3 b, double tolerance) {
    return is_close(a, b, tolerance * (30.0 + 3.0 * d3_length(widen(a))));
}

static bool is_same_happening(const void *left, const void *right, double tolerance) {
    const happening *const a = left;
    const happening *const b = right;
    return a->type == b->type && a->target == b->target && a->part == b->part &&
           a->result == b->result && a->damage == b->damage &&
           fabs(a->time - b->time) <= tolerance && is_close(a->point, b->point, tolerance) &&
           is_close(a->normal, b->normal, 10 * tolerance) &&
           is_close_velocity(a->velocity, b->velocity, tolerance);
}

static bool is_same_sighting(const void *left, const void *right, double tolerance) {
    const bw_bullet_state *const a = &((const sighting *)left)->state;
    const bw_bullet_state *const b = &((const sighting *)right)->state;
    const dvec3 arm = d3(1, 2, 3);
    return SAME_ID(a->type, b->type) && a->attack.generation == b->attack.generation &&
           !a->active == !b->active && a->pierces == b->pierces && a->bounces == b->bounces &&
           a->team == b->team && fabs(a->age - b->age) < ((const sighting *)left)->age_tolerance &&
           fabs((double)(a->radius - b->radius)) <= tolerance &&
           is_close(a->position, b->position, tolerance) &&
           is_close_velocity(a->velocity, b->velocity, tolerance) &&
           d3_distance(d3_rotate(a->rotation, arm), d3_rotate(b->rotation, arm)) <= tolerance;
}

/// Items that start with the name of their bullet, in order of that.
typedef struct listing {
    const void *items;
    size_t count;
} listing;

static uint64_t name_at(listing list, size_t size, size_t index) {
    return index < list.count ? *(const uint64_t *)((const char *)list.items + index * size)
                              : UINT64_MAX;
}

/// The number of bullets whose items differ between two lists.
static size_t count_strays(const char *what, listing cpu, listing gpu, size_t size,
                           bool (*is_same)(const void *, const void *, double), double tolerance,
                           size_t allowed) {
    size_t strays = 0;
    uint64_t last_stray = UINT64_MAX;
    for (size_t i = 0, k = 0; i < cpu.count || k < gpu.count;) {
        const uint64_t ours = name_at(cpu, size, i);
        const uint64_t theirs = name_at(gpu, size, k);
        const uint64_t name = ours < theirs ? ours : theirs;
        if (name != last_stray &&
            (ours != theirs || !is_same((const char *)cpu.items + i * size,
                                        (const char *)gpu.items + k * size, tolerance))) {
            last_stray = name;
            if (++strays > allowed && strays <= allowed + MOST_SHOWN) {
                print_error("bullet %u differs in %s\n", (unsigned)name, what);
            }
        }
        i += ours == name;
        k += theirs == name;
    }
    return strays;
}

static size_t count_strays_in(const char *what, happenings *cpu, happenings *gpu, double tolerance,
                              size_t allowed) {
    for (int i = 0; i < 2; i++) {
        const happenings *const list = i == 0 ? cpu : gpu;
        if (list->count > 0) {
            qsort(list->items, list->count, sizeof(happening), compare_happenings);
        }
    }
    return count_strays(what, (listing){cpu->items, cpu->count}, (listing){gpu->items, gpu->count},
                        sizeof(happening), is_same_happening, tolerance, allowed);
}

void assert_same_play(side *cpu, side *gpu, double tolerance, size_t strays) {
    side_drain(gpu);
    listing left;
    listing right;
    sighting *const cpu_bullets = side_bullets(cpu, &left.count);
    sighting *const gpu_bullets = side_bullets(gpu, &right.count);
    left.items = cpu_bullets;
    right.items = gpu_bullets;
    const size_t hits = count_strays_in("its hits", &cpu->hits, &gpu->hits, tolerance, strays);
    const size_t deaths =
        count_strays_in("its death", &cpu->deaths, &gpu->deaths, tolerance, strays);
    const size_t others =
        count_strays_in("its other events", &cpu->others, &gpu->others, tolerance, strays);
    const size_t states = count_strays("its state", left, right, sizeof(sighting), is_same_sighting,
                                       tolerance, strays);
    free(cpu_bullets);
    free(gpu_bullets);
    assert_in_range(hits, 0, strays);
    assert_in_range(deaths, 0, strays);
    assert_in_range(others, 0, strays);
    assert_in_range(states, 0, strays);
    assert_int_equal(bw_gpu_stats(gpu->gpu).bullets, right.count);
}

trial trial_of(void (*scene)(side *playing), uint32_t max_bullets) {
    return (trial){.play = scene,
                   .world = world_def(max_bullets),
                   .gpu = gpu_def(max_bullets, 0),
                   .tolerance = 1e-3};
}

void run_trial(const trial *tried) {
    side *const cpu = open_side(&tried->world, NULL);
    tried->play(cpu);
    assert_in_range(cpu->hits.count, tried->least_hits, SIZE_MAX);
    assert_in_range(cpu->others.count, tried->least_others, SIZE_MAX);
    for (uint32_t latency = 0; latency <= 3; latency++) {
        bw_gpu_def def = tried->gpu;
        def.latency = latency;
        side *const gpu = open_side(&tried->world, &def);
        tried->play(gpu);
        assert_true(latency == 0 ? gpu->waits >= gpu->step : gpu->waits == 0);
        if (tried->check != NULL) {
            tried->check(gpu, latency);
        }
        assert_same_play(cpu, gpu, tried->tolerance, tried->strays);
        if (tried->strays == 0) {
            const bw_gpu_counters stats = bw_gpu_stats(gpu->gpu);
            assert_int_equal(stats.attacks, bw_world_stats(cpu->world).attacks);
            assert_int_equal(stats.nodes, bw_world_stats(cpu->world).nodes);
            assert_int_equal(gpu->attack_ends, cpu->attack_ends);
            assert_near(gpu->attack_end_times, cpu->attack_end_times, tried->tolerance);
        }
        close_side(gpu);
    }
    close_side(cpu);
}
