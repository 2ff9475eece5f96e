// All that is drawn besides bullets, as strokes of light: streaks, flashes, beams and outlines.
#include "strokes.h"

#include <stdbool.h>

enum {
    MAX_MARKS = 1 << 16,
    MAX_LINES = 1 << 15,
    MAX_STROKES = MAX_MARKS + MAX_LINES + (1 << 13),
    MAX_BEAMS = 1024,
    /// With more bullets than this, streaks would only blur the picture.
    MAX_STREAKED = 4096,
    MAX_FLASHES_A_STEP = 64,
};

#define FLASH_TIME 0.3F

/// A stroke that fades.
typedef struct mark {
    stroke shape;
    float born, life;
} mark;

typedef struct ball {
    bw_vec3 center;
    float radius;
    uint8_t color[4];
} ball;

static mark marks[MAX_MARKS]; // A ring, in which the newest replace the oldest.
static size_t mark_count;
static float streak_life;

static stroke drawn[MAX_STROKES];
static uint32_t drawn_count;

void strokes_reset(float trail) {
    mark_count = 0;
    streak_life = trail;
}

static void add_mark(stroke shape, double now, float life) {
    marks[mark_count++ % MAX_MARKS] = (mark){shape, (float)now, life};
}

static bool is_same(bw_vec3 a, bw_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static uint32_t color_of(const ball *bullet) {
    const uint8_t *bytes = bullet->color;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void add_streaks(bw_world *world, double now) {
    static ball starts[MAX_STREAKED];
    static ball ends[MAX_STREAKED];
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.stride = sizeof(ball);
    view.color_offset = offsetof(ball, color);
    view.interpolation = 0.0F;
    const size_t count = bw_world_write_instances(world, &view, starts, MAX_STREAKED);
    view.interpolation = 1.0F;
    if (count > MAX_STREAKED || bw_world_write_instances(world, &view, ends, count) != count) {
        return;
    }
    const bw_ranges ranges = bw_world_instance_ranges(world);
    for (const bw_range *range = ranges.items; range < ranges.items + ranges.count; range++) {
        bw_bullet_def type;
        if (bw_bullet_type_get(world, range->type, &type) != BW_OK) {
            continue;
        }
        for (uint32_t i = range->first; i < range->first + range->count; i++) {
            const stroke streak = {starts[i].center, ends[i].center, 0.6F * type.size.y, 0.4F,
                                   color_of(&ends[i])};
            if (!is_same(streak.from, streak.to)) {
                add_mark(streak, now, streak_life);
            }
        }
    }
}

static void add_flash(bw_vec3 center, float radius, uint32_t color, double now) {
    add_mark((stroke){center, center, radius, 1.0F, color}, now, FLASH_TIME);
}

void strokes_watch(bw_world *world) {
    const double now = bw_world_time(world);
    add_streaks(world, now);
    const bw_events events = bw_world_events(world);
    for (uint32_t i = 0; i < events.hit_count && i < MAX_FLASHES_A_STEP; i++) {
        const bw_hit_event *hit = &events.hits[i];
        const bool is_wound = hit->damage > 0.0F && hit->outcome != BW_OUTCOME_BEAM;
        add_flash(hit->point, 0.3F, is_wound ? 0xFFD080FF : 0xA0B8FF30, now);
    }
    for (uint32_t i = 0; i < events.graze_count && i < MAX_FLASHES_A_STEP; i++) {
        add_flash(events.grazes[i].position, 0.2F, 0x80FFB0C0, now);
    }
    for (uint32_t i = 0; i < events.explosion_count && i < MAX_FLASHES_A_STEP; i++) {
        add_flash(events.explosions[i].position, events.explosions[i].radius, 0xFF9A48C0, now);
    }
}

void strokes_add(stroke shape) {
    if (drawn_count < MAX_STROKES) {
        drawn[drawn_count++] = shape;
    }
}

static void draw_marks(double now) {
    for (size_t i = 0; i < mark_count && i < MAX_MARKS; i++) {
        const float left = 1.0F - ((float)now - marks[i].born) / marks[i].life;
        stroke shape = marks[i].shape;
        shape.light *= left * left;
        shape.radius *= is_same(shape.from, shape.to) ? 1.0F - 0.6F * left * left * left : left;
        // What lies ahead of `now` has not happened yet.
        if (left > 0.0F && left <= 1.001F) {
            strokes_add(shape);
        }
    }
}

static void draw_outlines(bw_world *world, bw_bool debug) {
    static bw_debug_line lines[MAX_LINES];
    const uint32_t kinds = debug ? BW_DEBUG_ALL : BW_DEBUG_SHAPES | BW_DEBUG_FIELDS;
    const size_t count = bw_world_write_debug_lines(world, kinds, lines, MAX_LINES);
    for (size_t i = 0; i < count && i < MAX_LINES; i++) {
        const uint32_t color = lines[i].color;
        const bool is_broken = color >> 24 == (color >> 16 & 0xFF);
        const uint32_t calm = is_broken ? 0x58343CFF : 0x86A8E8FF;
        const bool keeps_color = debug || lines[i].kind == BW_DEBUG_FIELDS;
        strokes_add((stroke){lines[i].from, lines[i].to, 0.0F, 0.7F, keeps_color ? color : calm});
    }
}

/// A beam burns with a white core, and warns as a thread.
static void draw_beams(bw_world *world) {
    bw_beam_id beams[MAX_BEAMS];
    const size_t count = bw_beams_list(world, beams, MAX_BEAMS);
    for (size_t i = 0; i < count && i < MAX_BEAMS; i++) {
        bw_beam_state beam;
        bw_vec3 points[BW_MAX_BEAM_POINTS];
        bw_beam_get(world, beams[i], &beam);
        const size_t length = bw_beam_points(world, beams[i], points, BW_MAX_BEAM_POINTS);
        for (size_t k = 1; k < length; k++) {
            const float share = (float)k / (float)(length - 1);
            const float radius = beam.burning ? beam.def.radius * (0.3F + 1.2F * share) : 0.0F;
            if (!is_same(points[k - 1], points[k])) {
                strokes_add((stroke){points[k - 1], points[k], radius, 1.0F, beam.def.color});
                strokes_add((stroke){points[k - 1], points[k], 0.35F * radius,
                                     beam.burning ? share : 0.0F, 0xFFFFFFFF});
            }
        }
    }
}

void strokes_begin(bw_world *world, double now, bw_bool debug) {
    drawn_count = 0;
    draw_outlines(world, debug);
    draw_beams(world);
    draw_marks(now);
}

const stroke *strokes_end(uint32_t *count) {
    *count = drawn_count;
    return drawn;
}
