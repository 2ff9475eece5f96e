// What a snapshot holds, where it can be restored, and how a bad one is refused.
#include "everything.h"
#include "support.h"

#include "world/storage/snapshot.h"

#include <stdlib.h>
#include <string.h>

typedef struct saved {
    size_t size;
    unsigned char bytes[1 << 18];
} saved;

static saved first, second;

static void take(saved *into, bw_world *world) {
    into->size = bw_world_snapshot(world, into->bytes, sizeof into->bytes);
    assert_int_not_equal(into->size, 0);
}

static bw_result restore(bw_world *world, const saved *from) {
    return bw_world_restore(world, from->bytes, from->size);
}

static void assert_world_is(bw_world *world, const saved *expected) {
    static saved now;
    take(&now, world);
    assert_int_equal(now.size, expected->size);
    assert_memory_equal(now.bytes, expected->bytes, now.size);
}

/// The scene that uses every feature, with `first` taken of it and `second` a frame later.
static bw_world *make_busy_world(void) {
    bw_world_def def = everything_world_def();
    def.max_bullets = 200;
    bw_world *world = make_world_from(&def);
    everything scene;
    assert_true(everything_begin(&scene, world));
    for (int frame = 0; frame < 100; frame++) {
        take(&first, world);
        everything_step(&scene, world);
        everything_act(&scene, world);
    }
    take(&second, world);
    return world;
}

static bw_bullet_type_id add_named_type(bw_world *world, float radius) {
    bw_bullet_def def = bw_bullet_def_default();
    def.name = "orb";
    def.radius = radius;
    return add_type(world, &def);
}

static void a_restore_brings_back_the_dead_and_hands_out_the_same_ids(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id old = shoot(world, type, v3(0, 0, 0), v3(2, 0, 0));
    step(world, 0.5);
    take(&first, world);
    const bw_bullet_id young = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_bullet_kill(world, old));
    assert_int_equal(step(world, 1).death_count, 1);

    assert_ok(restore(world, &first));
    assert_int_equal(bw_world_events(world).death_count, 0);
    assert_near(bw_world_time(world), 0.5, 0);
    assert_vec3(get_bullet(world, old).position, 1, 0, 0, 1e-6);
    assert_false(bw_bullet_is_alive(world, young));
    const bw_bullet_id again = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_same_id(again, young);
}

static void events_that_wait_for_the_next_step_roll_back_too(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id early = shoot(world, type, v3(1, 2, 3), v3(0, 0, 0));
    const bw_bullet_id late = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_bullet_kill(world, early));
    take(&first, world);
    assert_ok(bw_bullet_kill(world, late));

    assert_ok(restore(world, &first));
    const bw_events events = step(world, 0);
    assert_int_equal(events.death_count, 1);
    assert_same_id(events.deaths[0].bullet, early);
    assert_vec3(events.deaths[0].position, 1, 2, 3, 0);
}

static void a_late_joiner_gets_the_seed_the_bounds_and_the_parameters(void **state) {
    (void)state;
    bw_world_def def = world_def(16);
    bw_world *joiner = make_world_from(&def);
    def.seed = 77;
    def.has_bounds = true;
    def.bounds_max = v3(8, 8, 8);
    def.simd = BW_SIMD_SCALAR;
    bw_world *host = make_world_from(&def);
    const bw_parameter_id rank = bw_parameter_create(joiner, "rank", 0);
    assert_id(bw_parameter_create(host, "rank", 0.75));
    assert_ok(bw_world_shift_origin(host, v3(1, 0, 0)));
    assert_ok(bw_world_set_time_scale(host, 0.5));

    take(&first, host);
    assert_ok(restore(joiner, &first));
    assert_int_equal(bw_world_get_def(joiner).seed, 77);
    assert_vec3(bw_world_get_def(joiner).bounds_max, 7, 8, 8, 0);
    assert_near(bw_parameter_get(joiner, rank), 0.75, 0);
    assert_near(bw_world_time_scale(joiner), 0.5, 0);
}

static void the_size_follows_what_is_alive_and_not_the_capacity(void **state) {
    (void)state;
    bw_world *small = make_world(16);
    bw_world *large = make_world(100000);
    const bw_layer ring = bw_layer_ring(1000, 1, 1);
    const bw_pattern_id pattern = add_pattern(large, add_plain_type(large, 0.1f), &ring, 1);
    const size_t empty = bw_world_snapshot_size(large);
    assert_int_equal(bw_world_snapshot_size(small), empty);
    assert_in_range(empty, 1, 384);

    const bw_attack_id attack = fire(large, pattern);
    assert_in_range(bw_world_snapshot_size(large), 1000 * 8, 1000 * 64);
    while (get_attack(large, attack).bullets > 1) {
        assert_ok(bw_bullet_kill(large, get_leaf(large, attack, 0)));
    }
    step(large, 0.1);
    assert_in_range(bw_world_snapshot_size(large), empty + 1, empty + 384);
}

static void a_full_world_of_scattered_survivors_is_restored(void **state) {
    (void)state;
    enum { TYPES = 40, BULLETS = 1000 };
    bw_world_def def = world_def(BULLETS);
    def.when_full = BW_FULL_RECYCLE;
    def.max_nodes = 300;
    bw_world *world = make_world_from(&def);
    bw_bullet_type_id types[TYPES];
    for (int i = 0; i < TYPES; i++) {
        types[i] = add_plain_type(world, 0.1f);
    }
    bw_layer layers[] = {bw_layer_ring(4, 1, 1), bw_layer_ring(2, 1, 0),
                         bw_layer_ring(TYPES / 4, 1, 1)};
    layers[2].bullets = types;
    layers[2].bullet_count = TYPES / 4;
    const bw_pattern_id pattern = add_pattern(world, types[0], layers, 3);
    for (int i = 0; i < 3 * BULLETS; i++) {
        shoot(world, types[i % TYPES], v3(i, 0, 0), v3(0, 1, 0));
        if (i % 170 == 0) {
            fire(world, pattern);
        }
    }
    assert_int_equal(bw_world_stats(world).bullets, BULLETS);
    take(&first, world);
    fire(world, pattern);
    step(world, 0.1);
    const uint64_t hash = bw_world_hash(world);

    assert_ok(restore(world, &first));
    fire(world, pattern);
    step(world, 0.1);
    assert_int_equal(bw_world_hash(world), hash);
}

static void a_buffer_that_is_too_small_is_left_alone(void **state) {
    (void)state;
    bw_world *world = make_busy_world();
    static saved buffer;
    buffer = first;
    assert_int_equal(bw_world_snapshot(world, buffer.bytes, second.size - 1), 0);
    assert_refused(world, BW_ERROR_CAPACITY, "capacity");
    assert_memory_equal(buffer.bytes, first.bytes, sizeof buffer.bytes);

    assert_int_equal(bw_world_snapshot(world, buffer.bytes, second.size), second.size);
    assert_memory_equal(buffer.bytes, second.bytes, second.size);
    assert_memory_equal(buffer.bytes + second.size, first.bytes + second.size, 4096);
}

static void null_pointers_and_calls_at_the_wrong_time_are_refused(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    take(&first, world);
    assert_int_equal(bw_world_snapshot_size(NULL), 0);
    assert_int_equal(bw_world_snapshot(NULL, second.bytes, sizeof second.bytes), 0);
    assert_int_equal(restore(NULL, &first), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_world_snapshot(world, NULL, 4096), 0);
    assert_refused(world, BW_ERROR_ARGUMENT, "buffer");
    assert_int_equal(bw_world_restore(world, NULL, first.size), BW_ERROR_ARGUMENT);

    assert_ok(bw_world_step_begin(world, 0.1));
    assert_int_equal(bw_world_snapshot(world, second.bytes, sizeof second.bytes), 0);
    assert_int_equal(restore(world, &first), BW_ERROR_STATE);
    assert_ok(bw_world_step_end(world));
    assert_ok(bw_set_begin(world, "open"));
    assert_int_equal(bw_world_snapshot_size(world), 0);
    assert_int_equal(restore(world, &first), BW_ERROR_STATE);
}

static void every_truncation_is_refused_even_with_its_checksum_repaired(void **state) {
    (void)state;
    bw_world *world = make_busy_world();
    const bw_simd simd = (bw_simd)bw_world_get_def(world).simd;
    const uint32_t hits = bw_world_events(world).hit_count;
    for (size_t size = 1; size < first.size; size++) {
        unsigned char *const cut = malloc(size);
        assert_non_null(cut);
        memcpy(cut, first.bytes, size);
        assert_int_equal(bw_world_restore(world, cut, size), BW_ERROR_DATA);
        if (size >= sizeof(bw_envelope)) {
            bw_snapshot_seal(simd, BW_FOR_SNAPSHOT, cut, size);
            assert_int_equal(bw_world_restore(world, cut, size), BW_ERROR_DATA);
            assert_refused(world, BW_ERROR_DATA, "ends in the middle");
        }
        free(cut);
    }
    assert_int_equal(bw_world_restore(world, first.bytes, 0), BW_ERROR_DATA);
    assert_int_equal(bw_world_restore(world, first.bytes, first.size + 1), BW_ERROR_DATA);
    bw_snapshot_seal(simd, BW_FOR_SNAPSHOT, first.bytes, first.size + 1);
    assert_int_equal(bw_world_restore(world, first.bytes, first.size + 1), BW_ERROR_DATA);
    assert_world_is(world, &second);
    assert_int_equal(bw_world_events(world).hit_count, hits);
}

static void damage_to_any_byte_is_refused(void **state) {
    (void)state;
    bw_world *world = make_busy_world();
    rng random = {3};
    for (size_t i = 0; i < first.size; i++) {
        const unsigned char bit = (unsigned char)(1u << random_below(&random, 8));
        first.bytes[i] ^= bit;
        assert_int_equal(restore(world, &first), BW_ERROR_DATA);
        // The same bit again, in the same lane of the checksum.
        const size_t other = (i + 256) % first.size;
        first.bytes[other] ^= bit;
        assert_int_equal(restore(world, &first), BW_ERROR_DATA);
        first.bytes[other] ^= bit;
        first.bytes[i] ^= bit;
    }
    assert_world_is(world, &second);
    assert_ok(restore(world, &first));
}

static void another_version_of_the_library_is_refused(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    take(&first, world);
    first.bytes[offsetof(bw_envelope, version)]++;
    assert_int_equal(restore(world, &first), BW_ERROR_DATA);
    assert_refused(world, BW_ERROR_DATA, "version");
}

static void other_axes_and_policies_are_refused_by_name(void **state) {
    (void)state;
    static const char *const names[] = {"max_rounds", "up", "forward", "when_full"};
    bw_world_def defs[] = {world_def(16), world_def(16), world_def(16), world_def(16)};
    defs[0].max_rounds = 3;
    defs[1].up = v3(0, 1, 0);
    defs[2].forward = v3(0, 1, 0);
    defs[3].when_full = BW_FULL_RECYCLE;
    take(&first, make_world(16));
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        bw_world *world = make_world_from(&defs[i]);
        assert_int_equal(restore(world, &first), BW_ERROR_DATA);
        assert_refused(world, BW_ERROR_DATA, names[i]);
    }
}

static void a_capacity_that_is_too_small_is_named(void **state) {
    (void)state;
    static const char *const names[] = {"max_bullets", "max_attacks", "max_nodes", "max_emitters",
                                        "max_targets", "max_parts",   "max_beams"};
    make_busy_world();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bw_world_def def = everything_world_def();
        uint32_t *const capacities[] = {&def.max_bullets,  &def.max_attacks, &def.max_nodes,
                                        &def.max_emitters, &def.max_targets, &def.max_parts,
                                        &def.max_beams};
        *capacities[i] = i == 0 ? 1 : 0;
        bw_world *world = make_world_from(&def);
        everything scene;
        assert_true(everything_define(&scene, world));
        assert_int_equal(restore(world, &second), BW_ERROR_DATA);
        assert_refused(world, BW_ERROR_DATA, names[i]);
        free_worlds(NULL);
    }
}

static void spare_capacity_changes_no_id_and_is_there_when_it_is_needed(void **state) {
    (void)state;
    bw_world *worlds[] = {make_world(8), make_world(100)};
    const bw_bullet_type_id type = add_plain_type(worlds[0], 0.1f);
    add_plain_type(worlds[1], 0.1f);
    shoot(worlds[0], type, v3(0, 0, 0), v3(1, 0, 0));
    take(&first, worlds[0]);
    assert_ok(restore(worlds[1], &first));
    for (int i = 0; i < 30; i++) {
        const bw_bullet_id own = shoot(worlds[0], type, v3(0, 0, 0), v3(1, 0, 0));
        const bw_bullet_id other = shoot(worlds[1], type, v3(0, 0, 0), v3(1, 0, 0));
        assert_same_id(own, other);
        assert_ok(bw_bullet_kill(worlds[0], own));
        assert_ok(bw_bullet_kill(worlds[1], other));
    }
    assert_int_equal(bw_world_hash(worlds[0]), bw_world_hash(worlds[1]));
    for (int i = 1; i < 100; i++) {
        shoot(worlds[1], type, v3(0, 0, 0), v3(1, 0, 0));
    }
    assert_int_equal(bw_world_stats(worlds[1]).bullets, 100);
}

enum { ODD_PATTERN, ODD_TYPE, ODD_EMITTER, ODD_MESH, ODD_GROUP, ODD_LOOK, ODD_ORDER, NOT_ODD };

/// A world with a definition of each kind, in which one thing is `odd`. If it `plays`, all are in
/// use, though only the emitter is in flight.
static bw_world *make_defined_world(int odd, bool plays) {
    bw_world *world = make_world(16);
    if (odd == ODD_ORDER) {
        assert_int_not_equal(bw_group_create(world, "unused"), 0);
        assert_int_not_equal(bw_group_create(world, "walls"), 0);
        const bw_layer arc = bw_layer_arc(2, 1, 1, 1);
        add_pattern(world, add_plain_type(world, 0.7f), &arc, 1);
    }
    const uint32_t players = bw_group_create(world, "players");
    const uint32_t walls = bw_group_create(world, "walls");
    bw_bullet_def orb = bw_bullet_def_default();
    orb.name = "orb";
    orb.radius = odd == ODD_TYPE ? 0.2f : 0.1f;
    orb.hurts = odd == ODD_GROUP ? walls : players;
    orb.color = odd == ODD_LOOK ? 0xFF0000FFu : 0x00FF00FFu;
    orb.size.x = odd == ODD_LOOK ? 3 : 1;
    const bw_layer ring = bw_layer_ring(3, 0, odd == ODD_PATTERN ? 2 : 1);
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.name = "gun";
    emitter.pattern = add_pattern(world, add_type(world, &orb), &ring, 1);
    emitter.delay = 0.5;
    emitter.every = odd == ODD_EMITTER ? 20 : 10;
    const bw_emitter_type_id gun = bw_emitter_type_create(world, &emitter);
    const float corners[] = {1, -1, -1, 1, 1, -1, 1, 0, odd == ODD_MESH ? 2.0f : 1.0f};
    bw_mesh_def mesh = bw_mesh_def_default();
    mesh.name = "sail";
    mesh.positions = corners;
    mesh.vertex_count = 3;
    mesh.triangle_count = 1;
    bw_target_def target = bw_target_def_default();
    target.shape = bw_shape_mesh(bw_mesh_create(world, &mesh));
    target.groups = players;
    const bw_fire_def from = bw_fire_def_default();
    if (plays) {
        assert_id(bw_target_create(world, &target));
        assert_id(bw_emitter_start(world, gun, &from));
    }
    return world;
}

static void a_definition_that_is_in_use_and_differs_is_named(void **state) {
    (void)state;
    static const char *const names[] = {"nameless pattern", "bullet type \"orb\"",
                                        "emitter type \"gun\"", "mesh \"sail\"",
                                        "bullet type \"orb\""};
    take(&first, make_defined_world(NOT_ODD, true));
    take(&second, make_defined_world(NOT_ODD, false));
    for (int odd = ODD_PATTERN; odd <= ODD_GROUP; odd++) {
        bw_world *world = make_defined_world(odd, false);
        assert_int_equal(restore(world, &first), BW_ERROR_DATA);
        assert_refused(world, BW_ERROR_DATA, names[odd]);
        assert_ok(restore(world, &second));
    }
}

static void looks_unused_definitions_and_the_order_of_loading_do_not_matter(void **state) {
    (void)state;
    bw_world *original = make_defined_world(NOT_ODD, true);
    take(&first, original);
    assert_int_equal(step(original, 1.75).hit_count, 1);
    for (int odd = ODD_LOOK; odd <= ODD_ORDER; odd++) {
        bw_world *world = make_defined_world(odd, false);
        assert_ok(restore(world, &first));
        const bw_events events = step(world, 1.75);
        assert_int_equal(events.hit_count, 1);
        const bw_bullet_type_id orb = bw_bullet_type_find(world, "orb");
        assert_same_id(events.hits[0].type, orb);
        assert_int_equal(bw_world_hash(world), bw_world_hash(original));
    }
}

typedef enum reader { BY_BULLET, BY_PATTERN, BY_EMITTER, BY_PHASE, BY_NOTHING } reader;

/// An emitter type that has yet to fire, and that leads to a reader of `rank`.
static bw_emitter_type_id add_reader(bw_world *world, reader by, bw_parameter_id rank) {
    bw_bullet_def orb = bw_bullet_def_default();
    orb.formulas = by == BY_BULLET ? "damage = rank" : NULL;
    bw_layer ring = bw_layer_ring(3, 0, 1);
    ring.formulas = by == BY_PATTERN ? "count = 3 + rank" : NULL;
    bw_emitter_def gun = bw_emitter_def_default();
    gun.pattern = add_pattern(world, add_type(world, &orb), &ring, 1);
    gun.delay = 1;
    gun.formulas = by == BY_EMITTER ? "every = 1 + rank" : NULL;
    bw_phase phase = bw_phase_default(bw_emitter_type_create(world, &gun));
    if (by == BY_PHASE) {
        phase.parameter = rank;
        phase.until = BW_UNTIL_ABOVE;
        phase.threshold = 9;
    }
    bw_emitter_def boss = bw_emitter_def_default();
    boss.phases = &phase;
    boss.phase_count = 1;
    return bw_emitter_type_create(world, &boss);
}

static void a_parameter_is_hashed_only_while_something_in_use_can_read_it(void **state) {
    (void)state;
    const bw_fire_def from = bw_fire_def_default();
    for (int by = BY_BULLET; by <= BY_NOTHING; by++) {
        bw_world *world = make_world(16);
        const uint64_t empty = bw_world_hash(world);
        const bw_parameter_id rank = bw_parameter_create(world, "rank", 1);
        const bw_emitter_type_id boss = add_reader(world, (reader)by, rank);
        assert_int_equal(bw_world_hash(world), empty);

        assert_id(bw_emitter_start(world, boss, &from));
        const uint64_t started = bw_world_hash(world);
        assert_id(bw_parameter_create(world, "unused", 5));
        assert_int_equal(bw_world_hash(world), started);
        assert_ok(bw_parameter_set(world, rank, 2));
        assert_int_equal(bw_world_hash(world) == started, by == BY_NOTHING);
    }
}

static void a_parameter_that_only_a_fading_bullet_names_is_not_hashed(void **state) {
    (void)state;
    bw_world *worlds[] = {make_world(16), make_world(16)};
    for (int i = 0; i < 2; i++) {
        const bw_parameter_id rank = bw_parameter_create(worlds[i], "rank", 1);
        bw_bullet_def orb = bw_bullet_def_default();
        orb.formulas = "damage = rank";
        const bw_look look = {.fade_out = 5.0f * (float)i};
        orb.look = &look;
        const bw_bullet_id shot =
            shoot(worlds[i], add_type(worlds[i], &orb), v3(0, 0, 0), v3(0, 0, 0));
        const uint64_t before = bw_world_hash(worlds[i]);
        assert_ok(bw_parameter_set(worlds[i], rank, 2));
        assert_int_not_equal(bw_world_hash(worlds[i]), before);
        assert_ok(bw_bullet_kill(worlds[i], shot));
        step(worlds[i], 0.1);
    }
    assert_int_equal(bw_world_hash(worlds[0]), bw_world_hash(worlds[1]));
}

static void an_unused_type_that_homes_does_not_slice_a_long_step(void **state) {
    (void)state;
    bw_world *worlds[] = {make_defined_world(NOT_ODD, true), make_defined_world(NOT_ODD, true)};
    bw_bullet_def missile = bw_bullet_def_default();
    missile.steering.homing = 1;
    const bw_bullet_type_id type = add_type(worlds[1], &missile);
    for (int i = 0; i < 2; i++) {
        step(worlds[i], 0.75);
        assert_int_equal(bw_world_stats(worlds[i]).moved, 3);
    }
    assert_int_equal(bw_world_hash(worlds[0]), bw_world_hash(worlds[1]));
    const bw_shot shot = bw_shot_default();
    assert_id(bw_bullet_shoot_after(worlds[1], type, &shot, 1));
    step(worlds[1], 0.25);
    assert_true(bw_world_stats(worlds[1]).moved > 3);
}

static void an_unused_shootable_type_does_not_change_the_order_of_deaths(void **state) {
    (void)state;
    bw_events events[2];
    for (uint32_t i = 0; i < 2; i++) {
        bw_world *world = make_world(16);
        bw_bullet_traits traits = bw_bullet_traits_default();
        traits.shootable.group = i;
        bw_bullet_def def = bw_bullet_def_default();
        def.traits = &traits;
        add_type(world, &def);
        def = bw_bullet_def_default();
        def.lifetime = 2;
        bw_change change = bw_change_default(BW_TRIGGER_TIME);
        change.at = 1;
        change.effects.become = add_type(world, &def);
        def.changes = &change;
        def.change_count = 1;
        const bw_bullet_type_id type = add_type(world, &def);
        // The later shot is the first to change.
        bw_shot shot = bw_shot_default();
        assert_id(bw_bullet_shoot(world, type, &shot));
        shot.age = 0.25f;
        assert_id(bw_bullet_shoot(world, type, &shot));
        step(world, 0.5);
        step(world, 1);
        events[i] = step(world, 2);
        assert_int_equal(events[i].death_count, 2);
    }
    assert_same_id(events[0].deaths[0].bullet, events[1].deaths[0].bullet);
}

static void nameless_types_that_differ_only_in_looks_keep_their_bullets(void **state) {
    (void)state;
    bw_world *worlds[] = {make_world(16), make_world(16)};
    add_plain_type(worlds[1], 5);
    bw_bullet_type_id types[2][3];
    bw_bullet_id bullets[3];
    for (uint32_t i = 0; i < 3; i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.color = i;
        types[0][i] = add_type(worlds[0], &def);
        types[1][i] = add_type(worlds[1], &def);
        bullets[i] = shoot(worlds[0], types[0][i], v3(0, 0, 0), v3(0, 0, 0));
    }
    take(&first, worlds[0]);
    assert_ok(restore(worlds[1], &first));
    for (int i = 0; i < 3; i++) {
        const bw_bullet_type_id type = get_bullet(worlds[1], bullets[i]).type;
        assert_same_id(type, types[1][i]);
    }
}

static void reloading_the_same_numbers_spoils_no_snapshot(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_bullet_id old = shoot(world, add_named_type(world, 1), v3(0, 0, 0), v3(1, 0, 0));
    take(&first, world);
    const bw_bullet_id young = shoot(world, add_named_type(world, 1), v3(0, 0, 0), v3(1, 0, 0));
    take(&second, world);
    const uint64_t hash = bw_world_hash(world);
    assert_ok(bw_bullet_kill(world, old));
    assert_int_equal(bw_world_stats(world).bullet_types, 1);
    assert_ok(restore(world, &first));
    assert_true(bw_bullet_is_alive(world, old));
    assert_ok(restore(world, &second));
    assert_true(bw_bullet_is_alive(world, old) && bw_bullet_is_alive(world, young));
    assert_int_equal(bw_world_hash(world), hash);
}

static void a_world_that_has_reloaded_can_be_joined_by_one_that_has_not(void **state) {
    (void)state;
    bw_world *host = make_world(16);
    add_named_type(host, 1);
    const bw_bullet_id bullet = shoot(host, add_named_type(host, 2), v3(0, 0, 0), v3(1, 0, 0));
    bw_world *joiner = make_world(16);
    add_named_type(joiner, 2);
    take(&first, host);
    assert_ok(restore(joiner, &first));
    assert_near(get_bullet(joiner, bullet).radius, 2, 0);
    assert_int_equal(bw_world_hash(joiner), bw_world_hash(host));
}

static void a_replaced_definition_is_restored_for_as_long_as_the_world_has_it(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_bullet_id old = shoot(world, add_named_type(world, 1), v3(0, 0, 0), v3(1, 0, 0));
    const bw_bullet_id young = shoot(world, add_named_type(world, 2), v3(0, 0, 0), v3(1, 0, 0));
    take(&first, world);
    step(world, 1);
    assert_ok(restore(world, &first));
    assert_near(get_bullet(world, old).radius, 1, 0);
    assert_near(get_bullet(world, young).radius, 2, 0);

    assert_ok(bw_bullet_kill(world, old));
    assert_int_equal(bw_world_stats(world).bullet_types, 1);
    assert_int_equal(restore(world, &first), BW_ERROR_DATA);
    assert_refused(world, BW_ERROR_DATA, "a replaced version of bullet type \"orb\"");
}

static void a_restore_frees_the_replaced_definitions_that_it_leaves_unused(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_bullet_type_id type = add_named_type(world, 1);
    const uint32_t bytes = bw_world_stats(world).definition_bytes;
    take(&first, world);
    shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    add_named_type(world, 1);
    assert_int_equal(bw_world_stats(world).bullet_types, 2);
    assert_ok(restore(world, &first));
    assert_int_equal(bw_world_stats(world).bullet_types, 1);
    assert_int_equal(bw_world_stats(world).definition_bytes, bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_restore_brings_back_the_dead_and_hands_out_the_same_ids),
        WORLD_TEST(events_that_wait_for_the_next_step_roll_back_too),
        WORLD_TEST(a_late_joiner_gets_the_seed_the_bounds_and_the_parameters),
        WORLD_TEST(the_size_follows_what_is_alive_and_not_the_capacity),
        WORLD_TEST(a_full_world_of_scattered_survivors_is_restored),
        WORLD_TEST(a_buffer_that_is_too_small_is_left_alone),
        WORLD_TEST(null_pointers_and_calls_at_the_wrong_time_are_refused),
        WORLD_TEST(every_truncation_is_refused_even_with_its_checksum_repaired),
        WORLD_TEST(damage_to_any_byte_is_refused),
        WORLD_TEST(another_version_of_the_library_is_refused),
        WORLD_TEST(other_axes_and_policies_are_refused_by_name),
        WORLD_TEST(a_capacity_that_is_too_small_is_named),
        WORLD_TEST(spare_capacity_changes_no_id_and_is_there_when_it_is_needed),
        WORLD_TEST(a_definition_that_is_in_use_and_differs_is_named),
        WORLD_TEST(looks_unused_definitions_and_the_order_of_loading_do_not_matter),
        WORLD_TEST(a_parameter_is_hashed_only_while_something_in_use_can_read_it),
        WORLD_TEST(a_parameter_that_only_a_fading_bullet_names_is_not_hashed),
        WORLD_TEST(an_unused_type_that_homes_does_not_slice_a_long_step),
        WORLD_TEST(an_unused_shootable_type_does_not_change_the_order_of_deaths),
        WORLD_TEST(nameless_types_that_differ_only_in_looks_keep_their_bullets),
        WORLD_TEST(reloading_the_same_numbers_spoils_no_snapshot),
        WORLD_TEST(a_world_that_has_reloaded_can_be_joined_by_one_that_has_not),
        WORLD_TEST(a_replaced_definition_is_restored_for_as_long_as_the_world_has_it),
        WORLD_TEST(a_restore_frees_the_replaced_definitions_that_it_leaves_unused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
