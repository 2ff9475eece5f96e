// A host that makes whatever calls its input says, and the audit of what they leave.
#ifndef BW_FUZZ_API_HOST_H
#define BW_FUZZ_API_HOST_H

#include "input.h"

#include <bulletweave/bulletweave.h>

#include <string.h>

enum { MOST_BULLETS = 600, KEPT_IDS = 4 };

/// The latest ids of one kind, alive or not.
typedef struct ids {
    uint32_t words[KEPT_IDS][2];
    uint32_t count;
} ids;

typedef struct host {
    input in;
    bw_world *world;
    bw_trails *trails;
    bw_crowd *crowd;
    void *trails_memory, *crowd_memory;
    ids types, patterns, emitter_types, meshes, parameters;
    ids bullets, attacks, emitters, beams, targets, parts, fields, trail_ids, agents;
    uint32_t refusals;
    uint64_t digest; ///< Of all that the world has reported.
    bool audits;
    bool is_small;          ///< It has so few bullets that each may meet each, or wrap without end.
    bool may_lack_events;   ///< A restore, in the run that has them, has emptied the last step's.
    bool trails_may_differ; ///< They have noticed such a restore, or will.
    uint32_t last_deaths[MOST_BULLETS]; ///< The generation that last died in each slot.
} host;

/// One call, and how often it is chosen.
typedef struct call {
    void (*make)(host *h);
    uint32_t weight;
} call;

/// Each of these lists ends with a weight of 0.
extern const call defining_calls[], bullet_calls[], target_calls[], emitter_calls[], world_calls[];
extern const call multitude_calls[], companion_calls[], change_calls[];

/// Makes the trails and the crowd, in memory that the caller frees.
void open_companions(host *h, bw_simd simd);

/// Keeps an id of any kind, unless it is null.
void keep_id(ids *kept, const void *id);
/// Writes an id of any kind: mostly a kept one, but also null or made up.
void take_id(host *h, const ids *kept, void *id);
/// As take_id, but leaves `id` alone half of the time.
void take_id_or_not(host *h, const ids *kept, void *id);

#define DECLARE_TAKE(type, name, list)                                                             \
    static inline type name(host *h) {                                                             \
        type id;                                                                                   \
        take_id(h, &h->list, &id);                                                                 \
        return id;                                                                                 \
    }
DECLARE_TAKE(bw_bullet_type_id, take_type, types)
DECLARE_TAKE(bw_pattern_id, take_pattern, patterns)
DECLARE_TAKE(bw_emitter_type_id, take_emitter_type, emitter_types)
DECLARE_TAKE(bw_bullet_id, take_bullet, bullets)
DECLARE_TAKE(bw_attack_id, take_attack, attacks)
DECLARE_TAKE(bw_emitter_id, take_emitter, emitters)
DECLARE_TAKE(bw_beam_id, take_beam, beams)
DECLARE_TAKE(bw_target_id, take_target, targets)
DECLARE_TAKE(bw_part_id, take_part, parts)
DECLARE_TAKE(bw_field_id, take_field, fields)

/// What a layer points to.
typedef struct layer_data {
    bw_vec3 points[6];
    bw_key keys[2];
    bw_bullet_type_id types[2];
    bw_variation variation;
} layer_data;

bw_layer take_layer(host *h, layer_data *data);
bw_shape take_shape(host *h);
bw_shot take_shot(host *h);
bw_fire_def take_firing(host *h);
bw_variation take_variation(host *h);
bw_filter take_filter(host *h, bw_bullet_type_id types[3]);
bw_effects take_effects(host *h);
bw_change take_change(host *h);
bw_bullet_traits take_traits(host *h);

void digest(host *h, const void *bytes, size_t size);
bool is_finite(bw_vec3 v);

/// Checks the events of a step of `seconds`, and adds them to the digest.
void audit_events(host *h, double seconds);
/// Checks that the bullets, their trees and the counts of both agree.
void audit_bullets(host *h);

#endif
