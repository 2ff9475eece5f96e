// Calls that fire, change and end bullets and attacks.
#include "../fuzz.h"
#include "host.h"

bw_shot take_shot(host *h) {
    bw_shot shot = bw_shot_default();
    shot.position = take_vec3(&h->in, 4.0);
    shot.velocity = take_vec3(&h->in, 16.0);
    if (take_chance(&h->in, 4)) {
        take_id_or_not(h, &h->targets, &shot.shooter);
        take_id_or_not(h, &h->targets, &shot.target);
        shot.team = take_count(&h->in, 3);
        shot.seed = take_count(&h->in, 3);
        shot.age = take_chance(&h->in, 2) ? (float)take_size(&h->in, 0.5) : 0.0f;
    }
    return shot;
}

bw_fire_def take_firing(host *h) {
    static const field fields[] = {{offsetof(bw_fire_def, velocity), VEC3, 4},
                                   {offsetof(bw_fire_def, age), DOUBLE, 1},
                                   {offsetof(bw_fire_def, team), WORD, 3},
                                   {offsetof(bw_fire_def, volley), WORD, 8},
                                   {offsetof(bw_fire_def, seed), WORD, 3}};
    bw_fire_def def = bw_fire_def_default();
    def.transform = take_transform(&h->in);
    take_fields(&h->in, &def, fields, COUNT_OF(fields), 2);
    def.sweeps_age = take_chance(&h->in, 2);
    if (take_chance(&h->in, 3)) {
        take_id_or_not(h, &h->targets, &def.attach_to);
        take_id_or_not(h, &h->targets, &def.shooter);
        take_id_or_not(h, &h->targets, &def.target);
        take_id_or_not(h, &h->parts, take_chance(&h->in, 2) ? &def.attach_part : &def.target_part);
    }
    return def;
}

static void shoot(host *h) {
    bw_shot shots[4];
    bw_bullet_id shot[COUNT_OF(shots)];
    const uint32_t count = take_below(&h->in, COUNT_OF(shots) + 1);
    for (uint32_t i = 0; i < count; i++) {
        shots[i] = take_shot(h);
    }
    if (bw_bullets_shoot(h->world, take_type(h), shots, count, shot) == BW_OK && count > 0) {
        REQUIRE(bw_bullet_is_alive(h->world, shot[0]));
        keep_id(&h->bullets, &shot[0]);
    }
}

static void fire(host *h) {
    const bw_fire_def def = take_firing(h);
    const bw_attack_id attack = bw_attack_fire(h->world, take_pattern(h), &def);
    bw_bullet_id first = {0, 0};
    if (bw_attack_is_alive(h->world, attack)) {
        REQUIRE(bw_attack_bullets(h->world, attack, &first, 1) > 0);
    }
    keep_id(&h->attacks, &attack);
    keep_id(&h->bullets, &first);
}

static void change_bullet(host *h) {
    const bw_bullet_id bullet = take_bullet(h);
    switch (take_below(&h->in, 5)) {
    case 0:
        bw_bullet_kill(h->world, bullet);
        break;
    case 1:
        bw_bullet_set_position(h->world, bullet, take_vec3(&h->in, 4.0));
        break;
    case 2:
        bw_bullet_set_velocity(h->world, bullet, take_vec3(&h->in, 16.0));
        break;
    case 3:
        bw_bullet_set_type(h->world, bullet, take_type(h));
        break;
    default:
        bw_bullet_set_target(h->world, bullet, take_target(h));
    }
}

static void attach_attack(host *h) {
    const bw_attack_id attack = take_attack(h);
    const bw_target_id target = take_target(h);
    bw_part_id part = {0, 0};
    take_id_or_not(h, &h->parts, &part);
    bw_attack_attach(h->world, attack, target, part, take_transform(&h->in));
}

static void change_attack(host *h) {
    const bw_attack_id attack = take_attack(h);
    switch (take_below(&h->in, 5)) {
    case 0:
        bw_attack_implode(h->world, attack);
        break;
    case 1:
        bw_attack_release(h->world, attack);
        break;
    case 2:
        bw_attack_move(h->world, attack, take_transform(&h->in));
        break;
    case 3:
        bw_attack_detach(h->world, attack);
        break;
    default:
        bw_attack_set_time_scale(h->world, attack, take_size(&h->in, 4.0));
    }
}

bw_filter take_filter(host *h, bw_bullet_type_id types[3]) {
    bw_filter filter = bw_filter_default();
    filter.region = take_shape(h);
    filter.transform = take_transform(&h->in);
    filter.include_inactive = take_below(&h->in, 2);
    if (take_chance(&h->in, 4)) {
        take_id_or_not(h, &h->types, &filter.type);
        take_id_or_not(h, &h->attacks, &filter.attack);
        filter.except_team = take_count(&h->in, 3);
        filter.types = types;
        filter.type_count = take_below(&h->in, 4);
        for (uint32_t i = 0; i < filter.type_count; i++) {
            take_id(h, &h->types, &types[i]);
        }
    }
    return filter;
}

static void find_nearest(host *h) {
    bw_bullet_type_id types[3] = {0};
    const bw_filter filter = take_filter(h, types);
    const bw_bullet_id nearest = bw_bullets_nearest(h->world, &filter, take_vec3(&h->in, 4.0));
    REQUIRE(nearest.generation == 0 || bw_bullet_is_alive(h->world, nearest));
    keep_id(&h->bullets, &nearest);
}

static void cancel(host *h) {
    bw_bullet_type_id types[3] = {0};
    const bw_filter filter = take_filter(h, types);
    const size_t found = bw_bullets_find(h->world, &filter, NULL, NULL, 0);
    const uint32_t before = bw_world_stats(h->world).bullets;
    REQUIRE(bw_bullets_cancel(h->world, &filter) == found);
    REQUIRE(bw_world_stats(h->world).bullets == before - found);
}

const call bullet_calls[] = {
    {shoot, 10},        {fire, 12},        {change_bullet, 6}, {attach_attack, 2},
    {change_attack, 6}, {find_nearest, 2}, {cancel, 1},        {NULL, 0},
};
