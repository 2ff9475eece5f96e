// Draws a world that is being played: its targets, beams and bullets, and what happens to them.
#include "painter.h"

#include "preview/bounds.h"

#include <stdlib.h>

/// An instance as the painter asks for it.
typedef struct instance {
    float rows[3][4];
    uint8_t color[4];
    float order, nearness; ///< For sorting; the world does not write them.
} instance;

/// Of more bullets than this, only an even sample leaves streaks.
enum { MAX_STREAKS = 50000 };

enum { INSTANCE_FLOATS = sizeof(instance) / sizeof(float) };

painter *painter_create(playback *playing, camera eye, double trail) {
    painter *artist = calloc(1, sizeof *artist);
    if (!artist) {
        return NULL;
    }
    artist->playing = playing;
    artist->eye = eye;
    artist->trail = trail;
    artist->picture = canvas_make((int)(2.0F * eye.middle.x), (int)(2.0F * eye.middle.y));
    artist->streaks = canvas_make(artist->picture.width, artist->picture.height);
    if (!artist->picture.pixels || !artist->streaks.pixels) {
        painter_destroy(artist);
        return NULL;
    }
    return artist;
}

void painter_destroy(painter *artist) {
    if (artist) {
        free(artist->picture.pixels);
        free(artist->streaks.pixels);
        free(artist);
    }
}

/// What is far away is dimmer.
static float brightness_at(projection where) {
    return powf(2.4F, fminf(where.nearness - 0.35F, 0.0F) * 1.6F);
}

static float pixel_size(const painter *artist) {
    return fmaxf(fminf(artist->eye.middle.x, artist->eye.middle.y) / 400.0F, 0.55F);
}

/// Draws a line whose half-width is `radius`, in the world's units, plus `pixels`.
static void draw_line(const painter *artist, canvas *target, vec3s from, vec3s to, float radius,
                      float pixels, light color) {
    if (camera_clip(&artist->eye, &from, &to)) {
        const projection middle = camera_project(&artist->eye, glms_vec3_center(from, to));
        canvas_line(target, camera_project(&artist->eye, from).at,
                    camera_project(&artist->eye, to).at, radius * middle.scale + pixels,
                    light_times(color, brightness_at(middle)));
    }
}

static vec3s column_of(const instance *bullet, size_t column) {
    return (vec3s){{bullet->rows[0][column], bullet->rows[1][column], bullet->rows[2][column]}};
}

/// As 0xRRGGBBAA.
static uint32_t color_of(const instance *bullet) {
    const uint8_t *bytes = bullet->color;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/// The bullets at a moment of the last step, or null. They last until the next call.
static instance *instances_at(painter *artist, float moment, size_t *count) {
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_3X4;
    view.stride = sizeof(instance);
    view.color_offset = offsetof(instance, color);
    view.interpolation = moment;
    view.camera = bw_from_cglm(artist->eye.position);
    const bool is_written = playback_instances(artist->playing, &view, INSTANCE_FLOATS, count);
    return is_written ? (instance *)artist->playing->instances : NULL;
}

/// Bullets of a type that has a trail leave a bolder streak.
static void draw_streaks(painter *artist, const bw_range *range, const vec3s *starts,
                         const instance *ends, size_t stride) {
    bw_bullet_def type = {0};
    (void)bw_bullet_type_get(artist->playing->world, range->type, &type);
    for (size_t i = range->first; i < range->first + range->count; i += stride) {
        const light color = light_times(light_of(color_of(&ends[i])), type.trail ? 0.9F : 0.3F);
        const float radius = (type.trail ? 0.6F : 0.4F) * glms_vec3_norm(column_of(&ends[i], 1));
        draw_line(artist, &artist->streaks, starts[i], column_of(&ends[i], 3), radius, 0.0F, color);
    }
}

static bool add_streaks(painter *artist, double dt) {
    size_t count = 0;
    const instance *bullets = instances_at(artist, 0.0F, &count);
    vec3s *starts = bullets ? calloc(count + 1, sizeof *starts) : NULL;
    for (size_t i = 0; starts && i < count; i++) {
        starts[i] = column_of(&bullets[i], 3);
    }
    bullets = starts ? instances_at(artist, 1.0F, &count) : NULL;
    canvas_copy(&artist->streaks, &artist->streaks, (float)exp(-4.0 * dt / artist->trail));
    const bw_ranges ranges = bw_world_instance_ranges(artist->playing->world);
    for (size_t i = 0; bullets && i < ranges.count; i++) {
        draw_streaks(artist, &ranges.items[i], starts, bullets, 1 + count / MAX_STREAKS);
    }
    free(starts);
    return bullets != NULL;
}

static void add_flash(painter *artist, bw_vec3 center, double time, float radius, uint32_t color) {
    artist->flashes[artist->flash_count++ % MAX_FLASHES] =
        (flash){bw_to_cglm(center), time, radius, light_of(color)};
}

static void add_flashes(painter *artist, double start) {
    const bw_events events = artist->playing->operations.events(artist->playing);
    for (uint32_t i = 0; i < events.death_count; i++) {
        const bw_death_event *death = &events.deaths[i];
        if (death->cause == BW_DEATH_CANCELLED) {
            add_flash(artist, death->position, start + death->time, 0.0F, 0x9FD8FFB0);
        }
    }
    for (uint32_t i = 0; i < events.graze_count; i++) {
        add_flash(artist, events.grazes[i].position, start + events.grazes[i].time, 0.0F,
                  0x80FFB0FF);
    }
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const bw_hit_event *hit = &events.hits[i];
        const uint32_t color = hit->damage > 0.0F ? 0xFFD080FF : 0xA0B8FF50;
        add_flash(artist, hit->point, start + hit->time, 0.0F,
                  hit->outcome == BW_OUTCOME_BEAM ? 0xFFD08030 : color);
    }
    for (uint32_t i = 0; i < events.explosion_count; i++) {
        const bw_explosion_event *blast = &events.explosions[i];
        add_flash(artist, blast->position, start + blast->time, blast->radius, 0xFF9A48FF);
    }
}

bool painter_watch(painter *artist, double start) {
    add_flashes(artist, start);
    return artist->trail <= 0.0 ||
           add_streaks(artist, bw_world_time(artist->playing->world) - start);
}

static void draw_flashes(painter *artist) {
    const double now = bw_world_time(artist->playing->world);
    for (size_t i = 0; i < artist->flash_count && i < MAX_FLASHES; i++) {
        const flash *mark = &artist->flashes[i];
        const float left = 1.0F - (float)(fmax(now - mark->time, 0.0) / FLASH_TIME);
        const projection where = camera_project(&artist->eye, mark->center);
        if (left > 0.0F && where.scale > 0.0F) {
            const bool is_spark = mark->radius == 0.0F;
            const float full = is_spark ? 8.0F * pixel_size(artist) : mark->radius * where.scale;
            canvas_ring(&artist->picture, where.at, full * (1.0F - 0.6F * left * left * left),
                        light_times(mark->color, (is_spark ? 0.3F : 0.9F) * left * left),
                        light_times(mark->color, 2.5F * left * left));
        }
    }
}

static bool draw_debug_lines(painter *artist, uint32_t kinds, float brightness) {
    bw_world *world = artist->playing->world;
    const size_t count = bw_world_write_debug_lines(world, kinds, NULL, 0);
    bw_debug_line *lines = calloc(count + 1, sizeof *lines);
    if (!lines) {
        return false;
    }
    (void)bw_world_write_debug_lines(world, kinds, lines, count);
    for (size_t i = 0; i < count; i++) {
        light color = light_of(lines[i].color);
        if (kinds == BW_DEBUG_SHAPES) {
            const bool is_broken = color.red == color.green && color.green == color.blue;
            color = light_of(is_broken ? 0x58343CFF : 0x86A8E8FF);
        }
        draw_line(artist, &artist->picture, bw_to_cglm(lines[i].from), bw_to_cglm(lines[i].to),
                  0.0F, 0.75F * pixel_size(artist), light_times(color, brightness));
    }
    free(lines);
    return true;
}

static void draw_bounds(painter *artist) {
    const bw_world_def def = bw_world_get_def(artist->playing->world);
    bw_debug_line edges[BOUNDS_EDGES];
    const size_t count = bounds_edges(&def, artist->eye.center.raw[2], edges);
    for (size_t i = 0; i < count; i++) {
        draw_line(artist, &artist->picture, bw_to_cglm(edges[i].from), bw_to_cglm(edges[i].to),
                  0.0F, 0.75F * pixel_size(artist), light_times(light_of(edges[i].color), 0.45F));
    }
}

/// Draws the player's path, which is brighter as far as the player has come.
static void draw_route(painter *artist) {
    const route *way = artist->playing->way;
    const double now = artist->playing->step / options_hz(artist->playing->chosen);
    const light color = light_of(0x7CFFD4FF);
    for (size_t i = 1; way && i < way->count; i++) {
        const waypoint *from = &way->points[i - 1];
        const vec3s start = bw_to_cglm(from->position);
        draw_line(artist, &artist->picture, start, bw_to_cglm(from[1].position), 0.0F,
                  pixel_size(artist), light_times(color, 0.3F));
        if (from->time < now) {
            const vec3s reached = bw_to_cglm(route_at(way, fmin(now, from[1].time)));
            draw_line(artist, &artist->picture, start, reached, 0.0F, 1.3F * pixel_size(artist),
                      light_times(color, 1.5F));
        }
    }
}

static bool draw_graze_rings(painter *artist) {
    bw_world *world = artist->playing->world;
    const size_t count = bw_targets_list(world, NULL, 0);
    bw_target_id *targets = calloc(count + 1, sizeof *targets);
    if (!targets) {
        return false;
    }
    (void)bw_targets_list(world, targets, count);
    for (size_t i = 0; i < count; i++) {
        bw_target_state state;
        if (bw_target_get(world, targets[i], &state) == BW_OK && state.graze_radius > 0.0F) {
            const projection where =
                camera_project(&artist->eye, bw_to_cglm(state.transform.position));
            canvas_ring(&artist->picture, where.at, state.graze_radius * where.scale,
                        light_of(0x80FFB020), light_of(0x80FFB018));
        }
    }
    free(targets);
    return true;
}

/// A beam burns as bands that are narrower and whiter toward its middle, and warns as a thread.
static void draw_beam(painter *artist, bw_beam_id beam) {
    bw_beam_state state;
    bw_vec3 points[BW_MAX_BEAM_POINTS];
    if (bw_beam_get(artist->playing->world, beam, &state) != BW_OK) {
        return;
    }
    const size_t count = bw_beam_points(artist->playing->world, beam, points, BW_MAX_BEAM_POINTS);
    const light color = light_of(state.def.color);
    const light bands[] = {light_times(color, 0.7F), light_times(color, 2.2F), {1.6F, 1.6F, 1.6F}};
    for (size_t i = 1; i < count; i++) {
        const vec3s from = bw_to_cglm(points[i - 1]);
        const vec3s to = bw_to_cglm(points[i]);
        const float taper = 0.25F + 0.75F * (float)i / (float)(count - 1);
        for (size_t band = 0; band < (state.burning ? 3U : 1U); band++) {
            const float width = state.burning ? taper * (1.0F - 0.36F * (float)band) : 0.0F;
            draw_line(artist, &artist->picture, from, to, state.def.radius * width,
                      0.3F * pixel_size(artist), bands[band]);
        }
    }
}

static bool draw_beams(painter *artist) {
    const size_t count = bw_beams_list(artist->playing->world, NULL, 0);
    bw_beam_id *beams = calloc(count + 1, sizeof *beams);
    if (!beams) {
        return false;
    }
    (void)bw_beams_list(artist->playing->world, beams, count);
    for (size_t i = 0; i < count; i++) {
        draw_beam(artist, beams[i]);
    }
    free(beams);
    return true;
}

/// A matrix M takes the unit sphere to an ellipse of the shape A A^T, where A is M as the eye sees
/// it.
static void draw_bullet(painter *artist, const instance *bullet) {
    const camera *eye = &artist->eye;
    const projection where = camera_project(eye, column_of(bullet, 3));
    ellipse shape = {.center = where.at};
    for (size_t i = 0; i < 3; i++) {
        const vec3s axis = glms_mat4_mulv3(eye->view, column_of(bullet, i), 0.0F);
        const float x = where.scale * axis.raw[0];
        const float y = where.scale * axis.raw[1];
        shape.xx += x * x;
        shape.xy += x * y;
        shape.yy += y * y;
    }
    if (where.scale > 0.0F) {
        canvas_bead(&artist->picture, shape, color_of(bullet), brightness_at(where));
    }
}

/// A file's `draw_order` is the whole part of a type's, and the rest is its place in the file.
static int compare_depths(const void *left, const void *right) {
    const instance *a = left;
    const instance *b = right;
    if (floorf(a->order) == floorf(b->order) && a->nearness != b->nearness) {
        return a->nearness < b->nearness ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/// Puts the bullets of each draw order in order of depth, the farthest first.
static void sort_by_depth(const painter *artist, instance *bullets, size_t count) {
    bw_world *world = artist->playing->world;
    const bw_ranges ranges = bw_world_instance_ranges(world);
    for (const bw_range *range = ranges.items; range < ranges.items + ranges.count; range++) {
        bw_bullet_def type;
        const bool is_known = bw_bullet_type_get(world, range->type, &type) == BW_OK;
        for (size_t i = range->first; i < range->first + range->count; i++) {
            bullets[i].order = is_known ? type.look->draw_order : 0.0F;
            bullets[i].nearness =
                glms_mat4_mulv3(artist->eye.view, column_of(&bullets[i], 3), 1.0F).raw[2];
        }
    }
    qsort(bullets, count, sizeof *bullets, compare_depths);
}

static bool draw_bullets(painter *artist) {
    size_t count = 0;
    instance *bullets = instances_at(artist, 1.0F, &count);
    if (!bullets) {
        return false;
    }
    if (artist->eye.distance > 0.0F) {
        sort_by_depth(artist, bullets, count);
    }
    for (size_t i = 0; i < count; i++) {
        draw_bullet(artist, &bullets[i]);
    }
    return true;
}

bool painter_draw(painter *artist, uint8_t *rgb) {
    const uint32_t extras =
        artist->playing->chosen->debug ? BW_DEBUG_ALL & ~(BW_DEBUG_SHAPES | BW_DEBUG_FIELDS) : 0;
    canvas_copy(&artist->picture, &artist->streaks, 1.0F);
    draw_bounds(artist);
    draw_route(artist);
    if (!draw_debug_lines(artist, BW_DEBUG_FIELDS, 0.3F) ||
        !draw_debug_lines(artist, BW_DEBUG_SHAPES, 0.7F) || !draw_graze_rings(artist) ||
        !draw_beams(artist) || !draw_bullets(artist) ||
        (extras && !draw_debug_lines(artist, extras, 0.5F))) {
        return false;
    }
    draw_flashes(artist);
    return canvas_develop(&artist->picture, rgb);
}
