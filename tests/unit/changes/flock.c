// The kinds of flock, and how each is launched.
#include "flock.h"

typedef struct flock_kind {
    const char *name;
    bool is_in_tree;
    uint32_t count;
    double hz;
} flock_kind;

static const flock_kind kinds[] = {
    {"a free bullet at 60 Hz", false, 1, 60},        {"a leaf at 60 Hz", true, 1, 60},
    {"a free bullet at 4 Hz", false, 1, 4},          {"a leaf at 4 Hz", true, 1, 4},
    {"many free bullets", false, LARGEST_FLOCK, 12}, {"many leaves", true, LARGEST_FLOCK, 12}};
static const flock_kind *kind;

int run_for_flocks(const struct CMUnitTest *tests, size_t count) {
    int failed = 0;
    for (kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        print_message("With %s:\n", kind->name);
        failed += _cmocka_run_group_tests(kind->name, tests, count, NULL, NULL);
    }
    return failed;
}

bw_world_def flock_world_def(void) {
    bw_world_def def = world_def(8 * kind->count + 32);
    def.max_attacks = def.max_child_attacks = def.max_passages = def.max_bullets;
    def.max_hit_events = def.max_death_events = def.max_other_events = def.max_bullets;
    return def;
}

int provide_flock_world(void **state) {
    const bw_world_def def = flock_world_def();
    *state = make_world_from(&def);
    return 0;
}

bw_bullet_def plain_def(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = (float)RADIUS;
    def.hurts = SHIPS;
    def.stopped_by = WALLS;
    return def;
}

bw_bullet_type_id add_changing(bw_world *world, const bw_change *changes, uint32_t count) {
    bw_bullet_def def = plain_def();
    def.changes = changes;
    def.change_count = count;
    return add_type(world, &def);
}

bw_change change_at(double age) {
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = age;
    return change;
}

bw_pattern_id add_spark(bw_world *world, double speed) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 0;
    const bw_layer ahead = bw_layer_arc(1, 0, 0, speed);
    return add_pattern(world, add_type(world, &def), &ahead, 1);
}

bw_target_def ball_def(uint32_t groups, double radius, double x, double y) {
    bw_target_def def = bw_target_def_default();
    def.groups = groups;
    def.shape = bw_shape_sphere((float)radius);
    def.transform.position = v3(x, y, 0);
    return def;
}

bw_target_id add_ball(bw_world *world, uint32_t groups, double radius, double x, double y) {
    const bw_target_def def = ball_def(groups, radius, x, y);
    return add_target_from(world, &def);
}

const flock *launch_shot(bw_world *world, bw_bullet_type_id type, const bw_shot *shot) {
    static flock f;
    f = (flock){.world = world, .count = kind->count};
    if (!kind->is_in_tree) {
        for (uint32_t i = 0; i < f.count; i++) {
            f.ids[i] = bw_bullet_shoot(world, type, shot);
        }
        return &f;
    }
    const dvec3 velocity = widen(shot->velocity);
    const bw_layer ahead = bw_layer_arc(f.count, 0, 0, d3_length(velocity));
    bw_fire_def from = bw_fire_def_default();
    from.transform = turned(shot->position, atan2(velocity.y, velocity.x));
    from.shooter = shot->shooter;
    from.target = shot->target;
    from.team = shot->team;
    from.user_data = shot->user_data;
    f.attack = fire_from(world, add_pattern(world, type, &ahead, 1), &from);
    assert_int_equal(bw_attack_bullets(world, f.attack, f.ids, f.count), f.count);
    return &f;
}

const flock *launch(bw_world *world, bw_bullet_type_id type, double speed) {
    return launch_shot(world, type, &(bw_shot){.velocity = v3(speed, 0, 0)});
}

const flock *launch_free(bw_world *world, bw_bullet_type_id type, double speed) {
    const flock *const f = launch(world, type, speed);
    if (kind->is_in_tree) {
        assert_ok(bw_attack_release(world, f->attack));
    }
    return f;
}

double flock_step(void) {
    return 1 / kind->hz;
}

const event_log *fly(bw_world *world, double seconds) {
    return play(world, seconds, kind->hz);
}

bw_bullet_state first_of(const flock *f) {
    return get_bullet(f->world, f->ids[0]);
}

void check_flock(const flock *f, dvec3 position, dvec3 velocity, double tolerance, const char *file,
                 int line) {
    for (uint32_t i = 0; i < f->count; i++) {
        const bw_bullet_state state = get_bullet(f->world, f->ids[i]);
        check_point(widen(state.position), position, tolerance, "position", file, line);
        check_point(widen(state.velocity), velocity, tolerance, "velocity", file, line);
    }
}
