// Checks a bullet def and derives what the step needs from it.
#include "bullets/types.h"

#include "base/maths.h"

#include <bulletweave/definitions.h>
#include <string.h>

/// What is drawn for a ray that has no size of its own.
#define RAY_SIZE 0.05f
/// The shortest interval of a repeating child attack or hit.
#define SHORTEST_INTERVAL 1e-4
/// A bullet counts its pierces and bounces in 16 bits.
#define MOST_CONTACTS 65535u
#define MOST_KEPT 1000.0

static bool check_contacts(bw_errors *errors, const char *name, uint32_t count) {
    return count == BW_UNLIMITED || bw_check_count(errors, name, count, 0, MOST_CONTACTS);
}

static bool check_pierce(bw_errors *errors, const bw_pierce *pierce) {
    return check_contacts(errors, "pierce.count", pierce->count) &&
           bw_check_range(errors, "pierce.keep", (double)pierce->keep, 0.0, MOST_KEPT) &&
           bw_check_duration(errors, "pierce.delay", pierce->delay) &&
           bw_check_range(errors, "pierce.delay", pierce->delay, SHORTEST_INTERVAL, HUGE_VAL) &&
           bw_check_reserved(errors, "pierce", pierce->reserved, sizeof pierce->reserved);
}

static bool check_bounce(bw_errors *errors, const bw_bounce *bounce) {
    return check_contacts(errors, "bounce.count", bounce->count) &&
           bw_check_range(errors, "bounce.keep", (double)bounce->keep, 0.0, MOST_KEPT) &&
           bw_check_range(errors, "bounce.scatter", (double)bounce->scatter, 0.0,
                          (double)(float)BW_PI) &&
           bw_check_size(errors, "bounce.friction", (double)bounce->friction) &&
           bw_check_reserved(errors, "bounce", bounce->reserved, sizeof bounce->reserved);
}

static bool check_steering(bw_errors *errors, const bw_steering *steering) {
    return bw_check_number(errors, "steering.thrust", (double)steering->thrust) &&
           bw_check_size(errors, "steering.max_speed", (double)steering->max_speed) &&
           bw_check_range(errors, "steering.min_speed", (double)steering->min_speed, 0.0,
                          (double)steering->max_speed) &&
           bw_check_number(errors, "steering.turn", (double)steering->turn) &&
           bw_check_size(errors, "steering.homing", (double)steering->homing) &&
           bw_check_size(errors, "steering.homing_range", (double)steering->homing_range) &&
           bw_check_reserved(errors, "steering", steering->reserved, sizeof steering->reserved);
}

static bool check_explosion(bw_errors *errors, const bw_explosion *explosion) {
    return bw_check_size(errors, "explosion.radius", (double)explosion->radius) &&
           bw_check_number(errors, "explosion.damage", (double)explosion->damage) &&
           bw_check_range(errors, "explosion.edge", (double)explosion->edge, 0.0, 1.0) &&
           bw_check_reserved(errors, "explosion", explosion->reserved, sizeof explosion->reserved);
}

static bool check_child(const bw_registry *patterns, bw_errors *errors, const bw_child *child) {
    const bool repeats = child->trigger == BW_TRIGGER_TIME && child->count > 1;
    return bw_registry_check_reference(patterns, errors, "child.pattern",
                                       BW_HANDLE(child->pattern)) &&
           bw_check_count(errors, "child.trigger", child->trigger, 0, BW_TRIGGER_DEATH) &&
           bw_check_count(errors, "child.heading", child->heading, 0, BW_HEADING_TARGET) &&
           bw_check_size(errors, "child.delay", child->delay) &&
           bw_check_count(errors, "child.count", child->count, 1, BW_UNLIMITED) &&
           bw_check_range(errors, "child.every", child->every, repeats ? SHORTEST_INTERVAL : 0.0,
                          BW_MAX_MAGNITUDE) &&
           bw_check_reserved(errors, "child", child->reserved, sizeof child->reserved);
}

static bw_look look_of(const bw_bullet_def *def) {
    return def->look != NULL ? *def->look : (bw_look){.draw_order = 0.0f};
}

static bool check_look(bw_errors *errors, const bw_bullet_def *def) {
    const bw_look look = look_of(def);
    return bw_check_size(errors, "size.x", (double)def->size.x) &&
           bw_check_size(errors, "size.y", (double)def->size.y) &&
           bw_check_size(errors, "size.z", (double)def->size.z) &&
           bw_check_count(errors, "facing", def->facing, 0, BW_FACING_CAMERA) &&
           bw_check_size(errors, "stretch", (double)def->stretch) &&
           bw_check_number(errors, "look.draw_order", (double)look.draw_order) &&
           bw_check_size(errors, "look.fade_in", (double)look.fade_in) &&
           bw_check_size(errors, "look.fade_out", (double)look.fade_out) &&
           bw_check_number(errors, "look.spin", (double)look.spin) &&
           bw_check_reserved(errors, "look", look.reserved, sizeof look.reserved);
}

static bool check_def(const bw_registry *patterns, bw_errors *errors, const bw_bullet_def *def) {
    bool good = bw_check_pointer(errors, "def", def) && bw_check_name(errors, "name", def->name) &&
                bw_check_duration(errors, "lifetime", def->lifetime) &&
                bw_check_size(errors, "radius", (double)def->radius) &&
                bw_check_size(errors, "hitbox_length", (double)def->hitbox_length) &&
                bw_check_number(errors, "damage", (double)def->damage) &&
                bw_check_count(errors, "culling", def->culling, 0, BW_CULL_NEVER) &&
                bw_check_vec3(errors, "acceleration", def->acceleration) &&
                bw_check_size(errors, "drag", (double)def->drag) && check_look(errors, def) &&
                check_pierce(errors, &def->pierce) && check_bounce(errors, &def->bounce) &&
                check_steering(errors, &def->steering) &&
                check_explosion(errors, &def->explosion) &&
                bw_check_count(errors, "child_count", def->child_count, 0, BW_MAX_CHILDREN) &&
                bw_check_array(errors, "children", def->children, def->child_count) &&
                bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
    for (uint32_t i = 0; good && i < def->child_count; i++) {
        good = check_child(patterns, errors, &def->children[i]);
    }
    return good;
}

static float drawn(float size, float radius) {
    if (size > 0.0f) {
        return size;
    }
    return radius > 0.0f ? radius : RAY_SIZE;
}

/// 1/60 s, or down to a sixteenth of that, so that one arc turns or slows by only so much.
static bw_ticks beat_of(const bw_bullet_def *def) {
    const double rate = bw_max(fabs((double)def->steering.turn),
                               bw_max((double)def->steering.homing, (double)def->drag));
    bw_ticks beat = (bw_ticks)BW_TICKS_PER_SECOND / 60;
    for (int i = 0; i < 4 && rate * bw_seconds_from(beat) > 0.25; i++) {
        beat /= 2;
    }
    return beat;
}

uint32_t bw_type_create(bw_registry *types, const bw_registry *patterns, bw_errors *errors,
                        const bw_bullet_def *def, bool staged) {
    if (!check_def(patterns, errors, def)) {
        return BW_NONE;
    }
    // A def that was read back points into the version that it is about to replace.
    const bw_look look = look_of(def);
    bw_child children[BW_MAX_CHILDREN];
    for (uint32_t i = 0; i < def->child_count; i++) {
        children[i] = def->children[i];
    }
    const size_t size = sizeof(bw_type) + def->child_count * sizeof(bw_child);
    const uint32_t version = bw_registry_create(types, errors, def->name, def, size, staged);
    if (version == BW_NONE) {
        return BW_NONE;
    }
    bw_type *const type = bw_registry_data(types, version);
    const bw_steering *const steering = &def->steering;
    type->def = *def;
    type->def.name = NULL;
    type->def.children = NULL;
    type->def.size = (bw_vec3){drawn(def->size.x, def->radius + 0.5f * def->hitbox_length),
                               drawn(def->size.y, def->radius), drawn(def->size.z, def->radius)};
    type->def.look = NULL;
    type->look = look;
    type->lifetime = bw_ticks_from(def->lifetime);
    type->groups = def->hurts | def->stopped_by;
    type->reach = def->radius + (float)(0.5 + BW_HEADING_ERROR) * def->hitbox_length;
    type->accelerates = !bw_vec3_is_zero(def->acceleration);
    type->steers = steering->thrust != 0.0f || steering->turn != 0.0f || steering->homing > 0.0f;
    type->is_steered = type->steers || def->drag > 0.0f;
    type->beat = beat_of(def);
    type->first_timer = BW_NEVER;
    type->chooses =
        def->child_count > 0 || (steering->homing > 0.0f && steering->homing_groups != 0);
    type->has_last_effect = def->explosion.radius > 0.0f && def->explosion.on_lifetime;
    for (uint32_t i = 0; i < def->child_count; i++) {
        type->children[i] = children[i];
        type->has_last_effect |= children[i].trigger == BW_TRIGGER_DEATH;
        if (children[i].trigger == BW_TRIGGER_TIME) {
            type->first_timer = bw_earlier(type->first_timer, bw_ticks_from(children[i].delay));
        }
    }
    return version;
}
