// Stores a bullet def, and derives what the step needs from it.
#include "bullets/types.h"

#include "base/maths.h"
#include "bullets/type_checks.h"

#include <bulletweave/definitions.h>
#include <string.h>

/// What is drawn for a ray that has no size of its own.
#define RAY_SIZE 0.05f
/// A radius with a formula is a multiple of a base, which is at least this...
#define LEAST_BASE 1e-6f
/// ...and this, which is the default radius, if nothing else gives one.
#define DEFAULT_BASE 0.1f

static float drawn(float size, float radius) {
    if (size > 0.0f) {
        return size;
    }
    return radius > 0.0f ? radius : RAY_SIZE;
}

/// From sixteen times 1/60 s down to a sixteenth of that, so that one arc turns or slows by only so
/// much, and stays near its chord. What has no closed form gets no more than 1/60 s. What goes
/// straight has arcs only for the sake of fields, and gets some two seconds.
static bw_ticks beat_of(const bw_type *type) {
    const bw_bullet_def *const def = &type->def;
    const double thrust = fabs((double)def->steering.thrust);
    const double gain = thrust + bw_length(bw_vec_from(def->acceleration));
    const double rate = bw_max(fabs((double)def->steering.turn),
                               bw_max((double)def->steering.homing, (double)def->drag));
    const bool is_integrated = def->steering.homing > 0.0f || (type->steers && type->accelerates) ||
                               (thrust > 0.0 && def->drag > 0.0f);
    bw_ticks beat = (rate == 0.0 && gain == 0.0 ? 128 : 16) * BW_SHORT_BEAT;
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

/// Whether a number of a type's def has a formula.
static bool is_live(const bw_type *type, size_t offset) {
    return bw_formulas_find(type, type->formulas, BW_IN_BULLET, offset) != NULL;
}
#define IS_LIVE(type, member) is_live(type, offsetof(bw_bullet_def, member))

/// Works out all that follows from a type's def, traits, children and own changes.
static void derive(bw_type *type) {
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
    type->may_bounce = def->bounce.count > 0;
}

static void *holder_in(bw_type *type, bw_holder holder, uint32_t element) {
    bw_change *const changes = type->changes + type->def.child_count;
    switch (holder) {
    case BW_IN_CHILD:
        return (bw_child *)(void *)(changes + type->def.change_count) + element;
    case BW_IN_CHANGE:
        return changes + element;
    case BW_IN_TRAITS:
        return &type->traits;
    case BW_IN_LOOK:
        return &type->look;
    default:
        return &type->def;
    }
}

static void limit_contacts(uint32_t *count) {
    *count = *count > UINT16_MAX ? BW_UNLIMITED : *count;
}

/// Restores what the checks of a def ask of its numbers together. Only those with formulas may give
/// way, or a type would depend on the values that it has had before.
static void reconcile(bw_type *type, const bw_type *original) {
    bw_steering *const steering = &type->def.steering;
    if (steering->min_speed > steering->max_speed && IS_LIVE(original, steering.min_speed)) {
        steering->min_speed = steering->max_speed;
    } else if (steering->min_speed > steering->max_speed) {
        steering->max_speed = steering->min_speed;
    }
    limit_contacts(&type->def.pierce.count);
    limit_contacts(&type->def.bounce.count);
    limit_contacts(&type->traits.edges.count);
}

/// Sets a length that has a formula to what a new bullet's scale will make its value.
static void unscale(float *length, bool has_formula, float scale) {
    if (has_formula && scale > 0.0f) {
        *length = (float)bw_min((double)*length / (double)scale, BW_MAX_MAGNITUDE);
    }
}

void bw_type_work_out(bw_type *copy, const bw_type *type, const bw_kept *values, bool with_shared) {
    bw_bullet_def *const def = &copy->def;
    const bw_inputs inputs = {.parameters = values->values};
    copy->values = *values;
    for (uint32_t i = 0; i < BW_MAX_TYPE_PARAMETERS; i++) {
        copy->kept.values[i] = i < type->simulated_count ? values->values[i] : 0.0;
    }
    def->size = with_shared ? type->given_size : def->size;
    BW_FOR_FORMULAS (formula, type, type->formulas) {
        const bw_live_number *const number = bw_live_number_at(formula->row);
        void *const member =
            (unsigned char *)holder_in(copy, number->holder, formula->element) + number->offset;
        copy->keeps |= !number->is_shared;
        if (member == &def->radius) {
            copy->scale = bw_type_scale_for(type, bw_formula_value(formula, &inputs));
        } else if (with_shared || !number->is_shared) {
            bw_number_store(member, number->type, bw_formula_value(formula, &inputs));
        }
    }
    if (with_shared) {
        unscale(&def->hitbox_length, IS_LIVE(type, hitbox_length), copy->scale);
        unscale(&def->size.x, IS_LIVE(type, size.x), copy->scale);
        unscale(&def->size.y, IS_LIVE(type, size.y), copy->scale);
        unscale(&def->size.z, IS_LIVE(type, size.z), copy->scale);
        def->size = (bw_vec3){drawn(def->size.x, def->radius + 0.5f * def->hitbox_length),
                              drawn(def->size.y, def->radius), drawn(def->size.z, def->radius)};
    }
    reconcile(copy, type);
    derive(copy);
    // A pass goes by these for all of a type's bullets, whatever each has kept.
    copy->has_last_effect |= def->explosion.on_lifetime && IS_LIVE(type, explosion.radius);
    copy->may_bounce |= IS_LIVE(type, bounce.count);
}

bw_kept bw_type_values(const bw_type *type, const bw_parameters *parameters) {
    bw_kept kept = {{0.0}};
    for (uint32_t i = 0; i < type->parameter_count; i++) {
        kept.values[i] = parameters->values[type->parameters[i]];
    }
    return kept;
}

static const char *text_of(const bw_type *type) {
    return type->formulas.start < type->formulas.end ? (const char *)type + type->formulas.end
                                                     : NULL;
}

bw_bullet_def bw_type_def(const bw_type *type) {
    const bw_bullet_traits plain = bw_plain_traits();
    bw_bullet_def def = type->def;
    def.radius *= type->scale;
    def.hitbox_length *= type->scale;
    def.size = bw_vec3_from(bw_scale(bw_vec_from(def.size), (double)type->scale));
    def.formulas = text_of(type);
    def.look = &type->look;
    def.children = def.child_count > 0 ? children_of(type) : NULL;
    def.changes = def.change_count > 0 ? type->changes + def.child_count : NULL;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): it has no padding
    def.traits = memcmp(&type->traits, &plain, sizeof plain) != 0 ? &type->traits : NULL;
    return def;
}

static bool write_formulas(bw_formula_writer *writer, const bw_bullet_def *def,
                           bw_formula_list *list) {
    const bw_formula_source source = {.text = def->formulas,
                                      .def = def,
                                      .holder = BW_IN_BULLET,
                                      .counts = {[BW_IN_CHILD] = def->child_count,
                                                 [BW_IN_CHANGE] = def->change_count,
                                                 [BW_IN_TRAITS] = 1,
                                                 [BW_IN_LOOK] = 1}};
    writer->renumbers = true;
    return bw_formulas_write(writer, &source, list) &&
           bw_check_count(writer->errors, "the number of parameters that it names",
                          writer->named_count, 0, BW_MAX_TYPE_PARAMETERS);
}

/// The version whose own text `formulas` is, or BW_NONE.
static uint32_t lender_of(const bw_registry *types, const char *formulas) {
    uint32_t i = formulas != NULL ? bw_pool_next(&types->versions, 0) : BW_NONE;
    while (i != BW_NONE && text_of(bw_type_at(types, i)) != formulas) {
        i = bw_pool_next(&types->versions, i + 1);
    }
    return i;
}

/// The radius at which a type's plain lengths hold: its def's own, unless a formula is to scale up
/// from none. Then it is the formula's, with all parameters at 1, or else at 2, 4, 8 and so on.
/// Their present values play no part, or a type would depend on when it was made.
static float base_radius(const bw_type *type) {
    const bw_formula *const formula =
        bw_formulas_find(type, type->formulas, BW_IN_BULLET, offsetof(bw_bullet_def, radius));
    if (formula == NULL || type->def.radius >= LEAST_BASE) {
        return type->def.radius;
    }
    for (uint32_t value = 1; value <= BW_MAX_MAGNITUDE; value *= 2) {
        bw_kept all;
        for (size_t i = 0; i < BW_MAX_TYPE_PARAMETERS; i++) {
            all.values[i] = value;
        }
        const float radius =
            (float)bw_formula_value(formula, &(bw_inputs){.parameters = all.values});
        if (radius >= LEAST_BASE) {
            return radius;
        }
    }
    return DEFAULT_BASE;
}

/// Makes a version of a checked def, whose formulas `writer` is to write up to `end`.
static uint32_t create(bw_registry *types, bw_formula_writer writer, const bw_bullet_def *def,
                       uint64_t end, bool staged) {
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
    const size_t text = end > writer.at ? strlen(def->formulas) + 1 : 0;
    const uint32_t version =
        bw_registry_create(types, writer.errors, def->name, def, end + text, staged);
    if (version == BW_NONE) {
        return BW_NONE;
    }

    bw_type *const type = bw_registry_data(types, version);
    type->def = *def;
    type->def.name = NULL;
    type->def.children = NULL;
    type->def.changes = NULL;
    type->def.traits = NULL;
    type->def.formulas = NULL;
    type->def.look = NULL;
    type->look = look;
    type->traits = traits;
    memcpy(type->changes + def->child_count, changes, def->change_count * sizeof(bw_change));
    memcpy(type->changes + count, children, def->child_count * sizeof(bw_child));
    writer.bytes = (unsigned char *)type;
    (void)write_formulas(&writer, def, &type->formulas);
    if (text > 0) {
        memcpy(writer.bytes + end, def->formulas, text);
    }
    type->parameter_count = writer.named_count;
    type->simulated_count = writer.simulated_count;
    memcpy(type->parameters, writer.named, writer.named_count);
    type->given_size = def->size;
    type->scale = 1.0f;
    type->def.radius = base_radius(type);
    const bw_kept values = bw_type_values(type, writer.parameters);
    bw_type_work_out(type, type, &values, true);
    return version;
}

uint32_t bw_type_create(bw_registry *types, const bw_registry *patterns,
                        const bw_parameters *parameters, bw_errors *errors,
                        const bw_bullet_def *def, bool staged) {
    if (!bw_check_bullet_def(&(bw_type_context){types, patterns, errors}, def)) {
        return BW_NONE;
    }
    const size_t count = (size_t)def->child_count + def->change_count;
    const bw_formula_writer writer = {.errors = errors,
                                      .parameters = parameters,
                                      .at = sizeof(bw_type) + count * sizeof(bw_change) +
                                            def->child_count * sizeof(bw_child)};
    bw_formula_writer measured = writer;
    bw_formula_list list;
    if (!write_formulas(&measured, def, &list)) {
        return BW_NONE;
    }
    const uint32_t lender = lender_of(types, def->formulas);
    if (lender != BW_NONE) {
        bw_registry_hold(types, lender);
    }
    const uint32_t version = create(types, writer, def, measured.at, staged);
    if (lender != BW_NONE) {
        bw_registry_release(types, lender);
    }
    return version;
}
