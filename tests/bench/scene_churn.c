// The scenes of constant firing and dying.
#include "churn.h"
#include "plain.h"
#include "scenes.h"

#include <stdlib.h>

/// The script, played in the plain baseline.
typedef struct plain_churn {
    plain_world world;
    churn_script *script;
    pattern_layers pattern;
    plain_node **bullets; ///< By number.
} plain_churn;

/// Fires what of an order is still alive at `age`.
static void play_order(plain_churn *side, const churn_order *order, double age) {
    plain_node **handles = side->bullets + order->first;
    if (age < churn_lifetime(order->attack_type)) {
        bw_fire_def def = order->attack;
        def.age = age;
        plain_fire(&side->world, &side->pattern, &def, churn_lifetime(order->attack_type), handles);
    }
    for (uint32_t i = 0; i < CHURN_ATTACK; i++) {
        const double lifetime = churn_lifetime(order->shot_types[i]);
        if (age < lifetime) {
            plain_shoot(&side->world, &order->shots[i], age, lifetime, handles + CHURN_ATTACK + i);
        }
    }
}

/// Brings the plain side to where ours is without its steps, which would take minutes.
static void catch_up(plain_churn *side, const churn *scene) {
    churn_script *script = side->script;
    while (script->frames < scene->script->frames) {
        const double age = (scene->script->frames - script->frames) * BENCH_DT;
        churn_script_advance(script);
        field_move_spheres(&side->world.field);
        for (uint32_t i = 0; i < script->order_count; i++) {
            play_order(side, &script->orders[i], age);
        }
    }
    for (uint32_t i = 0; i < CHURN_NUMBERS; i++) {
        if (!bw_bullet_is_alive(scene->ours.stage.world, scene->bullets[i])) {
            plain_kill(side->bullets[i]);
        }
    }
}

static void prepare_plain_frame(void *context) {
    plain_churn *side = context;
    churn_script_advance(side->script);
}

static void run_plain_frame(void *context) {
    plain_churn *side = context;
    const churn_script *script = side->script;
    for (uint32_t i = 0; i < script->kills.count; i++) {
        plain_kill(side->bullets[script->kills.numbers[i]]);
    }
    for (uint32_t i = 0; i < script->order_count; i++) {
        play_order(side, &script->orders[i], 0);
    }
    plain_frame(&side->world);
}

static void churn_against_plain(churn *scene) {
    plain_churn theirs = {.world = plain_open(field_with_spheres(0, true), MILLION),
                          .script = churn_script_create(scene->script->carnage),
                          .pattern = layers_of_12(),
                          .bullets = bench_allocate(CHURN_NUMBERS, sizeof(plain_node *))};
    catch_up(&theirs, scene);
    const bench_match match = {.ours = churn_side(scene),
                               .theirs = {run_plain_frame, &theirs, prepare_plain_frame},
                               .turns = 3,
                               .frames = 3};
    stage_against_plain(&scene->ours.stage, &theirs.world, match);
    plain_close(&theirs.world);
    free(theirs.script);
    free(theirs.bullets);
}

static void measure_churn(bool carnage, double at_most) {
    if (!bench_wants("plain") && !bench_wants("floor")) {
        return;
    }
    churn *scene = churn_open(carnage, (bw_workers){0}, CHURN_WARM_UP);
    // First, while the warm-up's ids are complete.
    if (bench_wants("plain")) {
        churn_against_plain(scene);
    }
    if (bench_wants("floor")) {
        const bench_match match = {
            .ours = churn_side(scene), .turns = 20, .frames = 5, .at_most = at_most};
        stage_against_floor(&scene->ours.stage, match);
        bench_note("alive: %zu", scene->ours.stage.drawn);
    }
    churn_close(scene);
}

void scene_churn(void) {
    measure_churn(false, 3);
}

void scene_carnage(void) {
    measure_churn(true, 5);
}
