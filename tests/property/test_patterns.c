// Random patterns against a plain matrix product in double precision.
#include "pattern_reference.h"
#include "random_patterns.h"
#include "support.h"

enum { MAX_BULLETS = 60000, MAX_FIRINGS = 20, MAX_LEAVES = 3000 };

// An attack, and the bullets that it was fired with.
typedef struct firing {
    const bw_pattern_def *pattern;
    bw_fire_def def;
    bw_attack_id attack;
    double fired_at, parameter;
    size_t count;
    bw_bullet_id bullets[MAX_LEAVES];
} firing;

typedef struct instance {
    struct {
        bw_vec3 xyz;
        float w;
    } columns[4];
    bw_bullet_id id;
} instance;

static struct {
    bw_world *world;
    uint64_t seed;
    rng random;
    dvec3 axes[3]; // The host's forward, sideways and up.
    random_pattern patterns[2];
    firing firings[MAX_FIRINGS];
    uint32_t firing_count;
    instance instances[MAX_BULLETS];
    uint32_t instance_of[MAX_BULLETS]; // By the index of a bullet's id.
    size_t checked;
} trial;

static const double drawn_size[3] = {3, 2, 1};

static dvec3 in_host_axes(dvec3 v) {
    const dvec3 level = d3_add(d3_scale(trial.axes[0], v.x), d3_scale(trial.axes[1], v.y));
    return d3_add(level, d3_scale(trial.axes[2], v.z));
}

static dvec3 instance_image(const instance *drawn, dvec3 v) {
    const dvec3 x = d3_scale(widen(drawn->columns[0].xyz), v.x);
    const dvec3 y = d3_scale(widen(drawn->columns[1].xyz), v.y);
    return d3_add(d3_add(x, y), d3_scale(widen(drawn->columns[2].xyz), v.z));
}

static void check_leaf(const firing *fired, bw_bullet_id id, const reference_leaf *leaf) {
    const bw_bullet_state bullet = get_bullet(trial.world, id);
    const dvec3 drift = d3_scale(widen(fired->def.velocity), bullet.age);
    const dvec3 position =
        d3_add(to_world(fired->def.transform, in_host_axes(leaf->position)), drift);
    const double tolerance = 1e-5 + 2e-6 * leaf->reach;
    assert_same_id(bullet.type, leaf->type);
    assert_same_id(bullet.attack, fired->attack);
    assert_int_equal(bullet.active != 0, leaf->active);
    assert_dvec3(widen(bullet.position), position, tolerance);
    assert_near(bullet.radius, 0.5 * leaf->resize, 1e-5 * (1 + leaf->resize));
    trial.checked++;
    if (!leaf->active) {
        return;
    }
    const instance *drawn = &trial.instances[trial.instance_of[id.index]];
    assert_same_id(drawn->id, id);
    assert_dvec3(widen(drawn->columns[3].xyz), position, tolerance);
    for (size_t i = 0; i < 3; i++) {
        const dvec3 axis = d3_rotate(fired->def.transform.rotation, in_host_axes(leaf->axes[i]));
        assert_dvec3(d3_rotate(bullet.rotation, trial.axes[i]), axis, 2e-5);
        assert_dvec3(instance_image(drawn, trial.axes[i]),
                     d3_scale(axis, drawn_size[i] * leaf->resize), 1e-4 * (1 + leaf->resize));
    }
}

// Returns how many of the firing's bullets should be drawn.
static size_t check_firing(const firing *fired) {
    static reference_leaf leaves[MAX_LEAVES];
    const double age = fired->def.age + bw_world_time(trial.world) - fired->fired_at;
    const reference_firing when = {age, fired->def.volley, fired->parameter};
    assert_int_equal(reference_leaves(fired->pattern, when, leaves, MAX_LEAVES), fired->count);
    size_t alive = 0;
    size_t active = 0;
    for (size_t i = 0; i < fired->count; i++) {
        if (fired->bullets[i].generation != 0) {
            check_leaf(fired, fired->bullets[i], &leaves[i]);
            alive++;
            active += leaves[i].active;
        }
    }
    assert_int_equal(bw_attack_is_alive(trial.world, fired->attack) != 0, alive > 0);
    assert_true(alive == 0 || get_attack(trial.world, fired->attack).bullets == alive);
    return active;
}

static void check_world(void) {
    bw_view view = bw_view_default();
    view.stride = sizeof(instance);
    view.id_offset = offsetof(instance, id);
    const size_t count = bw_world_write_instances(trial.world, &view, trial.instances, MAX_BULLETS);
    for (uint32_t i = 0; i < count; i++) {
        trial.instance_of[trial.instances[i].id.index] = i;
    }
    size_t active = 0;
    for (uint32_t i = 0; i < trial.firing_count; i++) {
        active += check_firing(&trial.firings[i]);
    }
    assert_int_equal(count, active);
}

static void fire_randomly(const random_pattern *pattern, bw_pattern_id id) {
    rng *random = &trial.random;
    firing *fired = &trial.firings[trial.firing_count];
    fired->pattern = pattern->lists;
    fired->fired_at = bw_world_time(trial.world);
    fired->parameter = random_below(random, 9) / 4.0;
    fired->def = bw_fire_def_default();
    fired->def.transform = random_transform(random, 10);
    fired->def.volley = random_below(random, 6);
    if (random_chance(random, 0.3)) {
        fired->def.age = random_below(random, 64) / 32.0;
    } else if (random_chance(random, 0.3)) {
        fired->def.velocity = random_point(random, 2);
    }
    assert_ok(bw_parameter_set(trial.world, pattern->palette.parameter, fired->parameter));

    bw_pattern_info info;
    assert_ok(bw_pattern_get(trial.world, id, fired->def.volley, &info));
    if (info.bullets <= MAX_LEAVES) {
        fired->attack = fire_from(trial.world, id, &fired->def);
        fired->count = bw_attack_bullets(trial.world, fired->attack, fired->bullets, MAX_LEAVES);
        assert_int_equal(fired->count, info.bullets);
        trial.firing_count++;
    }
}

static void thin_out(void) {
    for (uint32_t i = 0; i < trial.firing_count; i++) {
        firing *fired = &trial.firings[i];
        const double shares[] = {0, 0.1, 0.5, 0.9};
        const double share = shares[random_below(&trial.random, COUNT_OF(shares))];
        for (size_t k = 0; k < fired->count; k++) {
            if (fired->bullets[k].generation != 0 && random_chance(&trial.random, share)) {
                assert_ok(bw_bullet_kill(trial.world, fired->bullets[k]));
                fired->bullets[k] = (bw_bullet_id){0};
            }
        }
    }
}

static void begin_trial(uint64_t seed, uint32_t max_bullets) {
    const dvec3 forwards[] = {{1, 0, 0}, {0, 0, -1}, {0.6, 0.8, 0}};
    const dvec3 ups[] = {{0, 0, 1}, {0, 1, 0}, {0, 0, -1}};
    trial.seed = seed;
    trial.random = (rng){seed};
    trial.firing_count = 0;
    trial.axes[0] = forwards[seed % 3];
    trial.axes[2] = ups[seed % 3];
    trial.axes[1] = d3_cross(trial.axes[2], trial.axes[0]);
    bw_world_def def = world_def(max_bullets);
    def.max_nodes = 8 * max_bullets;
    def.forward = narrow(trial.axes[0]);
    def.up = narrow(trial.axes[2]);
    trial.world = make_world_from(&def);
}

static void run_trial(uint64_t seed, uint32_t bullets, uint32_t firings_a_round) {
    begin_trial(seed, bullets < 100 ? 20000 : MAX_BULLETS);
    pattern_palette palette = {.bullets = bullets};
    palette.parameter = bw_parameter_create(trial.world, "rank", 0.0);
    for (size_t i = 0; i < COUNT_OF(palette.types); i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.radius = 0.5f;
        def.size = v3(drawn_size[0], drawn_size[1], drawn_size[2]);
        palette.types[i] = add_type(trial.world, &def);
    }
    bw_pattern_id ids[2];
    for (size_t i = 0; i < 2; i++) {
        ids[i] = bw_pattern_define(trial.world,
                                   draw_pattern(&trial.patterns[i], &trial.random, palette));
        assert_string_equal(bw_world_last_error(trial.world)->message, "");
    }
    for (uint32_t round = 0; round < 4; round++) {
        for (uint32_t i = 0; i < firings_a_round; i++) {
            const size_t which = random_chance(&trial.random, 0.25);
            fire_randomly(&trial.patterns[which], ids[which]);
        }
        check_world();
        step(trial.world, (1 + random_below(&trial.random, 100)) / 120.0);
        check_world();
        thin_out();
    }
    free_world(trial.world);
}

static void small_attacks_match_the_reference(void **state) {
    (void)state;
    trial.checked = 0;
    for (uint64_t seed = 0; seed < SIZED(300, 40); seed++) {
        run_trial(seed, 24, MAX_FIRINGS / 4);
    }
    assert_true(trial.checked > SIZED(100000, 10000));
}

static void large_attacks_match_the_reference(void **state) {
    (void)state;
    trial.checked = 0;
    for (uint64_t seed = 1000; seed < SIZED(1100, 1010); seed++) {
        run_trial(seed, 1500, 1);
    }
    assert_true(trial.checked > SIZED(100000, 5000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(small_attacks_match_the_reference),
        WORLD_TEST(large_attacks_match_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
