// Random play keeps the books of ids, trees and events, and ends with every pool empty.
#include "busy_scene.h"
#include "support.h"

#include <string.h>

enum { MAX_BULLETS = 3000 };

// What the host can tell about each bullet slot.
static struct {
    bw_bullet_id alive[MAX_BULLETS];  // At the last audit.
    uint32_t last_death[MAX_BULLETS]; // The generation that was last reported dead.
    size_t alive_count;
    uint64_t deaths, children;
} books;

static bool is_finite(bw_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static void audit_events(bw_world *world, double dt) {
    const bw_events events = bw_world_events(world);
    assert_int_equal(events.missed, 0);
    for (uint32_t i = 0; i < events.death_count; i++) {
        const bw_death_event *death = &events.deaths[i];
        assert_false(bw_bullet_is_alive(world, death->bullet));
        assert_true(death->bullet.generation > books.last_death[death->bullet.index]);
        assert_true(is_finite(death->position));
        assert_near(death->time, dt / 2, dt / 2 + 1e-7);
        books.last_death[death->bullet.index] = death->bullet.generation;
    }
    for (uint32_t i = 0; i < events.hit_count; i++) {
        assert_true(is_finite(events.hits[i].point) && is_finite(events.hits[i].velocity));
        assert_near(d3_length(widen(events.hits[i].normal)), 1, 1e-4);
        assert_near(events.hits[i].time, dt / 2, dt / 2 + 1e-7);
    }
    for (uint32_t i = 0; i < events.attack_end_count; i++) {
        assert_false(bw_attack_is_alive(world, events.attack_ends[i].attack));
    }
    books.deaths += events.death_count;
    books.children += 2 * (uint64_t)events.volley_count;
}

// Returns how many attacks the bullet is the first leaf of.
static uint32_t audit_bullet(bw_world *world, bw_bullet_id id, size_t *in_trees) {
    const bw_bullet_state bullet = get_bullet(world, id);
    assert_true(is_finite(bullet.position) && is_finite(bullet.velocity));
    bw_bullet_def type;
    assert_ok(bw_bullet_type_get(world, bullet.type, &type));
    if (bullet.attack.generation == 0) {
        return 0;
    }
    assert_true(bullet.age < type.lifetime);
    ++*in_trees;
    bw_bullet_id first;
    assert_true(bw_attack_bullets(world, bullet.attack, &first, 1) > 0);
    return SAME_ID(first, id);
}

static void audit_pools(bw_world *world) {
    for (size_t i = 0; i < books.alive_count; i++) {
        const bw_bullet_id id = books.alive[i];
        assert_true(bw_bullet_is_alive(world, id) || books.last_death[id.index] >= id.generation);
    }
    bw_filter filter = bw_filter_default();
    filter.include_inactive = 1;
    const bw_stats stats = bw_world_stats(world);
    books.alive_count = bw_bullets_find(world, &filter, books.alive, NULL, MAX_BULLETS);
    assert_int_equal(books.alive_count, stats.bullets);

    bool seen[MAX_BULLETS] = {false};
    size_t in_trees = 0;
    size_t leaves = 0;
    uint32_t attacks = 0;
    for (size_t i = 0; i < books.alive_count; i++) {
        const bw_bullet_id id = books.alive[i];
        assert_false(seen[id.index]);
        seen[id.index] = true;
        if (audit_bullet(world, id, &in_trees)) {
            attacks++;
            leaves += get_attack(world, get_bullet(world, id).attack).bullets;
        }
    }
    assert_int_equal(attacks, stats.attacks);
    assert_int_equal(leaves, in_trees);
    assert_in_range(stats.nodes, in_trees, 4 * in_trees);
}

static void play_randomly(uint64_t seed, uint32_t max_bullets, bw_full_policy policy) {
    memset(&books, 0, sizeof books);
    bw_world_def def = busy_world_def(max_bullets);
    def.when_full = policy;
    def.max_hit_events = 50000;
    def.max_death_events = 50000;
    def.max_other_events = 10000;
    def.max_contacts = seed % 3 == 0 ? 16 : BW_AUTO;
    bw_world *world = make_world_from(&def);
    busy_scene scene = busy_scene_make(world, seed);
    const double dts[] = {0, 1.0 / 240, 1.0 / 60, 1.0 / 60, 1.0 / 30, 0.25};
    for (uint32_t i = 0; i < 120; i++) {
        busy_scene_act(&scene, random_below(&scene.random, 24));
        const double dt = dts[random_below(&scene.random, COUNT_OF(dts))];
        step(world, dt);
        audit_events(world, dt);
        if (dt > 0 && i % 4 == 0) {
            audit_pools(world);
        }
        assert_int_equal(scene.born + books.children - books.deaths, bw_world_stats(world).bullets);
    }
    for (uint32_t i = 0; i < 4 * (uint32_t)BUSY_SCENE_TAIL; i++) {
        step(world, 0.25);
        audit_events(world, 0.25);
    }
    const bw_stats stats = bw_world_stats(world);
    assert_int_equal(stats.bullets + stats.attacks + stats.nodes, 0);
    assert_int_equal(books.deaths, scene.born + books.children);
    assert_true(scene.born > max_bullets);
    free_world(world);
}

static void a_roomy_world_keeps_its_books(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SIZED(6, 1); seed++) {
        play_randomly(seed, MAX_BULLETS, BW_FULL_REFUSE);
    }
}

static void a_full_world_that_refuses_keeps_its_books(void **state) {
    (void)state;
    for (uint64_t seed = 100; seed < SIZED(115, 102); seed++) {
        play_randomly(seed, 250, BW_FULL_REFUSE);
    }
}

static void a_full_world_that_recycles_keeps_its_books(void **state) {
    (void)state;
    for (uint64_t seed = 200; seed < SIZED(215, 202); seed++) {
        play_randomly(seed, 250, BW_FULL_RECYCLE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_roomy_world_keeps_its_books),
        WORLD_TEST(a_full_world_that_refuses_keeps_its_books),
        WORLD_TEST(a_full_world_that_recycles_keeps_its_books),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
