// A snapshot of a state that no calls could lead to is refused, though its checksum is right.
//
// Each test corrupts a world from inside and takes a snapshot of it, so none knows the format.
#include "support.h"

#include "world/storage/snapshot.h"

#include <math.h>

/// A world with one of everything, and its parts.
typedef struct specimen {
    bw_world *world;
    uint32_t free_row, leaf_rows[2];
    bw_record *record; ///< Of the free bullet.
    bw_attack *attack;
    bw_attack_extra *extra;
    bw_piece *target, *part;
    bw_emitter *emitter, *delayed;
    bw_run *root, *phase;
    bw_beam *beam;
    bw_death_event *death;
    bw_attack_end_event *attack_end;
} specimen;

static bw_emitter_type_id add_phased_type(bw_world *world, bw_pattern_id pattern) {
    bw_emitter_def volleys = bw_emitter_def_default();
    volleys.pattern = pattern;
    volleys.delay = 5;
    const bw_phase phase = bw_phase_default(bw_emitter_type_create(world, &volleys));
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = &phase;
    def.phase_count = 1;
    return bw_emitter_type_create(world, &def);
}

static specimen make_specimen(void) {
    bw_world_def def = world_def(32);
    def.max_nodes = 10;
    bw_world *world = make_world_from(&def);
    assert_id(bw_parameter_create(world, "rank", 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_variation more = {.field = BW_FIELD_COUNT, .per_volley = 1};
    bw_layer layers[] = {bw_layer_ring(3, 1, 1), bw_layer_ring(2, 1, 0)};
    layers[0].variations = &more;
    layers[0].variation_count = 1;
    layers[0].formulas = "count = 3 + rank";
    const bw_pattern_id pattern = add_pattern(world, type, layers, 2);

    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(50, 0, 0));
    const bw_part_id part = add_part(world, target, bw_shape_box(1, 1, 1), v3(1, 0, 0));
    const bw_pattern_id single = add_pattern(world, type, NULL, 0);
    const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    const bw_fire_def from = bw_fire_def_default();
    const bw_emitter_id emitter = bw_emitter_start(world, add_phased_type(world, pattern), &from);
    const bw_emitter_id delayed = bw_attack_fire_after(world, pattern, &from, 9);
    const bw_beam_def laser = bw_beam_def_default();
    const bw_beam_id beam = bw_beam_follow(world, &laser, bullet);
    step(world, 0.1);
    assert_ok(bw_attack_implode(world, fire(world, single)));
    const bw_attack_id attack = fire(world, pattern);
    assert_ok(bw_attack_attach(world, attack, target, part, bw_transform_at(0, 0, 0)));
    assert_ok(bw_bullet_kill(world, shoot(world, type, v3(0, 0, 0), v3(0, 0, 0))));

    bw_rows *const rows = &world->bullets.rows;
    bw_run *const runs = world->emitters.schedules.runs;
    world->after_change = NULL; // It is about to be corrupted.
    return (specimen){.world = world,
                      .free_row = bw_rows_find(rows, bullet),
                      .leaf_rows = {bw_rows_find(rows, get_leaf(world, attack, 0)),
                                    bw_rows_find(rows, get_leaf(world, attack, 5))},
                      .record = &rows->records[bw_rows_find(rows, bullet)],
                      .attack = &world->bullets.attacks.items[attack.index],
                      .extra = &world->bullets.attacks.extras[attack.index],
                      .target = &world->targets.pieces[target.index],
                      .part = &world->targets.pieces[bw_part_piece(&world->targets, part.index)],
                      .emitter = &world->emitters.items[emitter.index],
                      .delayed = &world->emitters.items[delayed.index],
                      .root = &runs[emitter.index],
                      .phase = &runs[runs[emitter.index].child],
                      .beam = &world->beams.items[beam.index],
                      .death = world->events.open.items[BW_EVENT_DEATH],
                      .attack_end = world->events.open.items[BW_EVENT_ATTACK_END]};
}

/// Restores a sound world from a snapshot of a specimen, and returns that world. A save of it must
/// fare the same.
static bw_world *restore_from(const specimen *it) {
    static unsigned char snapshot[16384];
    bw_world *loaded = make_specimen().world;
    const bw_result result =
        bw_world_load(loaded, snapshot, bw_world_save(it->world, snapshot, sizeof snapshot), NULL);
    const size_t size = bw_world_snapshot(it->world, snapshot, sizeof snapshot);
    assert_int_not_equal(size, 0);
    bw_world *world = make_specimen().world;
    const uint64_t hash = bw_world_hash(world);
    assert_int_equal(bw_world_restore(world, snapshot, size) == BW_OK, result == BW_OK);
    assert_int_equal(bw_world_hash(loaded), hash);
    assert_int_equal(bw_world_hash(world), hash);
    return world;
}

/// After `corruption` of a new specimen, called `it`, a restore is refused with `words`.
#define assert_caught(corruption, words)                                                           \
    it = make_specimen();                                                                          \
    (corruption);                                                                                  \
    assert_refused(restore_from(&it), BW_ERROR_DATA, (words));                                     \
    free_worlds(NULL)

static specimen it;

static void the_specimen_itself_is_accepted(void **state) {
    (void)state;
    it = make_specimen();
    assert_int_equal(bw_world_last_error(restore_from(&it))->code, BW_OK);
}

static void impossible_clocks_bounds_and_parameters_are_refused(void **state) {
    (void)state;
    assert_caught(it.world->env.step.end = INT64_MAX, "a clock");
    assert_caught(it.world->env.step.start = -1, "a clock");
    assert_caught(it.world->env.time_scale = -1, "a clock");
    assert_caught((it.world->env.def.has_bounds = true, it.world->env.def.bounds_min.y = 1),
                  "bounds");
    assert_caught(it.world->parameters.values[0] = (double)NAN, "a parameter");
}

static void impossible_events_are_refused(void **state) {
    (void)state;
    assert_caught(it.death->cause = 6, "an event");
    assert_caught(it.attack_end->attack.index = 32, "max_attacks");
    assert_caught(it.death->position.x = NAN, "an event");
}

static void impossible_ids_of_bullets_are_refused(void **state) {
    (void)state;
    assert_caught(it.world->bullets.rows.ring.cursor = 33, "next bullet id");
    assert_caught(it.world->bullets.rows.ring.lap = 0, "next bullet id");
    assert_caught((it.record->id.index = 32, it.world->bullets.rows.ring.lap = 2), "a bullet");
    assert_caught(it.record->id.generation = 0, "a bullet");
    assert_caught(it.record->id.generation = 2, "a bullet");
    assert_caught(it.record->id = it.world->bullets.rows.records[it.leaf_rows[0]].id, "a bullet");
}

static void stick(uint32_t generation, bool is_watched) {
    bw_row_edit_cold(&it.world->bullets.rows, it.free_row)->generation = generation;
    it.record->flags |= BW_STUCK;
    bw_bit_put(it.world->bullets.rows.masks[BW_WATCHED], it.free_row, is_watched);
}

static void impossible_bullets_are_refused(void **state) {
    (void)state;
    assert_caught(it.world->bullets.rows.born[it.free_row] = INT64_MIN, "a bullet");
    assert_caught(it.record->flags = BW_STUCK | BW_ROLLED, "a bullet");
    assert_caught(it.world->bullets.rows.records[it.leaf_rows[0]].flags = BW_LANDED, "a bullet");
    assert_caught(bw_row_edit_cold(&it.world->bullets.rows, it.free_row)->scale = -1, "a bullet");
    assert_caught(stick(0, true), "a bullet");
    assert_caught(stick(7, false), "a bullet");
    assert_caught(it.world->bullets.rows.vy[it.free_row] = INFINITY, "course");
    assert_caught(it.world->bullets.rows.anchor[it.free_row] = 1e15, "course");
}

static void impossible_attacks_are_refused(void **state) {
    (void)state;
    assert_caught(it.attack->since = BW_NEVER, "an attack");
    assert_caught(it.attack->age = -1, "an attack");
    assert_caught(it.attack->time_scale = NAN, "an attack");
    assert_caught(it.attack->pose.rotation.w = 0, "an attack");
    assert_caught(it.extra->arguments.parameters[0] = (double)NAN, "an attack");
    assert_caught(it.extra->route.pace = -1, "an attack");
    assert_caught(it.extra->carrier_generation = 0, "attachment");
    assert_caught((it.extra->attachment = BW_ATTACHMENT_FOLLOWING, it.extra->carrier = 9),
                  "attachment");
    assert_caught(it.extra->attachment = 5, "attachment");
}

static void leaves_that_their_pattern_or_the_pool_has_no_room_for_are_refused(void **state) {
    (void)state;
    assert_caught(it.world->bullets.rows.leaf[it.leaf_rows[1]] = 6, "leaf");
    assert_caught(it.world->bullets.rows.leaf[it.leaf_rows[1]] = 4, "leaf");
    assert_caught(it.world->bullets.rows.owner[it.leaf_rows[1]] += 1, "leaf");
    assert_caught(it.extra->arguments.parameters[0] = -1, "leaf");
    assert_caught(it.extra->arguments.volley = 1000000000, "leaf");
    assert_caught(
        (it.extra->arguments.volley = 1, it.world->bullets.rows.leaf[it.leaf_rows[1]] = 7),
        "nodes");
}

enum { MANY = 75 };

/// Whether its twin takes the snapshot of a world.
static bool takes_snapshot(const bw_world *world, bw_world *twin) {
    static unsigned char snapshot[32768];
    const size_t size = (size_t)bw_snapshot_write(world, BW_FOR_SNAPSHOT, NULL);
    assert_in_range(size, 1, sizeof snapshot);
    (void)bw_snapshot_write(world, BW_FOR_SNAPSHOT, snapshot);
    return bw_world_restore(twin, snapshot, size) == BW_OK;
}

/// Says whether a snapshot is taken while `place` has `value`.
#define assert_verdict(type, place, value, verdict)                                                \
    do {                                                                                           \
        const type old = (place);                                                                  \
        (place) = (value);                                                                         \
        assert_int_equal(takes_snapshot(worlds[0], worlds[1]), verdict);                           \
        (place) = old;                                                                             \
    } while (0)

static void a_fault_is_found_in_any_of_many_bullets_at_each_simd_level(void **state) {
    (void)state;
    static const bw_simd levels[] = {BW_SIMD_SCALAR, BW_SIMD_BEST};
    for (size_t level = 0; level < BW_COUNT_OF(levels); level++) {
        bw_world_def def = world_def(256);
        def.simd = levels[level];
        bw_world *const worlds[] = {make_world_from(&def), make_world_from(&def)};
        bw_bullet_id shots[MANY];
        bw_attack_id attack = {0, 0};
        for (int k = 1; k >= 0; k--) {
            const bw_bullet_type_id type = add_plain_type(worlds[k], 0.1f);
            const bw_layer ring = bw_layer_ring(MANY, 1, 1);
            attack = fire(worlds[k], add_pattern(worlds[k], type, &ring, 1));
            for (int i = 0; i < MANY; i++) {
                shots[i] = shoot(worlds[k], type, v3(0, 0, 0), v3(1, 0, 0));
            }
        }
        bw_rows *const rows = &worlds[0]->bullets.rows;
        const bw_ticks now = worlds[0]->env.step.end;
        for (uint32_t i = 0; i < MANY; i++) {
            bw_record *const shot = &rows->records[bw_rows_find(rows, shots[i])];
            const uint32_t leaf = bw_rows_find(rows, get_leaf(worlds[0], attack, i));
            assert_verdict(bw_ticks, rows->born[shot - rows->records], now, true);
            assert_verdict(bw_ticks, rows->born[shot - rows->records], now + 1, false);
            assert_verdict(bw_ticks, rows->born[shot - rows->records], -BW_NEVER, true);
            assert_verdict(bw_ticks, rows->born[shot - rows->records], -BW_NEVER - 1, false);
            assert_verdict(uint32_t, shot->id.generation, 0, false);
            assert_verdict(uint32_t, shot->id.generation, 2, false);
            assert_verdict(uint32_t, shot->id.index, shots[(i + 1) % MANY].index, false);
            assert_verdict(uint32_t, shot->id.index, i, false);
            assert_verdict(uint8_t, shot->flags, BW_STUCK, false);
            assert_verdict(uint32_t, rows->leaf[leaf], i + 1, false);
            assert_verdict(uint32_t, rows->leaf[leaf], i - 1, false);
        }
    }
}

static void impossible_targets_and_parts_are_refused(void **state) {
    (void)state;
    assert_caught(it.target->solid.kind = 7, "a target");
    assert_caught(it.target->solid.kind = BW_SHAPE_MESH, "a target");
    assert_caught(it.target->solid.radius = 0, "a target");
    assert_caught(it.target->solid.b.x = 3, "a target");
    assert_caught(it.target->to.position.x = 51, "a target");
    assert_caught(it.target->health = NAN, "a target");
    assert_caught(it.world->targets.items[0].graze_radius = -1, "a target");
    assert_caught(it.part->solid.kind = BW_SHAPE_PLANE, "a part");
    assert_caught(it.part->from.position.z = it.part->to.position.z = 1e20f, "a part");
}

static void impossible_emitters_are_refused(void **state) {
    (void)state;
    assert_caught(it.root->phase = 2, "schedule");
    assert_caught(it.root->due = 0, "schedule");
    assert_caught(it.root->type = BW_NONE, "schedule");
    assert_caught(it.phase->role = 1, "schedule");
    assert_caught(it.phase->remainder = (double)NAN, "schedule");
    assert_caught(it.emitter->clock = INT64_MIN, "an emitter that");
    assert_caught(it.emitter->mount.to.rotation.x = 1, "an emitter that");
    assert_caught(it.delayed->load.pattern.generation = 0, "an emitter that");
}

static void impossible_beams_are_refused(void **state) {
    (void)state;
    assert_caught(it.beam->def.length = -1, "a beam");
    assert_caught(it.beam->track.count = BW_MAX_BEAM_POINTS, "a beam");
    assert_caught(it.beam->track.moments[1] = it.beam->track.moments[0], "a beam");
    assert_caught(it.beam->track.count = 0, "a beam");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_specimen_itself_is_accepted),
        WORLD_TEST(impossible_clocks_bounds_and_parameters_are_refused),
        WORLD_TEST(impossible_events_are_refused),
        WORLD_TEST(impossible_ids_of_bullets_are_refused),
        WORLD_TEST(impossible_bullets_are_refused),
        WORLD_TEST(impossible_attacks_are_refused),
        WORLD_TEST(leaves_that_their_pattern_or_the_pool_has_no_room_for_are_refused),
        WORLD_TEST(a_fault_is_found_in_any_of_many_bullets_at_each_simd_level),
        WORLD_TEST(impossible_targets_and_parts_are_refused),
        WORLD_TEST(impossible_emitters_are_refused),
        WORLD_TEST(impossible_beams_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
