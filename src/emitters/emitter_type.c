// Checks and stores emitter types.
#include "emitters/emitter_type.h"
#include "bullets/type_checks.h"
#include "collision/filter.h"

#define VARYING_FIELDS                                                                             \
    (1u << BW_FIELD_COUNT | 1u << BW_FIELD_START | 1u << BW_FIELD_SPEED | 1u << BW_FIELD_EVERY |   \
     1u << BW_FIELD_TURN | 1u << BW_FIELD_BURST)

static bool check_optional(const bw_registry *registry, bw_errors *errors, const char *name,
                           bw_handle id) {
    return id.generation == 0 || bw_registry_check_reference(registry, errors, name, id);
}

static bool check_change(const bw_emitter_context *context, const bw_phase *phase) {
    bw_errors *const errors = context->errors;
    const char *const conflict =
        phase->change == NULL
            ? (phase->filter != NULL ? "a phase has a filter, and no change" : NULL)
        : phase->emitter.generation != 0 ? "a phase with a change takes no emitter"
        : phase->filter != NULL && phase->filter->attack.generation != 0
            ? "a phase's filter takes no attack"
            : NULL;
    if (conflict != NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s", conflict);
        return false;
    }
    return (phase->change == NULL ||
            bw_check_effects(&(bw_type_context){context->bullet_types, context->patterns, errors},
                             phase->change)) &&
           (phase->filter == NULL || bw_check_filter(context->bullet_types, errors, phase->filter));
}

static bool check_phase(const bw_registry *types, const bw_emitter_context *context,
                        const bw_phase *phase) {
    bw_errors *const errors = context->errors;
    return check_optional(types, errors, "phase.emitter", BW_HANDLE(phase->emitter)) &&
           bw_check_duration(errors, "phase.duration", phase->duration) &&
           bw_check_count(errors, "phase.until", phase->until, 0, BW_UNTIL_ABOVE) &&
           bw_check_number(errors, "phase.threshold", phase->threshold) &&
           (phase->until == BW_UNTIL_NONE ||
            bw_check_parameter(context->parameters, errors, "phase.parameter", phase->parameter)) &&
           check_change(context, phase) &&
           bw_check_reserved(errors, "phase", phase->reserved, sizeof phase->reserved);
}

static bool check_phases(const bw_registry *types, const bw_emitter_context *context,
                         const bw_emitter_def *def) {
    bool good =
        bw_check_count(context->errors, "phase_count", def->phase_count, 0, BW_MAX_PHASES) &&
        bw_check_array(context->errors, "phases", def->phases, def->phase_count) &&
        bw_check_count(context->errors, "loops", def->loops, 1, BW_UNLIMITED);
    for (uint32_t i = 0; good && i < def->phase_count; i++) {
        good = check_phase(types, context, &def->phases[i]);
    }
    return good;
}

static bool check_variations(const bw_emitter_context *context, const bw_emitter_def *def) {
    bw_errors *const errors = context->errors;
    const uint32_t most = def->phase_count > 0 ? 0 : BW_MAX_VARIATIONS;
    bool good = bw_check_count(errors, "variation_count", def->variation_count, 0, most) &&
                bw_check_array(errors, "variations", def->variations, def->variation_count);
    for (uint32_t i = 0; good && i < def->variation_count; i++) {
        good = bw_check_variation(context->parameters, errors, &def->variations[i], VARYING_FIELDS);
    }
    return good;
}

static bool check_numbers(bw_errors *errors, const bw_emitter_def *def) {
    return bw_check_size(errors, "delay", def->delay) &&
           bw_check_number(errors, "angle", def->angle) &&
           bw_check_vec3(errors, "offset", def->offset) &&
           bw_check_vec3(errors, "move", def->move) &&
           bw_check_count(errors, "count", def->count, 1, BW_UNLIMITED) &&
           bw_check_number(errors, "speed", def->speed) &&
           bw_check_size(errors, "every", def->every) &&
           bw_check_number(errors, "turn", def->turn) && bw_check_size(errors, "rest", def->rest) &&
           bw_check_count(errors, "burst", def->burst, 1, BW_MAX_BURST) &&
           bw_check_count(errors, "aim", def->aim, 0, BW_AIM_LEAD) &&
           bw_check_number(errors, "inherit", (double)def->inherit) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
}

/// Why the fields of a def do not go together, or null if they do.
static const char *conflict_in(const bw_emitter_def *def) {
    const bool has_pattern = def->pattern.generation != 0;
    const bool has_other = def->bullet.generation != 0 || def->beam != NULL;
    if (def->phase_count > 0) {
        return has_pattern || has_other ? "an emitter with phases takes no pattern, bullet or beam"
                                        : NULL;
    }
    if (has_pattern == has_other) {
        return has_pattern ? "an emitter with a pattern takes no bullet or beam"
                           : "an emitter needs a pattern, a bullet, a beam or phases";
    }
    const bool flies = has_pattern || def->bullet.generation != 0;
    if (def->aim == BW_AIM_LEAD && flies && def->speed <= 0.0) {
        return "speed must be above 0 to aim with a lead";
    }
    return NULL;
}

static bool check_meaning(bw_errors *errors, const bw_emitter_def *def) {
    const char *const conflict = conflict_in(def);
    if (conflict != NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s", conflict);
        return false;
    }
    const bool repeats = def->phase_count == 0 && def->count > def->burst;
    return !repeats || bw_check_range(errors, def->rest > 0.0 ? "every + rest" : "every",
                                      def->every + def->rest, BW_MIN_INTERVAL, BW_MAX_MAGNITUDE);
}

/// Copies the phases and their changes into `type`, unless that is null, and returns where they
/// end.
static size_t store_phases(const bw_emitter_def *def, bw_emitter_type *type) {
    size_t end = sizeof(bw_emitter_type) + def->phase_count * sizeof(bw_phase);
    for (uint32_t i = 0; i < def->phase_count; i++) {
        const bw_phase *const phase = &def->phases[i];
        const bw_filter filter =
            phase->filter != NULL ? *phase->filter : (bw_filter){.transform.rotation.w = 1.0f};
        if (type != NULL) {
            type->phases[i] = *phase;
            type->phases[i].change = NULL;
            type->phases[i].filter = NULL;
        }
        if (type != NULL && phase->change != NULL) {
            bw_phase_change *const change = (void *)((unsigned char *)type + end);
            type->has_changes = true;
            type->phases[i].reserved[0] = (uint32_t)end;
            change->filter = filter;
            change->filter.types = NULL;
            change->effects = *phase->change;
            for (uint32_t k = 0; k < filter.type_count; k++) {
                change->types[k] = filter.types[k];
            }
        }
        if (phase->change != NULL) {
            end += (sizeof(bw_phase_change) + 7) / 8 * 8 +
                   filter.type_count * sizeof(bw_bullet_type_id);
        }
    }
    return end;
}

uint32_t bw_emitter_type_compile(bw_registry *types, const bw_emitter_context *context,
                                 const bw_emitter_def *def, bool staged) {
    bw_errors *const errors = context->errors;
    if (!bw_check_name(errors, "name", def->name) || !check_numbers(errors, def) ||
        !check_optional(context->patterns, errors, "pattern", BW_HANDLE(def->pattern)) ||
        !check_optional(context->bullet_types, errors, "bullet", BW_HANDLE(def->bullet)) ||
        !check_phases(types, context, def) || !check_variations(context, def) ||
        !check_meaning(errors, def)) {
        return BW_NONE;
    }
    const size_t size = store_phases(def, NULL);
    const bw_formula_source source = {.text = def->formulas,
                                      .def = def,
                                      .holder = BW_IN_EMITTER,
                                      .counts = {[BW_IN_BEAM] = def->beam != NULL,
                                                 [BW_IN_PHASE] = def->phase_count,
                                                 [BW_IN_PHASE_CHANGE] = def->phase_count},
                                      .variations = def->variations,
                                      .variation_count = def->variation_count};
    bw_formula_writer writer = {.errors = errors, .parameters = context->parameters, .at = size};
    bw_formula_writer measurer = writer;
    bw_formula_list formulas;
    const uint32_t version =
        bw_formulas_write(&measurer, &source, &formulas)
            ? bw_registry_create(types, errors, def->name, def, measurer.at, staged)
            : BW_NONE;
    if (version == BW_NONE) {
        return BW_NONE;
    }
    bw_emitter_type *const type = bw_registry_data(types, version);
    writer.bytes = bw_registry_data(types, version);
    (void)bw_formulas_write(&writer, &source, &type->formulas);
    for (uint32_t i = 0; i < writer.named_count; i++) {
        type->parameters |= (uint64_t)1 << writer.named[i];
    }
    bw_trip_init(&type->move, def->move, formulas);
    type->def = *def;
    type->def.formulas = NULL;
    type->def.name = NULL;
    type->def.beam = NULL;
    type->def.phases = NULL;
    type->def.variations = NULL;
    type->load = (bw_payload){.pattern = def->pattern, .bullet = def->bullet};
    if (def->beam != NULL) {
        type->load.beam = *def->beam;
        type->load.has_beam = true;
    }
    (void)store_phases(def, type);
    return version;
}
