// The entry point of debug.h: draws each kind of thing with a pen.
#include "output/pen.h"
#include "world/bullet.h"
#include "world/call.h"

#define SHAPE_COLOR 0x50E070FFu
#define IDLE_COLOR 0x808080FFu
#define BOUNDS_COLOR 0x4090FFFFu
#define GRAZE_COLOR 0xC080FFFFu
#define CANDIDATE_COLOR 0xFFD040FFu
#define NORMAL_COLOR 0xFF4040FFu
#define FORWARD_COLOR 0xFF8030FFu
#define UP_COLOR 0x40E0E0FFu

static const bw_vec origin = {0.0, 0.0, 0.0};

static void draw_mesh(bw_pen *pen, const bw_mesh *mesh) {
    const bw_triangle *const triangles = bw_mesh_triangles(mesh);
    for (uint32_t i = 0; i < mesh->bvh.item_count; i++) {
        for (int k = 0; k < 3; k++) {
            bw_pen_line(pen, bw_vec_from(triangles[i].corners[k]),
                        bw_vec_from(triangles[i].corners[(k + 1) % 3]));
        }
    }
}

static void draw_solid(bw_pen *pen, const bw_registry *meshes, const bw_solid *solid) {
    const bw_vec a = bw_vec_from(solid->a);
    switch (solid->kind) {
    case BW_SHAPE_NONE:
        break;
    case BW_SHAPE_BOX:
        bw_pen_box(pen, bw_scale(a, -1.0), a);
        break;
    case BW_SHAPE_CAPSULE:
        bw_pen_capsule(pen, a, bw_vec_from(solid->b), (double)solid->radius);
        break;
    case BW_SHAPE_PLANE:
        bw_pen_plane(pen, a);
        break;
    case BW_SHAPE_MESH:
        draw_mesh(pen, bw_registry_data(meshes, solid->mesh));
        break;
    default:
        bw_pen_sphere(pen, origin, (double)solid->radius);
    }
}

static void draw_shapes(bw_pen *pen, bw_world *world) {
    const bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    for (uint32_t t = bw_pool_next(pool, 0); t != BW_NONE; t = bw_pool_next(pool, t + 1)) {
        for (uint32_t i = t; i != BW_NONE; i = targets->pieces[i].next) {
            pen->pose = bw_piece_pose(targets, i, 0.0);
            pen->color = bw_piece_collides(targets, i) ? SHAPE_COLOR : IDLE_COLOR;
            draw_solid(pen, targets->meshes, &targets->pieces[i].solid);
        }
    }
}

static void draw_bounds(bw_pen *pen, bw_world *world) {
    const bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_target *const target = &targets->items[i];
        if (target->radius > 0.0f && target->radius < HUGE_VALF) {
            pen->color = BOUNDS_COLOR;
            bw_pen_sphere(pen, bw_target_center(targets, i, 0.0), (double)target->radius);
        }
        if (target->graze_radius > 0.0f) {
            pen->color = GRAZE_COLOR;
            bw_pen_sphere(pen, bw_vec_from(targets->pieces[i].from.position),
                          (double)target->graze_radius);
        }
    }
    if (world->def.has_bounds) {
        pen->color = BOUNDS_COLOR;
        bw_pen_box(pen, bw_vec_from(world->def.bounds_min), bw_vec_from(world->def.bounds_max));
    }
}

/// Whether a sweep comes near enough to a target for its shape to be tested.
static bool is_candidate(const bw_targets *targets, const bw_sweep *sweep) {
    bw_search search;
    bw_search_begin(&search, targets, sweep);
    for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
        // A plane's box holds everything.
        bw_contact contact;
        if (targets->pieces[i].solid.kind != BW_SHAPE_PLANE ||
            bw_sweep_piece(targets, i, sweep, 0.0, &contact)) {
            return true;
        }
    }
    return false;
}

static void draw_candidate(bw_pen *pen, const bw_world *world, uint32_t row) {
    const bw_type *const type = bw_bullet_type(world, row);
    const bw_vec3 from = bw_bullet_position(world, row, world->step.start);
    const bw_vec3 to = bw_bullet_position(world, row, world->step.end);
    const bw_sweep sweep = {.from = bw_vec_from(from),
                            .to = bw_vec_from(to),
                            .radius = (double)type->def.radius,
                            .side = bw_bullet_side(world, row, type->groups)};
    if (bw_is_reachable(from) && bw_is_reachable(to) && is_candidate(&world->targets, &sweep)) {
        bw_pen_line(pen, sweep.from, sweep.to);
    }
}

static void draw_candidates(bw_pen *pen, bw_world *world) {
    const bw_rows *const rows = &world->rows;
    const bw_index_set *const ids = &rows->ring.taken;
    pen->color = CANDIDATE_COLOR;
    for (uint32_t i = bw_index_set_next(ids, 0); i != BW_NONE; i = bw_index_set_next(ids, i + 1)) {
        if (!bw_row_is(rows, rows->ring.rows[i], BW_HIDDEN)) {
            draw_candidate(pen, world, rows->ring.rows[i]);
        }
    }
}

static void draw_normals(bw_pen *pen, bw_world *world) {
    const bw_events events = bw_world_events(world);
    pen->color = NORMAL_COLOR;
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const bw_vec point = bw_vec_from(events.hits[i].point);
        bw_pen_line(pen, point, bw_add(point, bw_vec_from(events.hits[i].normal)));
    }
}

static void draw_beams(bw_pen *pen, bw_world *world) {
    const bw_beams *const beams = &world->beams;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_polyline line;
        (void)bw_beam_line(beams, &beams->items[i], &world->targets, bw_world_now(world), &line);
        pen->color = beams->items[i].def.color;
        for (uint32_t k = 1; k < line.count; k++) {
            bw_pen_line(pen, line.points[k - 1], line.points[k]);
        }
    }
}

static void draw_emitters(bw_pen *pen, bw_world *world) {
    const bw_emitters *const emitters = &world->emitters;
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        pen->pose = bw_mount_pose(&emitters->items[i].mount, &world->targets, bw_world_now(world));
        pen->color = FORWARD_COLOR;
        bw_pen_line(pen, origin, world->axes.forward);
        pen->color = UP_COLOR;
        bw_pen_line(pen, origin, bw_scale(world->axes.up, 0.5));
    }
}

/// Takes up a pen, in the world's own frame, if `kind` is among `kinds`.
static bool take_up(bw_pen *pen, uint32_t kinds, bw_debug_kind kind) {
    pen->kind = (uint32_t)kind;
    pen->pose = (bw_pose){.rotation.w = 1.0};
    return (kinds & pen->kind) != 0;
}

static void draw(bw_pen *pen, bw_world *world, uint32_t kinds) {
    bw_targets_refresh(&world->targets);
    if (take_up(pen, kinds, BW_DEBUG_SHAPES)) {
        draw_shapes(pen, world);
    }
    if (take_up(pen, kinds, BW_DEBUG_BOUNDS)) {
        draw_bounds(pen, world);
    }
    if (take_up(pen, kinds, BW_DEBUG_CANDIDATES)) {
        draw_candidates(pen, world);
    }
    if (take_up(pen, kinds, BW_DEBUG_NORMALS)) {
        draw_normals(pen, world);
    }
    if (take_up(pen, kinds, BW_DEBUG_BEAMS)) {
        draw_beams(pen, world);
    }
    if (take_up(pen, kinds, BW_DEBUG_EMITTERS)) {
        draw_emitters(pen, world);
    }
}

size_t bw_world_write_debug_lines(bw_world *world, uint32_t kinds, bw_debug_line *lines,
                                  size_t capacity) {
    bw_call call;
    bw_pen pen = {.lines = lines, .capacity = capacity};
    if (bw_call_begin(&call, world, __func__, BW_READS) &&
        bw_check_array(&world->errors, "lines", lines, capacity)) {
        draw(&pen, world, kinds);
    }
    (void)bw_call_end(&call, true);
    return pen.count;
}
