// The turrets: emitters that lead the ship, with four kinds of bullet.
#include "fleet.h"

#define RANGE 190.0f
#define RADIUS 3.5f

typedef struct weapon {
    bw_emitter_type_id gun;
    uint32_t color;
} weapon;

static bw_bullet_def hostile_bullet(float radius, float stretch, float damage, uint32_t color) {
    bw_bullet_def def = stretched_bullet(radius, stretch, color);
    def.damage = damage;
    def.lifetime = 6;
    def.hurts = GROUP_SHIP | GROUP_DOME;
    def.stopped_by = GROUP_ROCKS | GROUP_DOME;
    return def;
}

static bw_emitter_def leading_gun(double speed, uint32_t burst, double every, double rest) {
    bw_emitter_def def = bw_emitter_def_default();
    def.aim = BW_AIM_LEAD;
    def.speed = speed;
    def.burst = burst;
    def.every = every;
    def.rest = rest;
    return def;
}

// Tracers come in long bursts, and ricochet off the hull and the rocks. The dome parries them,
// and they may then hit a turret.
static weapon cannon(bw_world *world) {
    bw_bullet_def tracer = hostile_bullet(0.16f, 0.05f, 1, 0xFFA238FF);
    tracer.hurts |= GROUP_TURRETS;
    tracer.stopped_by |= GROUP_SHIP;
    tracer.bounce =
        (bw_bounce){.count = 2, .keep = 0.6f, .scatter = 0.5f, .parried_by = GROUP_DOME};
    const bw_variation spray = {.field = BW_FIELD_START, .random = 0.035};
    bw_emitter_def gun = leading_gun(75, 50, 0.03, 0.8);
    gun.bullet = bw_bullet_type_create(world, &tracer);
    gun.variations = &spray;
    gun.variation_count = 1;
    return (weapon){bw_emitter_type_create(world, &gun), tracer.color};
}

// A lance goes through the dome, and through module after module.
static weapon railgun(bw_world *world) {
    bw_bullet_def lance = hostile_bullet(0.25f, 0.06f, 12, 0x78D8FFFF);
    lance.stopped_by = GROUP_ROCKS;
    lance.pierce.count = 5;
    lance.pierce.by_part = true;
    lance.trail = TRAIL_LANCE;
    bw_emitter_def gun = leading_gun(150, 2, 0.25, 2.2);
    gun.bullet = bw_bullet_type_create(world, &lance);
    return (weapon){bw_emitter_type_create(world, &gun), lance.color};
}

// Plasma comes as spinning hoops.
static weapon plasma_thrower(bw_world *world) {
    const bw_bullet_def plasma = hostile_bullet(0.24f, 0.04f, 6, 0xFF3C9CFF);
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_X, 1.2), bw_layer_cone(28, 0.2, 0, 42)};
    bw_emitter_def gun = leading_gun(42, 6, 0.14, 1.8);
    gun.pattern = bw_pattern_create(world, bw_bullet_type_create(world, &plasma), layers, 2);
    return (weapon){bw_emitter_type_create(world, &gun), plasma.color};
}

// Missiles fan out, then head the ship off and explode. They can be shot down.
static weapon launcher(bw_world *world) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable = (bw_shootable){.group = GROUP_MISSILES, .health = 2};
    bw_bullet_def missile = hostile_bullet(0.3f, 0.025f, 4, 0xB48CFFFF);
    missile.name = "missile";
    missile.traits = &traits;
    missile.steering.homing = 0.7f;
    missile.steering.lead = 1;
    missile.explosion.radius = 3;
    missile.explosion.damage = 9;
    missile.trail = TRAIL_MISSILE;
    const bw_variation fan = {.field = BW_FIELD_START, .cycle = 5, .per_volley = 0.4};
    bw_emitter_def gun = leading_gun(40, 5, 0.12, 4.5);
    gun.bullet = bw_bullet_type_create(world, &missile);
    gun.angle = -0.8;
    gun.variations = &fan;
    gun.variation_count = 1;
    return (weapon){bw_emitter_type_create(world, &gun), missile.color};
}

void turrets_build(turret turrets[TURRETS], stage *s, bw_target_id enemy) {
    weapon weapons[4];
    weapons[0] = cannon(s->world);
    weapons[1] = plasma_thrower(s->world);
    weapons[2] = railgun(s->world);
    weapons[3] = launcher(s->world);
    stage_trail_style(s, TRAIL_LANCE, 0.6f, 0.6f, 5, 0x50B8FFB0);
    stage_trail_style(s, TRAIL_MISSILE, 0.8f, 1.4f, 1.5f, 0x9468FFD0);

    for (uint32_t i = 0; i < TURRETS; i++) {
        // A sunflower's spiral spreads them evenly.
        const float distance = 44 * sqrtf((float)i + 0.5f);
        bw_vec3 position = v3_scale(v3_polar(2.4f * (float)i, 0), distance);
        position.z = random_between(&s->seed, -14, 22);

        bw_target_def def = bw_target_def_default();
        def.shape = bw_shape_sphere(RADIUS);
        def.transform = pose_at(position);
        def.groups = GROUP_TURRETS;
        def.team = TEAM_TURRETS;
        def.health = 45;
        def.user_data = i;
        bw_fire_def fire = bw_fire_def_default();
        fire.transform = def.transform;
        fire.target = enemy;
        fire.team = TEAM_TURRETS;
        fire.user_data = i;

        const weapon *w = &weapons[i % 5 % 4];
        turrets[i] = (turret){.aim = def.transform, .color = w->color};
        turrets[i].target = bw_target_create(s->world, &def);
        turrets[i].gun = bw_emitter_start_after(s->world, w->gun, &fire, 0.1 + 0.13 * i);
    }
}

void turrets_watch(const turret turrets[TURRETS], stage *s, bw_vec3 enemy) {
    for (const turret *t = turrets; t < turrets + TURRETS; t++) {
        if (!t->lost) {
            const bool in_range = v3_length(v3_sub(enemy, t->aim.position)) < RANGE;
            bw_emitter_set_time_scale(s->world, t->gun, in_range ? 1 : 0);
        }
    }
}

void turret_lose(turret *t, stage *s) {
    t->lost = true;
    bw_emitter_stop(s->world, t->gun);
    sparks_explode(&s->sparks, t->aim.position, 16, t->color);
    sparks_explode(&s->sparks, t->aim.position, 8, 0xFFE0B0FF);
    stage_count(s, "turrets destroyed", 1);
}

void turret_draw(const turret *t, stage *s, canvas *c) {
    const bw_vec3 centre = t->aim.position;
    const float spin = 0.3f * (float)bw_world_time(s->world);
    const paint metal = {0x34364CFF, faded(t->color, t->lost ? 0.04f : 0.7f)};
    const bw_transform base = pose_turned(v3_add(centre, v3(0, 0, -3.5f)), spin, 0, 0);
    draw_solid(c, SOLID_GEM, base, v3(4, 4, 2), metal);
    for (int i = 0; i < 4; i++) {
        const bw_vec3 outward = v3_polar(TAU * (float)i / 4, -0.7f);
        draw_solid(c, SOLID_GEM, pose_compose(base, pose_facing(v3_scale(outward, 6), outward)),
                   v3(3.5f, 0.7f, 0.7f), metal);
    }
    if (!t->lost) {
        draw_solid(c, SOLID_BOX, t->aim, v3(2.4f, 2, 1.4f), metal);
        for (int side = -1; side <= 1; side += 2) {
            const bw_transform barrel = bw_transform_at(4.5f, 1.2f * (float)side, 0);
            draw_solid(c, SOLID_BOX, pose_compose(t->aim, barrel), v3(2.5f, 0.35f, 0.35f), metal);
        }
        draw_glow(c, pose_point(t->aim, v3(3, 0, 0)), 0.7f, v3(0, 0, 0), t->color);
    }
}
