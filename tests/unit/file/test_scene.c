// Scenes and emitters do what their keys say.
#include "reading.h"

#include <math.h>

#define DOT ORB "patterns: {dot: {bullet: orb, layers: [ring: {count: 1, speed: 1}]}}\n"

/// The `count` bullets that `text` has after `seconds`.
static const bw_bullet_state *bullets_after(const char *text, double seconds, size_t count) {
    static bw_bullet_state bullets[16];
    const show playing = start_text(text);
    run(playing, seconds);
    assert_int_equal(list_bullets(playing.world, bullets, COUNT_OF(bullets)), count);
    return bullets;
}

static bw_target_state target_named(show playing, const char *name) {
    return get_target(playing.world, bw_scene_find_target(playing.scene, name));
}

static void without_a_scene_the_first_emitter_plays_or_else_the_first_pattern(void **state) {
    (void)state;
    bullets_after(ORB, 0, 0);
    bullets_after(DOT, 0, 1);
    bullets_after(DOT "emitters: {z: {pattern: dot, every: 0.5}, a: {pattern: dot}}", 1, 3);
    bullets_after(DOT "scene: {fire: []}", 1, 0);
}

static void entries_fire_at_their_own_moment_inside_a_step(void **state) {
    (void)state;
    const bw_bullet_state *bullets = bullets_after(
        DOT "scene:\n  fire:\n"
            "  - {pattern: dot, time: 0.505, position: [4, 0], rotation: {angle: 90}}\n"
            "  - {bullet: orb, time: 0.255, velocity: [0, 0, 2], team: 3, user_data: 9}\n"
            "  - {pattern: dot, age: 2, velocity: [0, 5]}\n"
            "  - {pattern: dot, time: 0.755, time_scale: 2}\n"
            "  - {pattern: dot, time: 1.001}\n",
        1, 4);
    assert_vec3(bullets[0].position, 3, 15, 0, 1e-5);
    assert_vec3(bullets[1].position, 0, 0, 1.49, 1e-5);
    assert_true(bullets[1].team == 3 && bullets[1].user_data == 9);
    assert_vec3(bullets[2].position, 4, 0.495, 0, 1e-5);
    assert_vec3(bullets[3].position, 0.49, 0, 0, 1e-5);
}

static void a_hitbox_is_a_capsule_that_is_drawn_as_it_lies(void **state) {
    (void)state;
    const show playing =
        start_text(VERSION "bullets: {knife: {radius: 0.25, hitbox: {length: 2}}}\n"
                           "scene: {targets: [{name: me, sphere: 1, position: [10, 0]}],"
                           " fire: [{bullet: knife, velocity: [8, 0]}]}");
    bw_bullet_def def;
    assert_ok(bw_bullet_type_get(playing.world, bw_bullet_type_find(playing.world, "knife"), &def));
    assert_vec3(def.size, 1.25, 0.25, 0.25, 0);
    assert_int_equal(def.facing, BW_FACING_VELOCITY);
    assert_near(play(playing.world, 2, 60)->hits[0].time, 7.75 / 8, 1e-5);
}

static void targets_can_be_hollow_and_scaled_and_parts_have_groups(void **state) {
    (void)state;
    const show playing = start_text(
        VERSION "bullets: {orb: {radius: 0, hurts: none, stopped_by: [walls]},"
                " shot: {radius: 0, hurts: [cores]}}\n"
                "scene:\n  targets:\n"
                "  - {name: room, group: walls, box: [4, 4], hollow: true, scale: 2}\n"
                "  - {name: ship, health: 10, parts: [{sphere: 1, scale: 0.5, position: [0, 2],"
                " group: cores, damage_share: 3}]}\n"
                "  fire: [{bullet: orb, velocity: [1, 0]}, {bullet: shot, velocity: [0, 1]}]");
    const event_log *log = play(playing.world, 5, 60);
    assert_int_equal(log->hit_count, 2);
    assert_vec3(log->hits[0].point, 0, 1.5, 0, 1e-5);
    assert_vec3(log->hits[1].point, 4, 0, 0, 1e-5);
    assert_near(target_named(playing, "ship").health, 7, 0);
    assert_says(
        mistake_in(ORB "scene: {targets: [{name: a, plane: [0, 1], hollow: true}]}").message,
        "'hollow'");
}

static void axes_bounds_and_time_scale(void **state) {
    (void)state;
    const char *fire = "fire: [pattern: dot]}";
    const char *y_up = text_of(DOT "scene: {forward: [0, 0, -1], up: [0, 1, 0], %s", fire);
    assert_vec3(bullets_after(y_up, 1, 1)->position, 0, 0, -1, 1e-5);
    const char *slow = text_of(DOT "scene: {time_scale: 0.5, %s", fire);
    assert_vec3(bullets_after(slow, 1, 1)->position, 0.5, 0, 0, 1e-5);
    const char *bounded = text_of(DOT "scene: {bounds: {min: [-1, -1], max: [1, 1]}, %s", fire);
    bullets_after(bounded, 0.9, 1);
    bullets_after(bounded, 1.1, 0);
}

static void targets_and_parts_move_spin_and_keep_their_names(void **state) {
    (void)state;
    const show playing = start_text(
        ORB "scene:\n  targets:\n"
            "  - {name: ship, group: ships, team: 2, health: 9, graze: 4, position: [1, 0],\n"
            "     velocity: [0, 2], rotation: {angle: 90}, spin: {speed: 90},\n"
            "     parts: [{name: bow, sphere: 1, position: [3, 0], velocity: [1, 0], health: 5}]}\n"
            "  - {name: rod, capsule: {radius: 2, from: [1, 0], to: [0, 0, 3]}}\n");
    run(playing, 1);
    const bw_target_state ship = target_named(playing, "ship");
    assert_vec3(ship.transform.position, 1, 2, 0, 1e-6);
    assert_near(fabsf(ship.transform.rotation.z), 1, 1e-6);
    assert_true(ship.team == 2 && ship.health == 9 && ship.graze_radius == 4);
    assert_int_equal(ship.groups, bw_group_find(playing.world, "ships"));
    bw_part_id bow;
    bw_target_parts(playing.world, bw_scene_find_target(playing.scene, "ship"), &bow, 1);
    assert_vec3(get_part(playing.world, bow).transform.position, 4, 0, 0, 1e-6);
    assert_near(get_part(playing.world, bow).health, 5, 0);
    assert_string_equal(bw_scene_part_name(playing.scene, bow), "bow");
    assert_vec3(target_named(playing, "rod").shape.to, 0, 0, 3, 0);
    assert_int_equal(target_named(playing, "rod").groups, BW_GROUP_DEFAULT);
}

static void a_box_of_two_lengths_is_hit_on_its_edge(void **state) {
    (void)state;
    for (int radius = 0; radius < 2; radius++) {
        const show playing =
            start_text(text_of(VERSION "bullets: {orb: {radius: %d}}\n"
                                       "scene:\n  fire: [{bullet: orb, velocity: [600, 0]}]\n"
                                       "  targets: [{name: a, box: [2, 4], position: [5, 1]}]",
                               radius));
        const bw_events events = run(playing, 1.0 / 60);
        assert_int_equal(events.hit_count, 1);
        assert_vec3(events.hits->point, 4, 0, 0, 1e-5);
        assert_vec3(events.hits->normal, -1, 0, 0, 1e-5);
    }
}

static void volleys_keep_their_schedule(void **state) {
    (void)state;
    const bw_bullet_state *bullets = bullets_after(
        DOT "emitters: {e: {pattern: dot, delay: 0.25, every: 0.5, burst: 2, rest: 1, count: 3,\n"
            "               angle: 90, turn: 90, offset: [0, 0, 7]}}",
        4, 3);
    assert_vec3(bullets[0].position, 0, 3.75, 7, 1e-5);
    assert_vec3(bullets[1].position, -3.25, 0, 7, 1e-5);
    assert_vec3(bullets[2].position, 0, -1.75, 7, 1e-5);
    bullets = bullets_after(ORB "emitters: {e: {bullet: orb, every: 0, count: 3,\n"
                                "               speed: {base: 1, per_volley: 2, cycle: 2}}}",
                            1, 3);
    assert_vec3(bullets[1].position, 3, 0, 0, 1e-5);
    assert_vec3(bullets[2].position, 1, 0, 0, 1e-5);
}

static void attached_emitters_leave_share_or_carry_their_volleys(void **state) {
    (void)state;
    const bw_bullet_state *bullets =
        bullets_after(DOT "emitters:\n"
                          "  left: {pattern: dot, count: 1}\n"
                          "  carried: {pattern: dot, count: 1, follow: true}\n"
                          "  thrown: {pattern: dot, count: 1, delay: 0.5, inherit: 0.5}\n"
                          "scene:\n"
                          "  targets: [{name: ship, velocity: [0, 4],\n"
                          "             parts: [{name: gun, sphere: 1, position: [0, 0, 2]}]}]\n"
                          "  fire:\n"
                          "  - {emitter: left, attach: ship, attach_part: gun, shooter: ship}\n"
                          "  - {emitter: carried, attach: ship, shooter: ship}\n"
                          "  - {emitter: thrown, attach: ship, shooter: ship}\n",
                      1, 3);
    assert_vec3(bullets[0].position, 1, 0, 2, 1e-5);
    assert_vec3(bullets[1].position, 1, 4, 0, 1e-5);
    assert_vec3(bullets[2].position, 0.5, 3, 0, 1e-4);
}

static void a_lead_hits_a_moving_target_that_direct_aim_misses(void **state) {
    (void)state;
    static const char *const aims[] = {"direct", "lead"};
    for (size_t i = 0; i < 2; i++) {
        const show playing = start_text(text_of(
            ORB
            "emitters: {e: {bullet: orb, speed: 9, delay: 0.1, count: 1, aim: %s, "
            "aim_groups: prey}}\n"
            "scene:\n  fire: [emitter: e]\n"
            "  targets: [{name: a, group: prey, sphere: 0.2, position: [0, 8], velocity: [3, 0]}]",
            aims[i]));
        run(playing, 2);
        assert_near(target_named(playing, "a").damage, i, 0);
    }
}

static void phases_end_by_time_count_and_parameter_and_loop(void **state) {
    (void)state;
    const char *gun = DOT "parameters: {health: 9}\nemitters:\n  gun: {pattern: dot, every: 0.5}\n";
    const char *fire = "scene: {fire: [emitter: boss, {time: 1.2, set: {health: 2}}]}";
    static const struct {
        const char *keys;
        size_t volleys;
    } cases[] = {
        {"phases: [{emitter: gun, duration: 2}]", 4},
        {"phases: [{emitter: gun, count: 2}], loops: 3", 6},
        {"phases: [{emitter: gun, until: {parameter: health, below: 5}}]", 3},
        {"phases: [duration: 3, emitter: gun]", 3},
        {"phases: [duration: 3, emitter: gun], together: true", 9},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bullets_after(text_of("%s  boss: {%s}\n%s", gun, cases[i].keys, fire), 4, cases[i].volleys);
    }
}

static void a_beam_warns_then_burns_up_to_a_wall(void **state) {
    (void)state;
    const show playing = start_text(
        VERSION "beams: {ray: {warning: 1, duration: 2, damage: 3, hurts: [x], stopped_by: [y]}}\n"
                "scene:\n  fire: [{beam: ray, rotation: {angle: 90}}]\n  targets:\n"
                "  - {name: near, group: x, sphere: 1, position: [0, 3]}\n"
                "  - {name: wall, group: y, plane: [0, -1], position: [0, 5]}\n"
                "  - {name: far, group: x, sphere: 1, position: [0, 8]}\n");
    run(playing, 1);
    assert_near(target_named(playing, "near").damage, 0, 1e-6);
    run(playing, 3);
    assert_near(target_named(playing, "near").damage, 6, 1e-3);
    assert_near(target_named(playing, "far").damage, 0, 0);
}

static void a_cancel_takes_only_what_it_names(void **state) {
    (void)state;
    const char *scene = VERSION "bullets: {a: {}, b: {}}\nscene:\n  fire:\n"
                                "  - {bullet: a, position: [5, 0], team: 1}\n"
                                "  - {bullet: a, team: 2}\n"
                                "  - {bullet: b, team: 2}\n"
                                "  - {time: 0.5, position: [5, 0], cancel:";
    bullets_after(text_of("%s {}}", scene), 0.4, 3);
    bullets_after(text_of("%s {}}", scene), 0.5, 0);
    assert_int_equal(bullets_after(text_of("%s {sphere: 1}}", scene), 1, 2)->team, 2);
    assert_int_equal(bullets_after(text_of("%s {team: 2}}", scene), 1, 1)->team, 1);
    bullets_after(text_of("%s {bullet: a, except_team: 1}}", scene), 1, 2);
    bullets_after(text_of("%s {bullets: b}}", scene), 1, 2);
    bullets_after(text_of("%s {bullets: [a]}}", scene), 1, 1);
    assert_int_equal(bullets_after(text_of("%s {bullets: [b, a], team: 2}}", scene), 1, 1)->team,
                     1);
}

static void stopping_a_scene_takes_away_its_targets_meshes_and_emitters(void **state) {
    (void)state;
    offer_asset("v 0 9 0\nv 1 9 0\nv 0 9 1\nf 1 2 3\n");
    const bw_file *file =
        parse(DOT "emitters: {e: {pattern: dot}}\n"
                  "scene: {fire: [emitter: e], targets: [{name: m, mesh: a.obj}]}");
    bw_world *world = make_world(16);
    assert_ok(bw_file_install(file, world, NULL));
    const uint32_t bytes = bw_world_stats(world).definition_bytes;
    bw_scene *scene = bw_scene_start(file, world, NULL, NULL);
    assert_true(bw_world_stats(world).meshes == 1 && bw_world_stats(world).emitters == 1);
    bw_scene_stop(scene);
    step(world, 0.1);
    const bw_stats after = bw_world_stats(world);
    assert_true(after.targets == 0 && after.meshes == 0 && after.emitters == 0);
    assert_int_equal(after.bullets, 1);
    assert_int_equal(after.definition_bytes, bytes);
}

static void a_host_can_step_the_world_itself(void **state) {
    (void)state;
    const show playing = start_text(
        ORB "scene:\n  time_scale: 2\n"
            "  targets: [{name: ship, sphere: 1, position: [5, 0], velocity: [-1, 0]}]\n"
            "  fire: [{bullet: orb, time: 0.5, velocity: [0, 4]}, {cancel: {}, time: 1.5}]\n");
    for (uint32_t i = 1; i <= 2; i++) {
        assert_ok(bw_scene_before_step(playing.scene, 0.5));
        step(playing.world, 0.5);
        assert_int_equal(bw_world_stats(playing.world).bullets, 1);
        assert_ok(bw_scene_after_step(playing.scene));
        assert_int_equal(bw_world_stats(playing.world).bullets, 2 - i);
        assert_near(bw_scene_time(playing.scene), i, 1e-9);
        assert_vec3(target_named(playing, "ship").transform.position, 5 - i, 0, 0, 1e-6);
    }
    const bw_target_id ship = bw_scene_find_target(playing.scene, "ship");
    assert_string_equal(bw_scene_target_name(playing.scene, ship), "ship");
    assert_ok(bw_target_remove(playing.world, ship));
    const bw_target_id successor = add_target(playing.world, bw_shape_sphere(1), v3(0, 0, 9));
    assert_null(bw_scene_target_name(playing.scene, successor));
}

static void steer_to_context(void *context, bw_vec3 *position) {
    position->y = *(const float *)context;
}

static void a_host_steers_the_player_from_before_the_first_shot(void **state) {
    (void)state;
    show playing = start_text(
        ORB "emitters: {gun: {bullet: orb, speed: 1, aim: direct, count: 1}}\n"
            "scene: {targets: [{name: me, sphere: 0.1, position: [3, 0], velocity: [1, 0]}],\n"
            "  fire: [{emitter: gun, target: me}]}");
    const bw_world_def def = bw_file_world_def(playing.file, 10);
    playing.world = make_world_from(&def);
    assert_int_equal(bw_file_install(playing.file, playing.world, NULL), BW_OK);

    float y = 4;
    bw_scene_def hooks = {.player = "mee", .steer = steer_to_context, .context = &y};
    bw_file_error error;
    assert_null(bw_scene_start(playing.file, playing.world, &hooks, &error));
    assert_says(error.message, "did you mean 'me'?");
    hooks.player = "me";
    playing.scene = bw_scene_start(playing.file, playing.world, &hooks, NULL);
    y = -2;
    run(playing, 1);
    bw_bullet_state shot;
    assert_int_equal(list_bullets(playing.world, &shot, 1), 1);
    assert_vec3(shot.position, 0.6, 0.8, 0, 1e-5);
    assert_vec3(target_named(playing, "me").transform.position, 4, -2, 0, 1e-5);
    bw_scene_stop(playing.scene);
}

static void a_scene_goes_on_from_an_earlier_or_a_later_snapshot(void **state) {
    (void)state;
    static char snapshots[3][65536];
    const show playing =
        start_text(ORB "scene: {fire: [{bullet: orb, time: 1}, {cancel: {}, time: 1.5},\n"
                       "  {bullet: orb, time: 2}, {bullet: orb, time: 2.5}]}");
    size_t sizes[3];
    for (size_t second = 0; second < 3; second++) {
        sizes[second] = bw_world_snapshot(playing.world, snapshots[second], sizeof *snapshots);
        run(playing, 1);
    }
    const size_t order[] = {0, 2, 1};
    const uint32_t a_second_later[] = {1, 1, 2};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(bw_world_restore(playing.world, snapshots[order[i]], sizes[order[i]]),
                         BW_OK);
        assert_int_equal(bw_scene_resync(playing.scene), BW_OK);
        run(playing, 1);
        assert_int_equal(bw_world_stats(playing.world).bullets, a_second_later[order[i]]);
    }
    assert_int_equal(bw_scene_resync(NULL), BW_ERROR_ARGUMENT);
}

static void an_entry_with_a_time_scale_is_swept_from_its_own_moment(void **state) {
    (void)state;
    static const struct {
        const char *pattern, *entry;
        double time;
    } cases[] = {
        // The orb has 0.7 to go, at 20 times its time scale.
        {"", "time_scale: 2", 0.7 / 40},
        {"", "time_scale: 0.25", 0.7 / 5},
        {"", "time_scale: 2, age: 0.01", 0.5 / 40},
        // It is freed 0.2 out, with the speed that it has.
        {"release: 0.01,", "time_scale: 2", 0.7 / 40},
        // A drift goes by the attack's age, whether or not that is carried.
        {"", "time_scale: 2, velocity: [5, 0]", 0.7 / 50},
        {"", "time_scale: 2, velocity: [5, 0], attach: ship", 0.7 / 50},
        {"", "time_scale: 0.25, velocity: [8, 0], attach: ship", 0.7 / 7},
    };
    const double rates[] = {4, 10, 60, 240};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(rates); i++) {
        const size_t k = i / COUNT_OF(rates);
        const double dt = 1 / rates[i % COUNT_OF(rates)];
        const show playing = start_text(
            text_of(ORB "patterns: {p: {bullet: orb, %s layers: [ring: {count: 1, speed: 20}]}}\n"
                        "scene:\n  targets: [{name: a, sphere: 0.2, position: [1, 0]},"
                        " {name: ship, sphere: 0.1, team: 1}]\n"
                        "  fire: [{pattern: p, time: 0.41, team: 1, %s}]",
                    cases[k].pattern, cases[k].entry));
        double hit = -1;
        while (hit < 0 && bw_scene_time(playing.scene) < 1) {
            const double start = bw_scene_time(playing.scene);
            assert_ok(bw_scene_step(playing.scene, dt));
            const bw_events events = bw_world_events(playing.world);
            hit = events.hit_count > 0 ? start + (double)events.hits[0].time : -1;
        }
        assert_near(hit, 0.41 + cases[k].time, 1e-5);
        free_readings(NULL);
    }
}

static void a_gate_turns_an_entry_with_a_time_scale_in_its_first_step(void **state) {
    (void)state;
    const show playing =
        start_text(DOT "scene: {fields: [{box: [2, 2], position: [2, 0], change: {turn: 90}}],"
                       " fire: [{pattern: dot, time: 0.25, time_scale: 4}]}");
    assert_ok(bw_scene_step(playing.scene, 0.7));
    bw_bullet_state orb;
    assert_int_equal(list_bullets(playing.world, &orb, 1), 1);
    assert_vec3(orb.position, 1, 4 * 0.2, 0, 1e-4);
}

static void a_time_scale_does_not_stretch_the_age_that_an_entry_catches_up_on(void **state) {
    (void)state;
    // Within its age it becomes `b`, 1 out. That stops 2 further on, at the attack's age of 1.5.
    const bw_bullet_state *bullets = bullets_after(
        VERSION
        "bullets: {a: {changes: [{at: 0.5, become: b}]}, b: {changes: [{at: 1, speed: 0}]}}\n"
        "patterns: {p: {bullet: a, layers: [ring: {count: 1, speed: 2}]}}\n"
        "scene: {fire: [{pattern: p, age: 1, time_scale: 0.25},"
        " {pattern: p, time: 0.11, age: 1, time_scale: 0.25},"
        " {pattern: p, time: 0.21, age: 1, time_scale: 4}]}",
        1, 3);
    assert_vec3(bullets[0].position, 2.5, 0, 0, 1e-5);
    assert_vec3(bullets[1].position, 2 + 0.5 * 0.89, 0, 0, 1e-5);
    assert_vec3(bullets[2].position, 3, 0, 0, 1e-5);
    assert_same_id(bullets[0].type, bullets[2].type);
    assert_same_id(bullets[1].type, bullets[2].type);
}

static void a_resumed_scene_stops_its_own_emitters_and_not_the_hosts(void **state) {
    (void)state;
    const bw_file *file = parse(ORB "emitters: {e: {bullet: orb}}\n"
                                    "scene: {fire: [emitter: e, {emitter: e, time: 0.71}, "
                                    "{emitter: e, time: 0.71}, {emitter: e, time: 1, age: 3}]}");
    show games[2];
    for (size_t i = 0; i < 2; i++) {
        games[i] = (show){file, make_world(64), NULL};
        assert_ok(bw_file_install(file, games[i].world, NULL));
        games[i].scene = bw_scene_start(file, games[i].world, NULL, NULL);
    }
    run(games[0], 0.5);
    const bw_fire_def from = bw_fire_def_default();
    const bw_emitter_id hosts =
        bw_emitter_start(games[0].world, bw_emitter_type_find(games[0].world, "e"), &from);
    run(games[0], 1.5);
    static char save[1 << 16];
    const size_t size = bw_world_save(games[0].world, save, sizeof save);
    assert_ok(bw_world_load(games[1].world, save, size, NULL));
    assert_ok(bw_scene_resume(games[1].scene, bw_scene_time(games[0].scene)));
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(bw_world_stats(games[i].world).emitters, 5);
        bw_scene_stop(games[i].scene);
        assert_int_equal(bw_world_stats(games[i].world).emitters, 1);
        assert_true(bw_emitter_is_alive(games[i].world, hosts));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(without_a_scene_the_first_emitter_plays_or_else_the_first_pattern),
        FILE_TEST(entries_fire_at_their_own_moment_inside_a_step),
        FILE_TEST(a_hitbox_is_a_capsule_that_is_drawn_as_it_lies),
        FILE_TEST(targets_can_be_hollow_and_scaled_and_parts_have_groups),
        FILE_TEST(axes_bounds_and_time_scale),
        FILE_TEST(targets_and_parts_move_spin_and_keep_their_names),
        FILE_TEST(a_box_of_two_lengths_is_hit_on_its_edge),
        FILE_TEST(volleys_keep_their_schedule),
        FILE_TEST(attached_emitters_leave_share_or_carry_their_volleys),
        FILE_TEST(a_lead_hits_a_moving_target_that_direct_aim_misses),
        FILE_TEST(phases_end_by_time_count_and_parameter_and_loop),
        FILE_TEST(a_beam_warns_then_burns_up_to_a_wall),
        FILE_TEST(a_cancel_takes_only_what_it_names),
        FILE_TEST(stopping_a_scene_takes_away_its_targets_meshes_and_emitters),
        FILE_TEST(a_host_can_step_the_world_itself),
        FILE_TEST(a_host_steers_the_player_from_before_the_first_shot),
        FILE_TEST(a_scene_goes_on_from_an_earlier_or_a_later_snapshot),
        FILE_TEST(an_entry_with_a_time_scale_is_swept_from_its_own_moment),
        FILE_TEST(a_gate_turns_an_entry_with_a_time_scale_in_its_first_step),
        FILE_TEST(a_time_scale_does_not_stretch_the_age_that_an_entry_catches_up_on),
        FILE_TEST(a_resumed_scene_stops_its_own_emitters_and_not_the_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
