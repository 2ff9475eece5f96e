// Makes random calls with hostile values, and checks that no call crashes or poisons a world:
// - A refused call changes nothing, and all that the world reports is finite and consistent.
// - Scalar code, in a world that nobody inspects or restores, gives the same events, hash
//   and drawn positions.
// - Once everything has been ended, every pool is empty.
// One step may span an hour, which takes minutes in scalar code under the sanitizers.
// Options: -len_control=0 -max_len=2048 -timeout=900
#include "api/host.h"
#include "fuzz.h"
#include "validation.h"

static void hear_refusal(void *context, const bw_error *error) {
    host *const h = context;
    REQUIRE(error->code != BW_OK && error->message[0] != '\0');
    h->refusals++;
}

static bw_world_def take_world_def(host *h) {
    static const uint32_t sizes[] = {MOST_BULLETS, 200, 64, 40, 5};
    bw_world_def def = bw_world_def_default();
    def.max_bullets = sizes[take_below(&h->in, COUNT_OF(sizes))];
    h->is_small = def.max_bullets <= 64;
    def.when_full = take_below(&h->in, 2);
    def.max_rounds = 1 + take_below(&h->in, 16);
    def.max_definition_bytes = 32768;
    def.max_history = take_below(&h->in, 4);
    uint32_t *const capacities[] = {
        &def.max_attacks,      &def.max_nodes,         &def.max_emitters,
        &def.max_targets,      &def.max_parts,         &def.max_beams,
        &def.max_bullet_types, &def.max_patterns,      &def.max_emitter_types,
        &def.max_meshes,       &def.max_hit_events,    &def.max_death_events,
        &def.max_other_events, &def.max_child_attacks, &def.max_contacts,
        &def.max_fields};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        const uint32_t roomy = capacities[i] == &def.max_nodes ? BW_AUTO : 32;
        *capacities[i] = take_chance(&h->in, 8) ? take_below(&h->in, 6) : roomy;
    }
    def.max_targets = take_chance(&h->in, 4) ? 80 : def.max_targets;
    def.has_bounds = take_chance(&h->in, 2);
    def.bounds_min = (bw_vec3){-6.0f, -6.0f, -6.0f};
    def.bounds_max = (bw_vec3){6.0f, 6.0f, 6.0f};
    if (take_chance(&h->in, 4)) {
        def.forward = (bw_vec3){0.0f, 0.0f, -1.0f};
        def.up = take_vec3(&h->in, 1.0);
    }
    def.on_error = hear_refusal;
    def.error_context = h;
    return def;
}

static const call *take_call(host *h) {
    const call *const lists[] = {world_calls,    bullet_calls,  change_calls,    target_calls,
                                 defining_calls, emitter_calls, multitude_calls, companion_calls};
    uint32_t left = take_below(&h->in, 256);
    for (size_t i = 0;; i = (i + 1) % COUNT_OF(lists)) {
        for (const call *c = lists[i]; c->weight > 0; c++) {
            if (left < c->weight) {
                return c;
            }
            left -= c->weight;
        }
    }
}

static void make_call(host *h, const call *chosen) {
    const uint64_t before = h->audits ? bw_world_hash(h->world) : 0;
    const uint32_t refusals = h->refusals;
    chosen->make(h);
    REQUIRE(!h->audits || h->refusals == refusals || bw_world_hash(h->world) == before);
}

static void end_everything(bw_world *world) {
    bw_emitter_id emitter;
    while (bw_emitters_list(world, &emitter, 1) > 0) {
        REQUIRE(bw_emitter_stop(world, emitter) == BW_OK);
    }
    bw_beam_id beam;
    while (bw_beams_list(world, &beam, 1) > 0) {
        REQUIRE(bw_beam_stop(world, beam) == BW_OK);
    }
    bw_target_id target;
    while (bw_targets_list(world, &target, 1) > 0) {
        REQUIRE(bw_target_remove(world, target) == BW_OK);
    }
    bw_filter all = bw_filter_default();
    all.include_inactive = true;
    bw_bullets_cancel(world, &all);
    const bw_stats stats = bw_world_stats(world);
    REQUIRE(stats.bullets == 0 && stats.attacks == 0 && stats.nodes == 0);
    REQUIRE(stats.emitters == 0 && stats.beams == 0 && stats.targets == 0 && stats.parts == 0);
    REQUIRE(stats.bullet_types == bw_bullet_types_list(world, NULL, 0));
}

/// Plays an input, and returns a digest of the game.
static uint64_t play(const uint8_t *data, size_t size, bool audits) {
    host h = {.in = input_over(data, size), .audits = audits};
    const uint32_t call_count = 16 + take_below(&h.in, 128);
    bw_world_def def = take_world_def(&h);
    def.simd = audits ? BW_SIMD_BEST : BW_SIMD_SCALAR;
    const size_t bytes = bw_world_memory_size(&def);
    if (bytes == 0) {
        return 0;
    }
    void *const memory = malloc(bytes);
    REQUIRE(memory != NULL);
    h.world = validated(bw_world_init(&def, memset(memory, audits ? 0xFF : 0, bytes), bytes));
    REQUIRE(h.world != NULL);
    open_companions(&h, (bw_simd)def.simd);
    for (uint32_t i = 0; i < call_count; i++) {
        // It opens with types, patterns and a mesh, which most other calls need.
        make_call(&h, i < 6 ? &defining_calls[i % 3] : take_call(&h));
    }
    audit_bullets(&h);
    const uint64_t hash = bw_world_hash(h.world);
    digest(&h, &hash, sizeof hash);
    end_everything(h.world);
    free(h.crowd_memory);
    free(h.trails_memory);
    free(memory);
    return h.digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint64_t audited = play(data, size, true);
    REQUIRE(play(data, size, false) == audited);
    return 0;
}
