// Runs each test on one bullet and on a great many alike, free and in a tree, at several frame
// rates. The library takes another route for each, and all must give the same answer.
#ifndef BW_TESTS_FLOCK_H
#define BW_TESTS_FLOCK_H

#include "support.h"

/// Bullets hurt SHIPS, are stopped by WALLS, and pass through MARKS.
enum { SHIPS = 1, WALLS = 2, MARKS = 4 };
enum { LARGEST_FLOCK = SIZED(1100, 70) };

#define RADIUS 0.1

/// Bullets that have been launched together, and must stay together.
typedef struct flock {
    bw_world *world;
    bw_attack_id attack; ///< Null if they are free.
    uint32_t count;
    bw_bullet_id ids[LARGEST_FLOCK];
} flock;

/// Runs tests once for each kind of flock, and returns how many failed.
int run_for_flocks(const struct CMUnitTest *tests, size_t count);

/// The def of a world with room for a flock and its children.
bw_world_def flock_world_def(void);
/// A cmocka setup that puts such a world in `*state`.
int provide_flock_world(void **state);
#define FLOCK_TEST(test) cmocka_unit_test_setup_teardown(test, provide_flock_world, free_worlds)

bw_bullet_def plain_def(void);
/// A type of plain_def with changes.
bw_bullet_type_id add_changing(bw_world *world, const bw_change *changes, uint32_t count);
bw_change change_at(double age);
/// A pattern of one harmless bullet that flies forward at `speed`.
bw_pattern_id add_spark(bw_world *world, double speed);
bw_target_def ball_def(uint32_t groups, double radius, double x, double y);
bw_target_id add_ball(bw_world *world, uint32_t groups, double radius, double x, double y);

/// Launches the flock in the plane z = 0. It lasts until the next call.
const flock *launch_shot(bw_world *world, bw_bullet_type_id type, const bw_shot *shot);
/// Likewise from the origin along +X.
const flock *launch(bw_world *world, bw_bullet_type_id type, double speed);
/// Likewise, and takes it out of its tree.
const flock *launch_free(bw_world *world, bw_bullet_type_id type, double speed);

/// The length of the steps that `fly` takes.
double flock_step(void);
/// Plays a multiple of 1/4 s.
const event_log *fly(bw_world *world, double seconds);

bw_bullet_state first_of(const flock *f);

/// Every bullet is at (x, y) with the velocity (vx, vy).
#define assert_flock(f, x, y, vx, vy, tolerance)                                                   \
    check_flock((f), d3((x), (y), 0), d3((vx), (vy), 0), (tolerance), __FILE__, __LINE__)
void check_flock(const flock *f, dvec3 position, dvec3 velocity, double tolerance, const char *file,
                 int line);

#endif
