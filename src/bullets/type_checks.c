// A check for each part of a bullet def.
#include "bullets/type_checks.h"
#include "base/maths.h"
#include "bullets/types.h"

#include <bulletweave/targets.h>

/// A bullet counts its pierces, bounces and edges in 16 bits.
#define MOST_CONTACTS 65535u
#define MOST_KEPT 1000.0
#define ALL_SIDES ((uint32_t)(BW_SIDES_X | BW_SIDES_Y | BW_SIDES_Z))

static bool check_contacts(bw_errors *errors, const char *name, uint32_t count) {
    return count == BW_UNLIMITED || bw_check_count(errors, name, count, 0, MOST_CONTACTS);
}

static bool check_pierce(bw_errors *errors, const bw_pierce *pierce) {
    return check_contacts(errors, "pierce.count", pierce->count) &&
           bw_check_range(errors, "pierce.keep", (double)pierce->keep, 0.0, MOST_KEPT) &&
           bw_check_duration(errors, "pierce.delay", pierce->delay) &&
           bw_check_range(errors, "pierce.delay", pierce->delay, BW_SHORTEST_INTERVAL, HUGE_VAL) &&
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
           bw_check_range(errors, "steering.lead", (double)steering->lead, 0.0, 1.0) &&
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
           bw_check_count(errors, "child.trigger", child->trigger, 0, BW_TRIGGER_EDGE) &&
           bw_check_count(errors, "child.heading", child->heading, 0, BW_HEADING_TARGET) &&
           bw_check_size(errors, "child.delay", child->delay) &&
           bw_check_count(errors, "child.count", child->count, 1, BW_UNLIMITED) &&
           bw_check_range(errors, "child.every", child->every, repeats ? BW_SHORTEST_INTERVAL : 0.0,
                          BW_MAX_MAGNITUDE) &&
           bw_check_number(errors, "child.inherit", (double)child->inherit) &&
           bw_check_reserved(errors, "child", child->reserved, sizeof child->reserved);
}

static bool check_optional(const bw_registry *registry, bw_errors *errors, const char *name,
                           bw_handle id) {
    return id.generation == 0 || bw_registry_check_reference(registry, errors, name, id);
}

bool bw_check_effects(const bw_type_context *context, const bw_effects *effects) {
    bw_errors *const errors = context->errors;
    return bw_check_pointer(errors, "effects", effects) &&
           bw_check_number(errors, "effects.turn", (double)effects->turn) &&
           (effects->speed == BW_KEEP_SPEED ||
            bw_check_size(errors, "effects.speed", (double)effects->speed)) &&
           bw_check_size(errors, "effects.over", (double)effects->over) &&
           check_optional(context->patterns, errors, "effects.fire", BW_HANDLE(effects->fire)) &&
           bw_check_count(errors, "effects.heading", effects->heading, 0, BW_HEADING_TARGET) &&
           bw_check_number(errors, "effects.inherit", (double)effects->inherit) &&
           check_optional(context->types, errors, "effects.become", BW_HANDLE(effects->become)) &&
           bw_check_reserved(errors, "effects", effects->reserved, sizeof effects->reserved);
}

static bool check_change(const bw_type_context *context, const bw_change *change) {
    bw_errors *const errors = context->errors;
    const bool repeats = change->trigger == BW_TRIGGER_TIME && change->count > 1;
    if (change->trigger == BW_TRIGGER_DEATH) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "change.trigger is BW_TRIGGER_DEATH, which only a child attack can have");
        return false;
    }
    return bw_check_count(errors, "change.trigger", change->trigger, 0, BW_TRIGGER_NEAR) &&
           bw_check_count(errors, "change.count", change->count, 1, BW_UNLIMITED) &&
           bw_check_size(errors, "change.at", change->at) &&
           bw_check_range(errors, "change.every", change->every,
                          repeats ? BW_SHORTEST_INTERVAL : 0.0, BW_MAX_MAGNITUDE) &&
           bw_check_size(errors, "change.within", (double)change->within) &&
           bw_check_effects(context, &change->effects) &&
           bw_check_reserved(errors, "change", change->reserved, sizeof change->reserved);
}

static bool check_edges(bw_errors *errors, const bw_edges *edges) {
    if ((edges->wrap & edges->reflect) != 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "edges.wrap and edges.reflect share the sides %u",
                  edges->wrap & edges->reflect);
        return false;
    }
    return bw_check_count(errors, "edges.wrap", edges->wrap, 0, ALL_SIDES) &&
           bw_check_count(errors, "edges.reflect", edges->reflect, 0, ALL_SIDES) &&
           check_contacts(errors, "edges.count", edges->count);
}

static bool check_traits(bw_errors *errors, const bw_bullet_traits *traits) {
    const bw_falloff *const falloff = &traits->falloff;
    return check_edges(errors, &traits->edges) &&
           bw_check_range(errors, "shootable.health", (double)traits->shootable.health, 1e-30,
                          (double)BW_UNBREAKABLE) &&
           bw_check_count(errors, "falloff.by", falloff->by, 0, BW_MEASURE_DISTANCE) &&
           bw_check_size(errors, "falloff.from", (double)falloff->from) &&
           bw_check_range(errors, "falloff.to", (double)falloff->to, (double)falloff->from,
                          BW_MAX_MAGNITUDE) &&
           bw_check_range(errors, "falloff.keep", (double)falloff->keep, 0.0, MOST_KEPT) &&
           bw_check_reserved(errors, "traits", traits->reserved, sizeof traits->reserved);
}

static bool check_look(bw_errors *errors, const bw_bullet_def *def) {
    const bw_look look = bw_look_of(def);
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

bool bw_check_bullet_def(const bw_type_context *context, const bw_bullet_def *def) {
    bw_errors *const errors = context->errors;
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
                bw_check_count(errors, "change_count", def->change_count, 0, BW_MAX_CHANGES) &&
                bw_check_array(errors, "changes", def->changes, def->change_count) &&
                (def->traits == NULL || check_traits(errors, def->traits)) &&
                bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
    for (uint32_t i = 0; good && i < def->child_count; i++) {
        good = check_child(context->patterns, errors, &def->children[i]);
    }
    for (uint32_t i = 0; good && i < def->change_count; i++) {
        good = check_change(context, &def->changes[i]);
    }
    return good;
}
