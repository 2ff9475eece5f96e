// Writes the script of churn and carnage, and plays it in our world.
#include "churn.h"

#include <stdlib.h>
#include <string.h>

#define ALIVE bench_sized(500000)

static double churn_lifetime(uint32_t type) {
    return 0.5 * (type + 1);
}

static churn_script *churn_script_create(bool carnage) {
    churn_script *script = bench_allocate(1, sizeof *script);
    script->random = (rng){4};
    script->carnage = carnage;
    return script;
}

static void plan_death(churn_script *script, uint32_t number, uint32_t type) {
    if (script->carnage && random_chance(&script->random, 1.0 / 3)) {
        const uint32_t life = (uint32_t)(churn_lifetime(type) / BENCH_DT + 0.5);
        const uint32_t frame = script->frames + 1 + random_below(&script->random, life - 1);
        churn_kills *kills = &script->calendar[frame % CHURN_CALENDAR];
        if (kills->count == CHURN_MAX_KILLS) {
            bench_fail("more than %d kills in a frame", CHURN_MAX_KILLS);
        }
        kills->numbers[kills->count++] = number;
    }
}

static void write_order(churn_script *script, churn_order *order) {
    rng *random = &script->random;
    order->first = script->next_number;
    script->next_number = (script->next_number + CHURN_ORDER) % bench_sized(CHURN_NUMBERS);
    order->attack_type = random_below(random, CHURN_TYPES);
    order->attack = bw_fire_def_default();
    order->attack.transform = random_transform(random, FIELD_EXTENT);
    for (uint32_t i = 0; i < CHURN_ATTACK; i++) {
        order->shot_types[i] = random_below(random, CHURN_TYPES);
        order->shots[i] = bw_shot_default();
        order->shots[i].position = random_point(random, FIELD_EXTENT);
        order->shots[i].velocity = random_point(random, FIELD_SPEED);
        plan_death(script, order->first + i, order->attack_type);
        plan_death(script, order->first + CHURN_ATTACK + i, order->shot_types[i]);
    }
}

static void churn_script_advance(churn_script *script) {
    churn_kills *due = &script->calendar[script->frames % CHURN_CALENDAR];
    script->kills.count = due->count;
    memcpy(script->kills.numbers, due->numbers, due->count * sizeof due->numbers[0]);
    due->count = 0;

    // A bullet is drawn in all frames of its life but the last. In carnage a third live half as
    // long.
    const double mean_life = (churn_lifetime(0) + churn_lifetime(CHURN_TYPES - 1)) / 2 - BENCH_DT;
    const double mean_share = script->carnage ? 5.0 / 6 : 1;
    script->orders_due += ALIVE / (mean_life * mean_share) * BENCH_DT / CHURN_ORDER;
    script->order_count = (uint32_t)script->orders_due;
    script->orders_due -= script->order_count;
    for (uint32_t i = 0; i < script->order_count; i++) {
        write_order(script, &script->orders[i]);
    }
    script->frames++;
}

static void prepare_frame(void *context) {
    churn *scene = context;
    const churn_kills *kills = &scene->script->kills;
    churn_script_advance(scene->script);
    field_move_spheres(&scene->ours.field);
    scene->victim_count = 0;
    for (uint32_t i = 0; i < kills->count; i++) {
        const bw_bullet_id bullet = scene->bullets[kills->numbers[i]];
        if (bw_bullet_is_alive(scene->ours.stage.world, bullet)) {
            scene->victims[scene->victim_count++] = bullet;
        }
    }
}

/// Only a host that will look for them, `keep_ids`, asks for the ids of an attack's bullets.
static void play_frame(churn *scene, bool keep_ids) {
    bw_world *world = scene->ours.stage.world;
    for (uint32_t i = 0; i < scene->victim_count; i++) {
        bw_bullet_kill(world, scene->victims[i]);
    }
    for (uint32_t i = 0; i < scene->script->order_count; i++) {
        const churn_order *order = &scene->script->orders[i];
        bw_bullet_id *ids = scene->bullets + order->first;
        const bw_attack_id attack =
            bw_attack_fire(world, scene->patterns[order->attack_type], &order->attack);
        if (keep_ids) {
            bw_attack_bullets(world, attack, ids, CHURN_ATTACK);
        }
        for (uint32_t k = 0; k < CHURN_ATTACK; k++) {
            ids[CHURN_ATTACK + k] =
                bw_bullet_shoot(world, scene->types[order->shot_types[k]], &order->shots[k]);
        }
    }
    field_stage_step(&scene->ours);
}

static void run_frame(void *context) {
    churn *scene = context;
    play_frame(scene, scene->script->carnage);
    stage_draw(&scene->ours.stage);
}

churn *churn_open(bool carnage, bw_workers workers, uint32_t frames) {
    churn *scene = bench_allocate(1, sizeof *scene);
    bw_world_def def = stage_def(bench_sized(MILLION));
    def.workers = workers;
    scene->ours = field_stage_open(field_with_spheres(0, true), def, BULLET_RADIUS);
    scene->script = churn_script_create(carnage);
    scene->bullets = bench_allocate(bench_sized(CHURN_NUMBERS), sizeof *scene->bullets);

    bw_world *world = scene->ours.stage.world;
    const pattern_layers pattern = layers_of_12();
    bw_bullet_def type = bw_bullet_def_default();
    type.radius = BULLET_RADIUS;
    for (uint32_t i = 0; i < CHURN_TYPES; i++) {
        type.lifetime = churn_lifetime(i);
        scene->types[i] = bw_bullet_type_create(world, &type);
        scene->patterns[i] =
            bw_pattern_create(world, scene->types[i], pattern.layers, pattern.count);
    }
    for (uint32_t i = 0; i < frames; i++) {
        prepare_frame(scene);
        play_frame(scene, true);
    }
    return scene;
}

void churn_close(churn *scene) {
    field_stage_close(&scene->ours);
    free(scene->script);
    free(scene->bullets);
    free(scene);
}

bench_side churn_side(churn *scene) {
    return (bench_side){run_frame, scene, prepare_frame};
}
