// Stores a bullet def, and derives what the step needs from it.
#include "bullets/types.h"

#include "base/maths.h"
#include "bullets/type_checks.h"

#include <string.h>

#include <bulletweave/definitions.h>
#include <string.h>

/// What is drawn for a ray that has no size of its own.
#define RAY_SIZE 0.05f

static float drawn(float size, float radius) {
    if (size > 0.0f) {
        return size;
    }
    return radius > 0.0f ? radius : RAY_SIZE;
}

/// From sixteen times 1/60 s down to a sixteenth of that, so that one arc turns or slows by only so
/// much, and stays near its chord. What has no closed form gets no more than 1/60 s.
static bw_ticks beat_of(const bw_type *type) {
    const bw_bullet_def *const def = &type->def;
    const double thrust = fabs((double)def->steering.thrust);
    const double gain = thrust + bw_length(bw_vec_from(def->acceleration));
    const double rate = bw_max(fabs((double)def->steering.turn),
                               bw_max((double)def->steering.homing, (double)def->drag));
    const bool is_integrated = def->steering.homing > 0.0f || (type->steers && type->accelerates) ||
                               (thrust > 0.0 && def->drag > 0.0f);
    bw_ticks beat = 16 * BW_SHORT_BEAT;
    for (; beat > BW_SHORT_BEAT / 16; beat /= 2) {
        const double seconds = bw_seconds_from(beat);
        if (beat <= BW_SHORT_BEAT ? rate * seconds <= 0.25
                                  : !is_integrated && rate * seconds <= 0.125 &&
                                        gain * seconds * seconds <= 2.0 * (double)def->radius) {
            break;
        }
    }
    return beat;
}

static const bw_child *children_of(const bw_type *type) {
    return (const void *)(type->changes + type->def.child_count + type->def.change_count);
}

static bw_change change_for(const bw_child *child) {
    return (bw_change){.trigger = child->trigger,
                       .count = child->count,
                       .at = child->delay,
                       .every = child->every,
                       .effects = {.speed = BW_KEEP_SPEED,
                                   .fire = child->pattern,
                                   .heading = child->heading,
                                   .groups = child->groups,
                                   .inherit = child->inherit}};
}

static void derive_changes(bw_type *type) {
    type->first_timer = BW_NEVER;
    memset(type->triggered, 0, sizeof type->triggered);
    for (uint32_t i = 0; i < type->def.child_count + type->def.change_count; i++) {
        bw_change *const change = &type->changes[i];
        if (i < type->def.child_count) {
            *change = change_for(&children_of(type)[i]);
        }
        type->triggered[change->trigger] |= 1u << i;
        type->chooses |= change->effects.aim != 0 || change->effects.fire.generation != 0 ||
                         change->effects.become.generation != 0;
        if (change->trigger == BW_TRIGGER_TIME) {
            type->first_timer = bw_earlier(type->first_timer, bw_ticks_from(change->at));
            type->reacts |= change->effects.aim != 0;
        }
    }
}

void bw_type_derive(bw_type *type) {
    const bw_bullet_def *const def = &type->def;
    const bw_steering *const steering = &def->steering;
    const bw_bullet_traits *const traits = &type->traits;
    type->lifetime = bw_ticks_from(def->lifetime);
    type->groups = def->hurts | def->stopped_by;
    type->reach = def->radius + (float)(0.5 + BW_HEADING_ERROR) * def->hitbox_length;
    type->accelerates = !bw_vec3_is_zero(def->acceleration);
    type->steers = steering->thrust != 0.0f || steering->turn != 0.0f || steering->homing > 0.0f;
    type->is_steered = type->steers || def->drag > 0.0f;
    type->beat = beat_of(type);
    type->reacts = steering->homing > 0.0f;
    type->chooses = type->reacts && steering->homing_groups != 0;
    derive_changes(type);
    type->has_last_effect = (def->explosion.radius > 0.0f && def->explosion.on_lifetime) ||
                            type->triggered[BW_TRIGGER_DEATH] != 0;
    type->has_edges = (traits->edges.wrap | traits->edges.reflect) != 0;
    type->needs_origin = traits->falloff.by == BW_MEASURE_DISTANCE;
}

bw_bullet_def bw_type_def(const bw_type *type) {
    const bw_bullet_traits plain = bw_plain_traits();
    bw_bullet_def def = type->def;
    def.look = &type->look;
    def.children = def.child_count > 0 ? children_of(type) : NULL;
    def.changes = def.change_count > 0 ? type->changes + def.child_count : NULL;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): it has no padding
    def.traits = memcmp(&type->traits, &plain, sizeof plain) != 0 ? &type->traits : NULL;
    return def;
}

uint32_t bw_type_create(bw_registry *types, const bw_registry *patterns, bw_errors *errors,
                        const bw_bullet_def *def, bool staged) {
    if (!bw_check_bullet_def(&(bw_type_context){types, patterns, errors}, def)) {
        return BW_NONE;
    }
    // A def that was read back points into the version that it is about to replace.
    const bw_bullet_traits traits = def->traits != NULL ? *def->traits : bw_plain_traits();
    const bw_look look = bw_look_of(def);
    bw_child children[BW_MAX_CHILDREN];
    bw_change changes[BW_MAX_CHANGES];
    for (uint32_t i = 0; i < def->child_count; i++) {
        children[i] = def->children[i];
    }
    for (uint32_t i = 0; i < def->change_count; i++) {
        changes[i] = def->changes[i];
    }
    const size_t count = (size_t)def->child_count + def->change_count;
    const size_t size =
        sizeof(bw_type) + count * sizeof(bw_change) + def->child_count * sizeof(bw_child);
    const uint32_t version = bw_registry_create(types, errors, def->name, def, size, staged);
    if (version == BW_NONE) {
        return BW_NONE;
    }

    bw_type *const type = bw_registry_data(types, version);
    type->def = *def;
    type->def.name = NULL;
    type->def.children = NULL;
    type->def.changes = NULL;
    type->def.traits = NULL;
    type->def.size = (bw_vec3){drawn(def->size.x, def->radius + 0.5f * def->hitbox_length),
                               drawn(def->size.y, def->radius), drawn(def->size.z, def->radius)};
    type->def.look = NULL;
    type->look = look;
    type->traits = traits;
    memcpy(type->changes + def->child_count, changes, def->change_count * sizeof(bw_change));
    memcpy(type->changes + count, children, def->child_count * sizeof(bw_child));
    bw_type_derive(type);
    return version;
}
