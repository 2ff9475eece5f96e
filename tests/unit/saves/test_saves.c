// What a save keeps, what the host is told, and how saves and checkpoints are refused.
#include "everything.h"
#include "support.h"

#include "world/storage/snapshot.h"

#include <stdlib.h>
#include <string.h>

typedef struct kept {
    size_t size;
    unsigned char bytes[1 << 18];
} kept;

static kept first, second;

static void save(kept *into, bw_world *world) {
    into->size = bw_world_save(world, into->bytes, sizeof into->bytes);
    assert_int_not_equal(into->size, 0);
}

static bw_load_report report;

static bw_result load(bw_world *world, const kept *from) {
    return bw_world_load(world, from->bytes, from->size, &report);
}

static void seal(kept *forged) {
    bw_snapshot_seal(BW_SIMD_SCALAR, BW_FOR_SAVE, forged->bytes, forged->size);
}

static bw_bullet_type_id add_orb(bw_world *world, float radius) {
    bw_bullet_def def = bw_bullet_def_default();
    def.name = "orb";
    def.radius = radius;
    def.lifetime = 1;
    return add_type(world, &def);
}

static void every_old_version_finishes_as_it_was_and_is_then_freed(void **state) {
    (void)state;
    bw_world *old = make_world(16);
    const bw_bullet_id small = shoot(old, add_orb(old, 1), v3(0, 0, 0), v3(1, 0, 0));
    const bw_bullet_id large = shoot(old, add_orb(old, 2), v3(0, 0, 0), v3(1, 0, 0));
    save(&first, old);

    bw_world *world = make_world(16);
    add_plain_type(world, 0);
    const bw_bullet_type_id orb = add_orb(world, 3);
    const uint32_t bytes = bw_world_stats(world).definition_bytes;
    assert_ok(load(world, &first));
    assert_string_equal(report.text, "bullet type \"orb\" has changed\n");
    assert_near(get_bullet(world, small).radius, 1, 0);
    assert_near(get_bullet(world, large).radius, 2, 0);
    assert_same_id(get_bullet(world, small).type, orb);
    assert_near(get_bullet(world, shoot(world, orb, v3(0, 0, 0), v3(0, 0, 0))).radius, 3, 0);

    // They go on into the next save.
    save(&second, world);
    assert_ok(load(old, &second));
    assert_near(get_bullet(old, small).radius, 1, 0);
    step(world, 2);
    assert_int_equal(bw_world_stats(world).bullet_types, 2);
    assert_int_equal(bw_world_stats(world).definition_bytes, bytes);
}

static void a_type_that_has_gone_can_be_read_but_not_shot(void **state) {
    (void)state;
    bw_world *old = make_world(16);
    const bw_bullet_id bullet = shoot(old, add_orb(old, 1), v3(0, 0, 0), v3(1, 0, 0));
    const bw_mesh_id mesh = add_box_mesh(old, v3(2, 2, 2));
    add_target(old, bw_shape_mesh(mesh), v3(2.5, 0, 0));
    save(&first, old);
    bw_world *world = make_world(16);
    assert_ok(load(world, &first));
    assert_int_equal(report.removed, 2);
    const bw_bullet_type_id type = get_bullet(world, bullet).type;
    bw_bullet_def def;
    assert_ok(bw_bullet_type_get(world, type, &def));
    assert_string_equal(def.name, "orb");
    const bw_shot shot = bw_shot_default();
    assert_null_id(bw_bullet_shoot(world, type, &shot));
    const bw_events events = step(world, 0.75);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.5, 1e-5);
}

static bw_bullet_type_id add_orb_in(bw_world *world, const char *set, float radius) {
    assert_ok(bw_set_begin(world, set));
    const bw_bullet_type_id orb = add_orb(world, radius);
    assert_ok(bw_set_commit(world));
    return orb;
}

static void a_name_means_its_own_sets_definition_unless_that_set_has_moved(void **state) {
    (void)state;
    bw_world *old = make_world(16);
    const bw_bullet_id bullet = shoot(old, add_orb_in(old, "a", 1), v3(0, 0, 0), v3(1, 0, 0));
    save(&first, old);
    bw_world *both = make_world(16);
    const bw_bullet_type_id own = add_orb_in(both, "a", 1);
    add_orb_in(both, "b", 1);
    assert_ok(load(both, &first));
    assert_same_id(get_bullet(both, bullet).type, own);

    bw_world *moved = make_world(16);
    const bw_bullet_type_id elsewhere = add_orb_in(moved, "elsewhere/a", 1);
    assert_ok(load(moved, &first));
    assert_same_id(get_bullet(moved, bullet).type, elsewhere);
    assert_string_equal(report.text, "");
}

static void bullets_get_new_ids_in_a_pool_that_their_old_ones_do_not_fit(void **state) {
    (void)state;
    bw_world *old = make_world(100);
    const bw_bullet_type_id type = add_orb(old, 0.1f);
    const bw_layer ring = bw_layer_ring(3, 1, 0);
    const bw_pattern_id pattern = add_pattern(old, type, &ring, 1);
    bw_bullet_id ids[90];
    for (int i = 0; i < 90; i++) {
        ids[i] = shoot(old, type, v3(i, 0, 0), v3(0, 0, 0));
        assert_true(i % 30 == 29 || bw_bullet_kill(old, ids[i]) == BW_OK);
    }
    const bw_attack_id attack = fire(old, pattern);
    const bw_beam_def ribbon = bw_beam_def_default();
    const bw_beam_id beam = bw_beam_follow(old, &ribbon, ids[59]);
    save(&first, old);

    bw_world *world = make_world(5);
    assert_int_equal(load(world, &first), BW_ERROR_CAPACITY);
    assert_refused(world, BW_ERROR_CAPACITY, "max_bullets is 5, but the save needs at least 6");
    world = make_world(6);
    assert_ok(load(world, &first));
    assert_true(report.renumbered);
    for (int i = 0; i < 90; i++) {
        const bw_bullet_id now = bw_world_loaded_bullet(world, ids[i]);
        assert_int_equal(now.generation != 0, i % 30 == 29);
        assert_true(now.generation == 0 || get_bullet(world, now).position.x == (float)i);
    }
    bw_beam_state followed;
    assert_ok(bw_beam_get(world, beam, &followed));
    assert_near(get_bullet(world, followed.head).position.x, 59, 0);
    assert_vec3(get_bullet(world, get_leaf(world, attack, 0)).position, 1, 0, 0, 1e-6);
    assert_int_equal(step(world, 0.1).death_count, 87);
    assert_null_id(bw_world_loaded_bullet(world, ids[29]));
    assert_refused(world, BW_ERROR_STATE, "stepped");
}

static void a_refusal_takes_back_the_names_and_versions_that_it_had_made(void **state) {
    (void)state;
    bw_world *old = make_world(16);
    assert_int_not_equal(bw_group_create(old, "players"), 0);
    assert_id(bw_parameter_create(old, "rank", 1));
    shoot(old, add_orb(old, 1), v3(0, 0, 0), v3(1, 0, 0));
    add_target(old, bw_shape_sphere(1), v3(9, 0, 0));
    save(&first, old);
    bw_world_def defs[] = {world_def(16), world_def(16), world_def(16)};
    static const char *const names[] = {"max_targets", "max_bullet_types", "max_definition_bytes"};
    defs[0].max_targets = defs[1].max_bullet_types = 0;
    defs[2].max_definition_bytes = 64;
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        bw_world *world = make_world_from(&defs[i]);
        assert_int_equal(load(world, &first), BW_ERROR_CAPACITY);
        assert_refused(world, BW_ERROR_CAPACITY, names[i]);
        assert_int_equal(bw_group_find(world, "players"), 0);
        assert_null_id(bw_parameter_find(world, "rank"));
        assert_int_equal(bw_world_stats(world).definition_bytes, 0);
        assert_int_equal(report.removed, 0);
    }
}

static void a_cut_or_damaged_save_leaves_the_world_untouched(void **state) {
    (void)state;
    bw_world_def def = everything_world_def();
    def.max_bullets = 40;
    bw_world *world = make_world_from(&def);
    everything scene;
    assert_true(everything_begin(&scene, world));
    for (int frame = 0; frame < 30; frame++) {
        save(&first, world);
        everything_step(&scene, world);
        everything_act(&scene, world);
    }
    save(&second, world);
    for (size_t i = 0; i < first.size; i += i < 100 ? 1 : 37) {
        unsigned char *const cut = malloc(i + 1); // So that a sanitizer sees where it ends.
        assert_non_null(cut);
        memcpy(cut, first.bytes, i);
        assert_int_equal(bw_world_load(world, cut, i, NULL), BW_ERROR_DATA);
        free(cut);
        first.bytes[i] ^= 4;
        assert_int_equal(load(world, &first), BW_ERROR_DATA);
        first.bytes[i] ^= 4;
    }
    assert_int_equal(bw_world_restore(world, first.bytes, first.size), BW_ERROR_DATA);
    assert_refused(world, BW_ERROR_DATA, "does not begin as a snapshot");
    first.bytes[offsetof(bw_envelope, version)]++;
    assert_int_equal(load(world, &first), BW_ERROR_DATA);
    assert_refused(world, BW_ERROR_DATA, "format 2");
    save(&first, world);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.bytes, second.bytes, first.size);
}

// These two are as docs/saves.md describes them.

static uint64_t fnv(const void *data, size_t size) {
    uint64_t hash = 14695981039346656037u;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)data)[i]) * 1099511628211u;
    }
    return hash;
}

/// The offset of the first chunk with this name.
static size_t find_chunk(const kept *in, const char *name) {
    const uint32_t tag = (uint32_t)fnv(name, strlen(name));
    size_t at = 0;
    while (memcmp(in->bytes + at, &tag, sizeof tag) != 0) {
        assert_true(++at < in->size);
    }
    return at;
}

static void a_missing_section_is_empty_and_an_unknown_member_is_refused(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_beam_def laser = bw_beam_def_default();
    const bw_fire_def from = bw_fire_def_default();
    const bw_beam_id beam = bw_beam_fire(world, &laser, &from);
    save(&first, world);
    const uint64_t envelope[] = {0x176737762u, first.size, fnv(first.bytes + 24, first.size - 24)};
    assert_memory_equal(first.bytes, envelope, sizeof envelope);

    second = first;
    second.bytes[find_chunk(&second, "def.length")]++;
    seal(&second);
    assert_int_equal(load(world, &second), BW_ERROR_DATA);
    assert_refused(world, BW_ERROR_DATA, "a beam with something that this release does not know");

    const size_t at = find_chunk(&first, "beams");
    const size_t size = 8 + bw_word_at(first.bytes + at, 1);
    first.size -= size;
    memmove(first.bytes + at, first.bytes + at + size, first.size - at);
    seal(&first);
    assert_ok(load(world, &first));
    assert_false(bw_beam_is_alive(world, beam));
}

static void checkpoint(kept *into, bw_world *world) {
    into->size = bw_world_checkpoint(world, into->bytes, sizeof into->bytes);
    assert_int_equal(into->size, bw_world_checkpoint_size(world));
}

static void a_checkpoint_is_its_own_worlds_and_needs_its_versions(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_bullet_id old = shoot(world, add_orb(world, 1), v3(0, 0, 0), v3(1, 0, 0));
    checkpoint(&first, world);
    assert_int_equal(bw_world_checkpoint(world, second.bytes, first.size - 1), 0);
    assert_refused(world, BW_ERROR_CAPACITY, "checkpoint needs");
    assert_int_equal(bw_world_roll_back(make_world(16), first.bytes, first.size), BW_ERROR_DATA);
    assert_int_equal(bw_world_roll_back(world, first.bytes, first.size - 1), BW_ERROR_DATA);
    assert_int_equal(bw_world_roll_back(world, NULL, first.size), BW_ERROR_ARGUMENT);

    add_orb(world, 2);
    assert_ok(bw_world_roll_back(world, first.bytes, first.size));
    assert_near(get_bullet(world, old).radius, 1, 0);
    assert_ok(bw_bullet_kill(world, old));
    add_orb(world, 3);
    assert_int_equal(bw_world_roll_back(world, first.bytes, first.size), BW_ERROR_DATA);
    assert_refused(world, BW_ERROR_DATA, "bullet type \"orb\"");
    assert_int_equal(bw_world_restore_count(world), 1);
}

static void a_checkpoint_follows_what_is_alive_and_not_what_has_been(void **state) {
    (void)state;
    bw_world *world = make_world(20000);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer layers[] = {bw_layer_ring(3, 1, 1), bw_layer_ring(2, 1, 0),
                               bw_layer_ring(3000, 1, 0)};
    const bw_attack_id crowd = fire(world, add_pattern(world, type, layers, 3));
    const bw_attack_id few = fire(world, add_pattern(world, type, layers, 2));
    assert_ok(bw_attack_implode(world, crowd));
    step(world, 0.1);
    const uint64_t hash = bw_world_hash(world);
    checkpoint(&first, world);
    assert_true(first.size < 1 << 15);
    assert_ok(bw_bullet_kill(world, get_leaf(world, few, 3)));
    assert_ok(bw_world_roll_back(world, first.bytes, first.size));
    assert_int_equal(bw_world_hash(world), hash);
    assert_ok(bw_attack_implode(world, few));
    assert_int_equal(bw_world_stats(world).nodes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_old_version_finishes_as_it_was_and_is_then_freed),
        WORLD_TEST(a_type_that_has_gone_can_be_read_but_not_shot),
        WORLD_TEST(a_name_means_its_own_sets_definition_unless_that_set_has_moved),
        WORLD_TEST(bullets_get_new_ids_in_a_pool_that_their_old_ones_do_not_fit),
        WORLD_TEST(a_refusal_takes_back_the_names_and_versions_that_it_had_made),
        WORLD_TEST(a_cut_or_damaged_save_leaves_the_world_untouched),
        WORLD_TEST(a_missing_section_is_empty_and_an_unknown_member_is_refused),
        WORLD_TEST(a_checkpoint_is_its_own_worlds_and_needs_its_versions),
        WORLD_TEST(a_checkpoint_follows_what_is_alive_and_not_what_has_been),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
