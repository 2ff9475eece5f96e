// Each limit of the core's calls, from both sides. A count past a limit must be refused before
// anything is read or measured by it, so the largest count there is goes with short arrays.
#include "emitting.h"
#include "support.h"

#include <string.h>

/// Makes something that has `count` of what is limited, and returns whether it was accepted.
typedef bool attempt_fn(bw_world *world, uint32_t count);

enum { MOST_ALTERNATING = 64, MOST_SIDES = 4096, MOST_BURST = 65536 };

static bool define_layer(bw_world *world, const bw_layer *layer) {
    return bw_pattern_create(world, bw_bullet_type_find(world, "dot"), layer, 1).generation != 0;
}

static bool try_layers(bw_world *world, uint32_t count) {
    bw_layer layers[BW_MAX_LAYERS];
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        layers[i] = bw_layer_ring(1, 1.0, 0.0);
    }
    const bw_bullet_type_id dot = bw_bullet_type_find(world, "dot");
    return bw_pattern_create(world, dot, layers, count).generation != 0;
}

static bool try_bullets(bw_world *world, uint32_t count) {
    const bw_layer ring = bw_layer_ring(count, 1.0, 0.0);
    return define_layer(world, &ring);
}

static bool try_sides(bw_world *world, uint32_t count) {
    const bw_layer polygon = bw_layer_polygon(count, 3, 1.0, 0.0);
    return define_layer(world, &polygon);
}

static bool try_keys(bw_world *world, uint32_t count) {
    bw_key keys[BW_MAX_KEYS];
    for (uint32_t i = 0; i < COUNT_OF(keys); i++) {
        keys[i] = (bw_key){.time = i, .value = i};
    }
    bw_layer ring = bw_layer_ring(1, 0.0, 0.0);
    ring.amount.keys = keys;
    ring.amount.key_count = count;
    return define_layer(world, &ring);
}

static bool try_alternating(bw_world *world, uint32_t count) {
    bw_bullet_type_id types[MOST_ALTERNATING];
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        types[i] = bw_bullet_type_find(world, "dot");
    }
    bw_layer ring = bw_layer_ring(100, 1.0, 0.0);
    ring.bullets = types;
    ring.bullet_count = count;
    return define_layer(world, &ring);
}

static void vary_speeds(bw_variation variations[BW_MAX_VARIATIONS]) {
    for (size_t i = 0; i < BW_MAX_VARIATIONS; i++) {
        variations[i] = (bw_variation){.field = BW_FIELD_SPEED, .random = 1.0};
    }
}

static bool try_layer_variations(bw_world *world, uint32_t count) {
    bw_variation variations[BW_MAX_VARIATIONS];
    vary_speeds(variations);
    bw_layer ring = bw_layer_ring(1, 1.0, 0.0);
    ring.variations = variations;
    ring.variation_count = count;
    return define_layer(world, &ring);
}

static bool try_branches(bw_world *world, uint32_t count) {
    bw_pattern_def arms[1 + BW_MAX_BRANCHES];
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        arms[i] = bw_pattern_def_default();
    }
    arms[0].bullet = bw_bullet_type_find(world, "dot");
    arms[0].fork = arms + 1;
    arms[0].fork_count = count;
    return bw_pattern_define(world, arms).generation != 0;
}

static bool try_fork_depth(bw_world *world, uint32_t count) {
    bw_pattern_def chain[BW_MAX_FORK_DEPTH + 2];
    for (uint32_t i = 0; i < COUNT_OF(chain); i++) {
        chain[i] = bw_pattern_def_default();
        chain[i].fork = &chain[(i + 1) % COUNT_OF(chain)];
        chain[i].fork_count = i < count ? 1 : 0;
    }
    chain[0].bullet = bw_bullet_type_find(world, "dot");
    return bw_pattern_define(world, chain).generation != 0;
}

static bool try_children(bw_world *world, uint32_t count) {
    bw_child children[BW_MAX_CHILDREN];
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        children[i] = bw_child_default(bw_pattern_find(world, "single"), BW_TRIGGER_DEATH);
    }
    bw_bullet_def def = bw_bullet_def_default();
    def.children = children;
    def.child_count = count;
    return bw_bullet_type_create(world, &def).generation != 0;
}

static bw_emitter_def dot_gun(const bw_world *world) {
    bw_emitter_def def = bw_emitter_def_default();
    def.bullet = bw_bullet_type_find(world, "dot");
    return def;
}

static bool try_phases(bw_world *world, uint32_t count) {
    bw_phase phases[BW_MAX_PHASES];
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        phases[i] = bw_phase_default(bw_emitter_type_find(world, "gun"));
    }
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = phases;
    def.phase_count = count;
    return bw_emitter_type_create(world, &def).generation != 0;
}

static bool try_burst(bw_world *world, uint32_t count) {
    bw_emitter_def def = dot_gun(world);
    def.burst = count;
    return bw_emitter_type_create(world, &def).generation != 0;
}

static bool try_emitter_variations(bw_world *world, uint32_t count) {
    bw_variation variations[BW_MAX_VARIATIONS];
    vary_speeds(variations);
    bw_emitter_def def = dot_gun(world);
    def.variations = variations;
    def.variation_count = count;
    return bw_emitter_type_create(world, &def).generation != 0;
}

static void a_definition_may_reach_each_limit_and_not_pass_it(void **state) {
    static const struct {
        attempt_fn *attempt;
        uint32_t most;
        const char *word;
    } limits[] = {
        {try_layers, BW_MAX_LAYERS, "layer_count"},
        {try_bullets, BW_MAX_ATTACK_BULLETS, "count"},
        {try_sides, MOST_SIDES, "sides"},
        {try_keys, BW_MAX_KEYS, "key_count"},
        {try_alternating, MOST_ALTERNATING, "bullet_count"},
        {try_layer_variations, BW_MAX_VARIATIONS, "variation_count"},
        {try_branches, BW_MAX_BRANCHES, "fork_count"},
        {try_fork_depth, BW_MAX_FORK_DEPTH, "depth"},
        {try_children, BW_MAX_CHILDREN, "child_count"},
        {try_phases, BW_MAX_PHASES, "phase_count"},
        {try_burst, MOST_BURST, "burst"},
        {try_emitter_variations, BW_MAX_VARIATIONS, "variation_count"},
    };
    bw_world *world = *state;
    bw_bullet_def dot = bw_bullet_def_default();
    dot.name = "dot";
    bw_pattern_def single = bw_pattern_def_default();
    single.name = "single";
    single.bullet = add_type(world, &dot);
    assert_id(bw_pattern_define(world, &single));
    bw_emitter_def named = dot_gun(world);
    named.name = "gun";
    add_emitter_type(world, &named);

    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const uint32_t bytes = bw_world_stats(world).definition_bytes;
        const uint32_t past[] = {limits[i].most + 1, UINT32_MAX};
        for (size_t k = 0; k < COUNT_OF(past); k++) {
            assert_false(limits[i].attempt(world, past[k]));
            assert_refused(world, BW_ERROR_ARGUMENT, limits[i].word);
            assert_int_equal(bw_world_stats(world).definition_bytes, bytes);
        }
        assert_true(limits[i].attempt(world, limits[i].most));
    }
}

static void the_largest_attack_is_refused_whole_by_a_small_world_of_either_policy(void **state) {
    (void)state;
    for (uint32_t recycles = 0; recycles < 2; recycles++) {
        bw_world_def def = world_def(100);
        def.when_full = recycles ? BW_FULL_RECYCLE : BW_FULL_REFUSE;
        bw_world *world = make_world_from(&def);
        const bw_bullet_type_id type = add_plain_type(world, 0.1f);
        const bw_layer ring = bw_layer_ring(4096, 1.0, 0.0);
        const bw_layer layers[] = {ring, ring};
        const bw_pattern_id largest = add_pattern(world, type, layers, 2);
        const bw_bullet_id bystander = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
        const bw_fire_def from = bw_fire_def_default();
        assert_null_id(bw_attack_fire(world, largest, &from));
        assert_refused(world, BW_ERROR_CAPACITY, "max_bullets");
        assert_true(bw_bullet_is_alive(world, bystander));
        assert_int_equal(bw_world_stats(world).bullets, 1);
    }
}

#define CAPACITY(field)                                                                            \
    { offsetof(bw_world_def, field), #field }

static void each_capacity_of_a_world_is_limited_by_name(void **state) {
    (void)state;
    static const struct {
        size_t offset;
        const char *name;
    } capacities[] = {
        CAPACITY(max_bullets),    CAPACITY(max_attacks),       CAPACITY(max_nodes),
        CAPACITY(max_emitters),   CAPACITY(max_targets),       CAPACITY(max_parts),
        CAPACITY(max_beams),      CAPACITY(max_bullet_types),  CAPACITY(max_patterns),
        CAPACITY(max_meshes),     CAPACITY(max_emitter_types), CAPACITY(max_definition_bytes),
        CAPACITY(max_hit_events), CAPACITY(max_death_events),  CAPACITY(max_other_events),
        CAPACITY(max_contacts),   CAPACITY(max_child_attacks), CAPACITY(max_rounds)};
    const uint32_t too_many = 0x80000000u;
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        bw_world_def def = world_def(10);
        memcpy((char *)&def + capacities[i].offset, &too_many, sizeof too_many);
        bw_error error;
        assert_int_equal(bw_world_def_check(&def, &error), BW_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, capacities[i].name));
        assert_int_equal(bw_world_memory_size(&def), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_definition_may_reach_each_limit_and_not_pass_it),
        WORLD_TEST(the_largest_attack_is_refused_whole_by_a_small_world_of_either_policy),
        WORLD_TEST(each_capacity_of_a_world_is_limited_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
