// Draws each kind of thing in a world with a pen.
#include "world/debug.h"
#include "attacks/hitbox.h"
#include "output/pen.h"

#define SHAPE_COLOR 0x50E070FFu
#define IDLE_COLOR 0x808080FFu
#define BOUNDS_COLOR 0x4090FFFFu
#define GRAZE_COLOR 0xC080FFFFu
#define CANDIDATE_COLOR 0xFFD040FFu
#define HITBOX_COLOR 0xFF70B0FFu
#define FIELD_COLOR 0xA078F0FFu
#define NORMAL_COLOR 0xFF4040FFu
#define FORWARD_COLOR 0xFF8030FFu
#define UP_COLOR 0x40E0E0FFu

static const bw_vec3 origin = {0.0f, 0.0f, 0.0f};

static void draw_shapes(bw_pen *pen, const bw_world *world) {
    const bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    for (uint32_t t = bw_pool_next(pool, 0); t != BW_NONE; t = bw_pool_next(pool, t + 1)) {
        for (uint32_t i = t; i != BW_NONE; i = targets->pieces[i].next) {
            pen->frame = bw_transform_from(bw_piece_pose(targets, i, 0.0));
            pen->scale = (float)bw_piece_scale(targets, i, 0.0);
            pen->color = bw_piece_collides(targets, i) ? SHAPE_COLOR : IDLE_COLOR;
            const bw_solid *const solid = &targets->pieces[i].solid;
            bw_shape_class_of(solid->kind)->draw(pen, targets->meshes, solid);
        }
    }
}

static void draw_bounds(bw_pen *pen, const bw_world *world) {
    const bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_target *const target = &targets->items[i];
        if (target->radius > 0.0f && target->radius < HUGE_VALF) {
            pen->color = BOUNDS_COLOR;
            bw_pen_sphere(pen, bw_vec3_from(bw_target_center(targets, i, 0.0)), target->radius);
        }
        if (target->graze_radius > 0.0f) {
            pen->color = GRAZE_COLOR;
            bw_pen_sphere(pen, targets->pieces[i].from.position, target->graze_radius);
        }
    }
    if (world->env.def.has_bounds) {
        pen->color = BOUNDS_COLOR;
        bw_pen_box(pen, world->env.def.bounds_min, world->env.def.bounds_max);
    }
}

static void draw_fields(bw_pen *pen, const bw_fields *fields) {
    pen->color = FIELD_COLOR;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        const bw_field_item *const field = &fields->items[i];
        pen->frame = field->from;
        if (field->kind == BW_SHAPE_SPHERE) {
            bw_pen_sphere(pen, origin, field->half.x);
        } else if (field->kind == BW_SHAPE_BOX) {
            bw_pen_box(pen, bw_vec3_from(bw_scale(bw_vec_from(field->half), -1.0)), field->half);
        }
    }
}

/// Whether a sweep comes near enough to a target for its shape to be tested.
static bool is_candidate(const bw_targets *targets, const bw_sweep *sweep) {
    bw_search search;
    bw_search_begin(&search, targets, sweep);
    for (uint32_t i = bw_search_target(&search); i != BW_NONE; i = bw_search_target(&search)) {
        // A plane's box holds everything.
        bw_contact contact;
        if (targets->pieces[i].solid.form != BW_FORM_HALF_SPACE ||
            bw_sweep_piece(targets, i, sweep, 0.0, &contact)) {
            return true;
        }
    }
    return false;
}

static void draw_candidate(bw_pen *pen, const bw_world *world, uint32_t row) {
    const bw_type *const type = bw_bullet_type(&world->bullets, row);
    const bw_vec3 from = bw_bullet_position(&world->bullets, row, world->env.step.start);
    const bw_vec3 to = bw_bullet_position(&world->bullets, row, world->env.step.end);
    const bw_sweep sweep = {.from = bw_vec_from(from),
                            .to = bw_vec_from(to),
                            .radius = (double)type->reach,
                            .filter = bw_bullet_filter(&world->bullets, row, type->groups)};
    if (bw_is_reachable(from) && bw_is_reachable(to) && is_candidate(&world->targets, &sweep)) {
        bw_pen_line(pen, from, to);
    }
}

static void draw_hitbox(bw_pen *pen, const bw_world *world, uint32_t row) {
    const bw_bullets *const bullets = &world->bullets;
    const bw_bullet_def *const def = &bw_bullet_type(bullets, row)->def;
    const bw_ticks now = bw_env_call_moment(&world->env);
    if (def->hitbox_length == 0.0f) {
        return;
    }
    const bw_vec arm =
        bw_scale(bw_bullet_heading(bullets, row, now), 0.5 * (double)def->hitbox_length);
    pen->frame.position = bw_bullet_position(bullets, row, now);
    pen->scale = bw_bullet_scale(bullets, row, now);
    if (bw_is_reachable(pen->frame.position)) {
        bw_pen_capsule(pen, bw_vec3_from(bw_scale(arm, -1.0)), bw_vec3_from(arm), def->radius);
    }
}

/// Draws something of each active bullet.
static void draw_bullets(bw_pen *pen, const bw_world *world, uint32_t color,
                         void (*draw)(bw_pen *pen, const bw_world *world, uint32_t row)) {
    const bw_rows *const rows = &world->bullets.rows;
    const bw_index_set *const ids = &rows->ring.taken;
    pen->color = color;
    for (uint32_t i = bw_index_set_next(ids, 0); i != BW_NONE; i = bw_index_set_next(ids, i + 1)) {
        if (!bw_row_is(rows, rows->ring.rows[i], BW_HIDDEN)) {
            draw(pen, world, rows->ring.rows[i]);
        }
    }
}

static void draw_normals(bw_pen *pen, const bw_world *world) {
    static const bw_events no_events = {.missed = 0};
    const bw_events events =
        world->env.is_stepping ? no_events : bw_event_log_events(&world->events);
    pen->color = NORMAL_COLOR;
    for (uint32_t i = 0; i < events.hit_count; i++) {
        bw_pen_ray(pen, events.hits[i].point, events.hits[i].normal, 1.0f);
    }
}

static void draw_beams(bw_pen *pen, bw_world *world) {
    const bw_beams *const beams = &world->beams;
    for (uint32_t i = bw_beams_next(beams, 0); i != BW_NONE; i = bw_beams_next(beams, i + 1)) {
        bw_polyline line;
        (void)bw_beam_line(beams, &beams->items[i], &world->targets, bw_env_now(&world->env),
                           &line);
        pen->color = beams->items[i].def.color;
        for (uint32_t k = 1; k < line.count; k++) {
            bw_pen_line(pen, bw_vec3_from(line.points[k - 1]), bw_vec3_from(line.points[k]));
        }
    }
}

static void draw_emitters(bw_pen *pen, const bw_world *world) {
    const bw_emitters *const emitters = &world->emitters;
    for (uint32_t i = bw_emitters_next(emitters, 0); i != BW_NONE;
         i = bw_emitters_next(emitters, i + 1)) {
        pen->frame = bw_transform_from(
            bw_mount_pose(&emitters->items[i].mount, &world->targets, bw_env_now(&world->env)));
        pen->color = FORWARD_COLOR;
        bw_pen_ray(pen, origin, bw_vec3_from(world->env.axes.forward), 1.0f);
        pen->color = UP_COLOR;
        bw_pen_ray(pen, origin, bw_vec3_from(world->env.axes.up), 0.5f);
    }
}

/// Takes up a pen, in the world's own frame, if `kind` is among `kinds`.
static bool take_up(bw_pen *pen, uint32_t kinds, bw_debug_kind kind) {
    pen->kind = (uint32_t)kind;
    pen->frame = bw_transform_at(0.0f, 0.0f, 0.0f);
    pen->scale = 1.0f;
    return (kinds & pen->kind) != 0;
}

void bw_debug_draw(bw_pen *pen, bw_world *world, uint32_t kinds) {
    bw_targets_refresh(&world->targets);
    if (take_up(pen, kinds, BW_DEBUG_SHAPES)) {
        draw_shapes(pen, world);
    }
    if (take_up(pen, kinds, BW_DEBUG_BOUNDS)) {
        draw_bounds(pen, world);
    }
    if (take_up(pen, kinds, BW_DEBUG_FIELDS)) {
        draw_fields(pen, &world->bullets.fields);
    }
    if (take_up(pen, kinds, BW_DEBUG_CANDIDATES)) {
        draw_bullets(pen, world, CANDIDATE_COLOR, draw_candidate);
    }
    if (take_up(pen, kinds, BW_DEBUG_HITBOXES)) {
        draw_bullets(pen, world, HITBOX_COLOR, draw_hitbox);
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
