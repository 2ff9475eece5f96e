// The ship's defences: a hollow dome, and a gun that shoots missiles down by itself.
#include "fleet.h"

#define DOME_RADIUS 14.0f
#define DOME_HEALTH 2500.0f
#define DRAIN_TIME 3.0f
#define CHARGE_TIME 7.0f
#define PELLET_SPEED 120.0f
#define PELLET_RANGE 60.0f

void defences_build(defences *d, bw_world *world) {
    bw_bullet_def pellet = stretched_bullet(0.5f, 0.02f, 0xE8F4FFFF);
    pellet.size = v3(0.12f, 0.12f, 0.12f);
    pellet.lifetime = PELLET_RANGE / PELLET_SPEED;
    pellet.hurts = GROUP_MISSILES;
    pellet.stopped_by = GROUP_ROCKS;
    *d = (defences){.charge = 1,
                    .pellet = bw_bullet_type_create(world, &pellet),
                    .missile = bw_bullet_type_find(world, "missile")};
}

// Only its skin collides, so what is already inside flies on. The ship's own shots pass through.
void defences_raise_dome(defences *d, stage *s, const ship *sh) {
    if (d->charge < 1 || sh->lost || bw_target_is_alive(s->world, d->dome)) {
        return;
    }
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(DOME_RADIUS);
    def.shape.hollow = true;
    def.transform = pose_at(sh->pose.position);
    def.groups = GROUP_DOME;
    def.team = TEAM_SHIP;
    def.health = DOME_HEALTH;
    d->dome = bw_target_create(s->world, &def);
}

void defences_drop_dome(defences *d, stage *s) {
    if (bw_target_is_alive(s->world, d->dome)) {
        bw_target_remove(s->world, d->dome);
        d->charge = 0;
    }
}

static void shoot_at_missile(defences *d, stage *s, const ship *sh) {
    bw_filter in_range = bw_filter_default();
    in_range.type = d->missile;
    in_range.region = bw_shape_sphere(PELLET_RANGE);
    in_range.transform = sh->pose;
    const bw_bullet_id nearest = bw_bullets_nearest(s->world, &in_range, sh->pose.position);
    bw_bullet_state missile;
    if (nearest.generation != 0 && bw_bullet_get(s->world, nearest, &missile) == BW_OK) {
        const bw_shot shot =
            ship_lead(sh, v3(0, 0, 2), PELLET_SPEED, missile.position, missile.velocity);
        bw_bullet_shoot(s->world, d->pellet, &shot);
    }
}

void defences_update(defences *d, stage *s, const ship *sh, float dt) {
    if (bw_target_is_alive(s->world, d->dome)) {
        bw_target_move(s->world, d->dome, pose_at(sh->pose.position));
        d->charge -= dt / DRAIN_TIME;
    } else {
        d->charge = fminf(d->charge + dt / CHARGE_TIME, 1);
    }
    if (d->charge < 0 || sh->lost) {
        defences_drop_dome(d, s);
    }
    for (d->reload -= dt; d->reload < 0 && !sh->lost; d->reload += 0.12f) {
        shoot_at_missile(d, s, sh);
    }
}

void defences_draw(const defences *d, stage *s, canvas *c) {
    bw_target_state dome;
    if (!bw_target_is_alive(s->world, d->dome) ||
        bw_target_get(s->world, d->dome, &dome) != BW_OK) {
        return;
    }
    const float spin = 0.5f * (float)bw_world_time(s->world);
    const uint32_t color = faded(DOME_COLOR, 0.15f + 0.35f * dome.health / DOME_HEALTH);
    for (int i = 0; i < 6; i++) {
        const float yaw = spin + GLM_PIf * (float)i / 6;
        draw_ring(c, pose_turned(dome.transform.position, yaw, GLM_PI_2f, 0), DOME_RADIUS, 0.08f,
                  color);
    }
    for (int i = -2; i <= 2; i++) {
        const float latitude = GLM_PIf * (float)i / 6;
        const bw_vec3 centre =
            v3_along(dome.transform.position, v3(0, 0, DOME_RADIUS), sinf(latitude));
        draw_ring(c, pose_at(centre), DOME_RADIUS * cosf(latitude), 0.08f, color);
    }
}
