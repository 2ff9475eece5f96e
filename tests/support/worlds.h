// Worlds that free themselves, and short forms of calls that a test expects to succeed.
#ifndef BW_TESTS_WORLDS_H
#define BW_TESTS_WORLDS_H

#include <bulletweave/bulletweave.h>

/// Lists a test whose worlds are freed when it ends.
#define WORLD_TEST(test) cmocka_unit_test_teardown(test, free_worlds)
/// As WORLD_TEST, for a test that finds a default world of 4,096 bullets in `*state`.
#define TEST_IN_WORLD(test) cmocka_unit_test_setup_teardown(test, provide_world, free_worlds)

/// The events of each kind that an event_log keeps.
#define LOG_CAPACITY 64

/// The events of several steps. Counts include those past LOG_CAPACITY, and each `time` is in
/// seconds from the start of the first step.
typedef struct event_log {
    uint32_t hit_count, death_count, attack_end_count, volley_count;
    uint32_t graze_count, explosion_count, break_count, missed;
    bw_hit_event hits[LOG_CAPACITY];
    bw_death_event deaths[LOG_CAPACITY];
    bw_attack_end_event attack_ends[LOG_CAPACITY];
    bw_volley_event volleys[LOG_CAPACITY];
    bw_graze_event grazes[LOG_CAPACITY];
    bw_explosion_event explosions[LOG_CAPACITY];
    bw_break_event breaks[LOG_CAPACITY];
} event_log;

/// The default def, with this capacity.
bw_world_def world_def(uint32_t max_bullets);
/// A world in dirty memory. It lasts until free_world or free_worlds.
bw_world *make_world_from(const bw_world_def *def);
bw_world *make_world(uint32_t max_bullets);
void free_world(bw_world *world);
/// A cmocka setup that puts a world in `*state`.
int provide_world(void **state);
/// A cmocka teardown that frees every world made here.
int free_worlds(void **state);

// Each of these fails the test, with the world's message, if the world refuses.

bw_bullet_type_id add_type(bw_world *world, const bw_bullet_def *def);
/// The default type, with this radius.
bw_bullet_type_id add_plain_type(bw_world *world, float radius);
bw_pattern_id add_pattern(bw_world *world, bw_bullet_type_id type, const bw_layer *layers,
                          uint32_t layer_count);
bw_target_id add_target_from(bw_world *world, const bw_target_def *def);
bw_target_id add_target(bw_world *world, bw_shape shape, bw_vec3 position);
bw_target_id add_target_in(bw_world *world, uint32_t groups, bw_shape shape, bw_vec3 position);
bw_part_id add_part(bw_world *world, bw_target_id target, bw_shape shape, bw_vec3 position);
/// A mesh of the 12 triangles of a box of these whole lengths.
bw_mesh_id add_box_mesh(bw_world *world, bw_vec3 size);
/// A valley along Y, with slopes of 1 in 2.
bw_mesh_id add_valley_mesh(bw_world *world);
bw_bullet_id shoot(bw_world *world, bw_bullet_type_id type, bw_vec3 position, bw_vec3 velocity);
bw_attack_id fire_from(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def);
/// Fires from the origin.
bw_attack_id fire(bw_world *world, bw_pattern_id pattern);

bw_bullet_state get_bullet(bw_world *world, bw_bullet_id bullet);
bw_attack_state get_attack(bw_world *world, bw_attack_id attack);
bw_target_state get_target(bw_world *world, bw_target_id target);
bw_part_state get_part(bw_world *world, bw_part_id part);
/// The bullet at `index` among those that are left in an attack.
bw_bullet_id get_leaf(bw_world *world, bw_attack_id attack, uint32_t index);

/// Takes one step, and returns its events.
bw_events step(bw_world *world, double dt);
/// Takes seconds * hz steps, rounded. The log lasts until the next call.
const event_log *play(bw_world *world, double seconds, double hz);

#endif
