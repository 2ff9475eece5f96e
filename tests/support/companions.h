// Trails and crowds that free themselves, and short forms of their calls.
#ifndef BW_TESTS_COMPANIONS_H
#define BW_TESTS_COMPANIONS_H

#include <bulletweave/crowd.h>
#include <bulletweave/trails.h>

/// Lists a test whose trails and crowds are freed when it ends.
#define COMPANION_TEST(test) cmocka_unit_test_teardown(test, free_companions)

/// An error has this code, and `word` in its message.
#define assert_error(error, result, word)                                                          \
    do {                                                                                           \
        assert_int_equal((error)->code, (result));                                                 \
        assert_non_null(strstr((error)->message, (word)));                                         \
    } while (0)

/// Memory that is dirty and oddly aligned. It lasts until free_companions.
void *dirty_block(size_t size);
/// A cmocka teardown.
int free_companions(void **state);

bw_trails *make_trails_from(const bw_trails_def *def);
/// Trails whose style 1 has this spacing and lifetime, and a width of 2 all along.
bw_trails *make_trails(uint32_t max_trails, float spacing, float lifetime);
/// A flat mesh in the XY plane, with room for `points` points.
bw_trail_mesh make_mesh(uint32_t points);
/// Updates, and returns the number of points in the mesh.
uint32_t update_trails(bw_trails *trails, double dt, const bw_trail_mesh *mesh);
/// Midway between the two vertices of a point.
bw_vec3 mesh_point(const bw_trail_mesh *mesh, uint32_t point);
/// From a point's first vertex to its second.
bw_vec3 mesh_span(const bw_trail_mesh *mesh, uint32_t point);

bw_crowd *make_crowd_from(const bw_crowd_def *def);
/// An agent that faces forward at `position`, with its goal at `goal`.
bw_agent_id add_agent(bw_crowd *crowd, bw_vec3 position, bw_vec3 goal);
bw_agent_state get_agent(bw_crowd *crowd, bw_agent_id agent);

#endif
