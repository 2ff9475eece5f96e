// Emitter types as the world stores them.
#ifndef BW_EMITTERS_EMITTER_TYPE_H
#define BW_EMITTERS_EMITTER_TYPE_H

#include "base/expressions/route.h"

#include <bulletweave/emitters.h>

/// The most volleys in a burst.
#define BW_MAX_BURST 65536u

/// What a volley consists of.
typedef struct bw_payload {
    bw_beam_def beam;
    bw_pattern_id pattern;
    bw_bullet_type_id bullet;
    bw_bool has_beam;
    bw_vec3 velocity; ///< Of a single delayed bullet.
    float time_scale; ///< Of a single delayed attack, if it has one.
    bw_bool has_time_scale;
} bw_payload;

/// The change of a phase.
typedef struct bw_phase_change {
    bw_filter filter; ///< With its pointer null.
    bw_effects effects;
    bw_bullet_type_id types[];
} bw_phase_change;

/// One version of an emitter type. Its phases are followed by their changes, and then by its
/// formulas.
typedef struct bw_emitter_type {
    bw_trip move;
    bw_emitter_def def; ///< With its pointers null.
    bw_payload load;
    bw_formula_list formulas;
    uint64_t parameters; ///< A bit for each that its formulas name.
    bool has_changes;
    bw_phase
        phases[]; ///< With their pointers null, and in `reserved[0]` the offset of their change.
} bw_emitter_type;

/// What an emitter type is checked against.
typedef struct bw_emitter_context {
    bw_errors *errors;
    const bw_registry *bullet_types, *patterns;
    const bw_parameters *parameters;
} bw_emitter_context;

/// Checks `def`, all but its beam, and makes a version of it; or returns BW_NONE.
uint32_t bw_emitter_type_compile(bw_registry *types, const bw_emitter_context *context,
                                 const bw_emitter_def *def, bool staged);

/// The change of a phase, or null.
static inline const bw_phase_change *bw_phase_change_of(const bw_emitter_type *type,
                                                        uint32_t phase) {
    const uint32_t offset = type->phases[phase].reserved[0];
    return offset != 0 ? (const void *)((const unsigned char *)type + offset) : NULL;
}

static inline bool bw_emitter_type_has_formulas(const bw_emitter_type *type) {
    return type->formulas.end > type->formulas.start;
}

static inline const bw_emitter_type *bw_emitter_type_at(const bw_registry *types,
                                                        uint32_t version) {
    return bw_registry_data(types, version);
}

#endif
