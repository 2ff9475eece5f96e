// Each validator notices the kind of damage that it is there for.
#include "support.h"

#include "world/world.h"

#include <string.h>

/// A world with a free bullet, an attack of 3 x 4, and enough targets for a grid, one with a part.
static bw_world *make_sound_world(void) {
    bw_world *world = make_world(256);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer layers[] = {bw_layer_ring(3, 2, 0), bw_layer_ring(4, 1, 0)};
    shoot(world, type, (bw_vec3){0, 0, 5}, (bw_vec3){1, 0, 0});
    fire(world, add_pattern(world, type, layers, 2));
    for (int i = 0; i < 20; i++) {
        add_target(world, bw_shape_sphere(1), (bw_vec3){10 + 3 * (float)i, 0, 0});
    }
    add_part(world, add_target(world, bw_shape_sphere(1), (bw_vec3){0, 9, 0}), bw_shape_sphere(1),
             (bw_vec3){1, 0, 0});
    step(world, 0.01);
    assert_null(bw_world_validate(world));
    return world;
}

static void check_noticed(const bw_world *world, const char *words) {
    const char *problem = bw_world_validate(world);
    if (problem == NULL || strstr(problem, words) == NULL) {
        fail_msg("expected \"%s\", and got \"%s\"", words, problem != NULL ? problem : "nothing");
    }
}

#define assert_noticed(damage, words)                                                              \
    do {                                                                                           \
        bw_world *world = make_sound_world();                                                      \
        (damage);                                                                                  \
        check_noticed(world, words);                                                               \
    } while (0)

#define ROWS (world->bullets.rows)
#define NODES (world->bullets.attacks.nodes)

static void damaged_rows_masks_and_rings_are_noticed(void **state) {
    (void)state;
    assert_noticed(ROWS.blocks[0].live++, "miscounts its live rows");
    assert_noticed(bw_bit_set(ROWS.masks[BW_WATCHED], 1), "a dead row is in a mask");
    assert_noticed(bw_bit_set(ROWS.masks[BW_ENDING], 0), "has outlasted");
    assert_noticed(ROWS.ring.rows[0] = ROWS.ring.rows[1], "the ring does not lead");
    assert_noticed(bw_index_set_add(&ROWS.ring.taken, 200), "a slot of the ring has leaked");
}

static void damaged_trees_are_noticed(void **state) {
    (void)state;
    assert_noticed(NODES.items[3].previous = 4, "a sibling is mislinked");
    assert_noticed(NODES.items[1].child = BW_NONE, "has not been pruned");
    assert_noticed(NODES.count++, "a node has leaked");
    assert_noticed(ROWS.node[ROWS.ring.rows[1]]++, "does not lead back");
}

static void a_damaged_broadphase_is_noticed(void **state) {
    (void)state;
    assert_noticed(world->targets.boxes[3].high[1] += 100, "does not hold its target");
    assert_noticed(world->targets.items[20].part_count = 0, "miscounts its parts");
    assert_noticed(memset(world->broadphase.cells, 0, 1u << (world->broadphase.most_bits - 3)),
                   "is not marked");
    assert_noticed(world->broadphase.gridded[0] = 0, "neither in the grid");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(damaged_rows_masks_and_rings_are_noticed),
        WORLD_TEST(damaged_trees_are_noticed),
        WORLD_TEST(a_damaged_broadphase_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
