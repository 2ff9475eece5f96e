// Makes the fields from fixed seeds, and puts them in our worlds.
#include "field.h"

#include "random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// The cube has this many cells along an axis, less a border. Each is wider than any sphere's
/// reach.
enum { CELLS = 64 };

static movers scatter(rng *random, uint32_t count) {
    movers points = {.count = count};
    points.positions = bench_allocate(count, sizeof(bw_vec3));
    points.velocities = bench_allocate(count, sizeof(bw_vec3));
    for (uint32_t i = 0; i < count; i++) {
        points.positions[i] = random_point(random, FIELD_EXTENT);
        points.velocities[i] = random_point(random, FIELD_SPEED);
    }
    return points;
}

/// The spheres of a field, by the cell of their centres. Each link is an index plus 1, or 0.
typedef struct sphere_grid {
    const movers *spheres;
    double scale;
    uint32_t *first, *next;
} sphere_grid;

static int cell_of(const sphere_grid *grid, bw_vec3 point) {
    const int x = (int)((double)point.x * grid->scale + 0.5 * CELLS);
    const int y = (int)((double)point.y * grid->scale + 0.5 * CELLS);
    const int z = (int)((double)point.z * grid->scale + 0.5 * CELLS);
    return (z * CELLS + y) * CELLS + x;
}

static bool is_within(const sphere_grid *grid, bw_vec3 point, float reach) {
    const int own = cell_of(grid, point);
    for (int k = 0; k < 27; k++) {
        const int cell = own + ((k / 9 - 1) * CELLS + k / 3 % 3 - 1) * CELLS + k % 3 - 1;
        for (uint32_t link = grid->first[cell]; link != 0; link = grid->next[link - 1]) {
            const bw_vec3 offset = difference(point, grid->spheres->positions[link - 1]);
            if (sweep_sphere(offset, (bw_vec3){0, 0, 0}, reach) <= 1) {
                return true;
            }
        }
    }
    return false;
}

/// Draws again the bullets that start inside a sphere, which the other libraries would not report.
static void clear_spheres(field *scene, rng *random) {
    const float reach = scene->sphere_radius + BULLET_RADIUS + 0.01f;
    const sphere_grid grid = {&scene->spheres, (0.5 * CELLS - 2) / FIELD_EXTENT,
                              bench_allocate((size_t)CELLS * CELLS * CELLS, sizeof(uint32_t)),
                              bench_allocate(scene->spheres.count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < scene->spheres.count; i++) {
        const int cell = cell_of(&grid, scene->spheres.positions[i]);
        grid.next[i] = grid.first[cell];
        grid.first[cell] = i + 1;
    }
    for (uint32_t i = 0; i < scene->bullets.count; i++) {
        bw_vec3 *point = &scene->bullets.positions[i];
        while (is_within(&grid, *point, reach)) {
            *point = random_point(random, FIELD_EXTENT);
        }
    }
    free(grid.first);
    free(grid.next);
}

static field make_field(uint32_t bullets, uint32_t spheres, float radius, bool spheres_move) {
    rng random = {1};
    field scene = {.sphere_radius = radius, .spheres_move = spheres_move};
    scene.spheres = scatter(&random, spheres);
    scene.sphere_starts = bench_allocate(spheres, sizeof(bw_vec3));
    memcpy(scene.sphere_starts, scene.spheres.positions, spheres * sizeof(bw_vec3));
    scene.bullets = scatter(&random, bullets);
    scene.ground = bw_mesh_def_default();
    clear_spheres(&scene, &random);
    return scene;
}

field field_with_spheres(uint32_t bullets, bool spheres_move) {
    return make_field(bullets, bench_sized(64), 2.0f, spheres_move);
}

field field_with_horde(void) {
    return make_field(bench_sized(100000), bench_sized(10000), 0.5f, true);
}

static float ground_height(float x, float y) {
    return 6.0f * sinf(0.07f * x) * cosf(0.05f * y) + 0.8f * sinf(0.45f * x + 0.3f * y);
}

static void make_ground(field *scene) {
    const uint32_t columns = (uint32_t)(250 * sqrt(bench_sized(1)));
    const uint32_t rows = (uint32_t)(200 * sqrt(bench_sized(1)));
    const uint32_t across = columns + 1;
    const uint32_t vertex_count = across * (rows + 1);
    bw_vec3 *vertices = bench_allocate(vertex_count, sizeof *vertices);
    for (uint32_t i = 0; i < vertex_count; i++) {
        const uint32_t row = i / across;
        const float x = (float)(FIELD_EXTENT * (2.0 * (i % across) / columns - 1));
        const float y = (float)(FIELD_EXTENT * (2.0 * row / rows - 1));
        vertices[i] = (bw_vec3){x, y, ground_height(x, y)};
    }
    const uint32_t quad_count = columns * rows;
    uint32_t *indices = bench_allocate(quad_count, sizeof(uint32_t[6]));
    for (uint32_t i = 0; i < quad_count; i++) {
        const uint32_t low = i / columns * across + i % columns;
        const uint32_t quad[6] = {low, low + 1,          low + across + 1,
                                  low, low + across + 1, low + across};
        memcpy(indices + 6 * i, quad, sizeof quad);
    }
    scene->ground_vertices = vertices;
    scene->ground_indices = indices;
    scene->ground.positions = &vertices->x;
    scene->ground.indices = indices;
    scene->ground.vertex_count = vertex_count;
    scene->ground.triangle_count = 2 * quad_count;
}

field field_with_terrain(void) {
    field scene = make_field(bench_sized(100000), 0, 0.0f, false);
    make_ground(&scene);
    // From 0.25 to 20.25 m above the ground.
    for (uint32_t i = 0; i < scene.bullets.count; i++) {
        bw_vec3 *point = &scene.bullets.positions[i];
        point->z =
            ground_height(point->x, point->y) + 10.25f + (float)(10.0 / FIELD_EXTENT) * point->z;
    }
    return scene;
}

void field_free(field *scene) {
    free(scene->bullets.positions);
    free(scene->bullets.velocities);
    free(scene->spheres.positions);
    free(scene->spheres.velocities);
    free(scene->sphere_starts);
    free(scene->ground_vertices);
    free(scene->ground_indices);
}

static void move_within_cube(float *position, float *velocity, float extent) {
    if (fabsf(*position) > extent && *position * *velocity > 0) {
        *velocity = -*velocity;
    }
    *position += *velocity * (float)BENCH_DT;
}

void field_move_spheres(field *scene) {
    const float extent = (float)FIELD_EXTENT;
    for (uint32_t i = 0; scene->spheres_move && i < scene->spheres.count; i++) {
        bw_vec3 *position = &scene->spheres.positions[i];
        bw_vec3 *velocity = &scene->spheres.velocities[i];
        scene->sphere_starts[i] = *position;
        move_within_cube(&position->x, &velocity->x, extent);
        move_within_cube(&position->y, &velocity->y, extent);
        move_within_cube(&position->z, &velocity->z, extent);
    }
}

static void add_targets(field_stage *ours) {
    const field *scene = &ours->field;
    bw_target_def def = bw_target_def_default();
    if (scene->ground.triangle_count > 0) {
        def.shape = bw_shape_mesh(bw_mesh_create(ours->stage.world, &scene->ground));
        bw_target_create(ours->stage.world, &def);
    }
    ours->spheres = bench_allocate(scene->spheres.count, sizeof *ours->spheres);
    def.shape = bw_shape_sphere(scene->sphere_radius);
    for (uint32_t i = 0; i < scene->spheres.count; i++) {
        def.transform.position = scene->spheres.positions[i];
        ours->spheres[i] = bw_target_create(ours->stage.world, &def);
    }
}

static void add_bullets(field_stage *ours, float radius) {
    const movers *bullets = &ours->field.bullets;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = radius;
    ours->type = bw_bullet_type_create(ours->stage.world, &def);
    ours->bullets = bench_allocate(bullets->count, sizeof *ours->bullets);
    bw_shot shot = bw_shot_default();
    for (uint32_t i = 0; i < bullets->count; i++) {
        shot.position = bullets->positions[i];
        shot.velocity = bullets->velocities[i];
        ours->bullets[i] = bw_bullet_shoot(ours->stage.world, ours->type, &shot);
    }
}

field_stage field_stage_open(field scene, bw_world_def def, float bullet_radius) {
    if (scene.spheres.count > 64) {
        def.max_targets = scene.spheres.count;
    }
    if (scene.ground.triangle_count > 0) {
        def.max_definition_bytes =
            (uint32_t)bw_mesh_memory_size(scene.ground.triangle_count) + 65536;
    }
    field_stage ours = {.stage = stage_open(&def), .field = scene};
    add_targets(&ours);
    add_bullets(&ours, bullet_radius);
    return ours;
}

void field_stage_close(field_stage *ours) {
    stage_close(&ours->stage);
    field_free(&ours->field);
    free(ours->spheres);
    free(ours->bullets);
}

void field_stage_step(void *context) {
    field_stage *ours = context;
    const movers *spheres = &ours->field.spheres;
    if (ours->field.spheres_move) {
        bw_targets_move(ours->stage.world, ours->spheres, spheres->count, spheres->positions, 0,
                        NULL, 0);
    }
    stage_step(&ours->stage);
}

static void step_and_draw(void *context) {
    field_stage *ours = context;
    field_stage_step(ours);
    stage_draw(&ours->stage);
}

static void move_spheres(void *context) {
    field_stage *ours = context;
    field_move_spheres(&ours->field);
}

bench_side field_stage_side(field_stage *ours, bool matrices) {
    return (bench_side){matrices ? step_and_draw : field_stage_step, ours, move_spheres};
}
