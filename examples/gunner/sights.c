// Foresight: warnings of the bullets that are about to hit, and a grenade's aiming line.
#include "gunner.h"

#define WARNING_TIME 0.6f
#define REFRESH_TIME 0.08f
#define AIMING_TIME 2.5
#define MAX_CORNERS 768 // A curve that can bounce has 240 a second.

void sights_update(sights *seen, stage *s, const pilot *p, float dt) {
    // A forecast costs as much as many steps, so one serves several frames.
    seen->age += dt;
    if (seen->age < REFRESH_TIME) {
        return;
    }
    seen->age = 0;
    bw_filter hostile = bw_filter_default();
    hostile.team = TEAM_ENEMIES;
    // With a margin, since a near miss is a hit after the least drift.
    const bw_forecast_shape around = bw_forecast_shape_default(bw_shape_sphere(0.6f), p->position);
    const bw_forecast_def ahead = stage_forecast(s, WARNING_TIME);
    const size_t count =
        bw_bullets_forecast(s->world, &ahead, &hostile, &around, seen->threats, MAX_THREATS);
    seen->threat_count = SDL_min(count, MAX_THREATS);
    stage_count(s, "warnings", count);
}

static void draw_aiming_line(stage *s, canvas *c, const pilot *p) {
    const double speed = bw_parameter_get(s->world, bw_parameter_find(s->world, "throw"));
    bw_shot shot = bw_shot_default();
    shot.position = p->position;
    shot.velocity = v3_scale(v3_polar(p->aim, 0), (float)speed);
    shot.team = TEAM_PLAYER;
    const bw_forecast_def ahead = stage_forecast(s, AIMING_TIME);
    bw_path_point path[MAX_CORNERS];
    const size_t count = bw_shot_forecast(
        s->world, &ahead, bw_bullet_type_find(s->world, "grenade"), &shot, path, MAX_CORNERS);
    for (size_t i = 1; i < SDL_min(count, MAX_CORNERS); i++) {
        draw_line(c, path[i - 1].position, path[i].position, 0xC8FF5890);
    }
}

void sights_draw(const sights *seen, stage *s, canvas *c, const pilot *p) {
    if (p->status.health <= 0) {
        return;
    }
    for (size_t i = 0; i < seen->threat_count; i++) {
        const bw_forecast_touch *threat = &seen->threats[i];
        bw_bullet_state now;
        if (bw_bullet_is_alive(s->world, threat->bullet) &&
            bw_bullet_get(s->world, threat->bullet, &now) == BW_OK) {
            draw_ring(c, pose_at(now.position), 0.5f + threat->time - seen->age, 0.06f, 0xFFFFFFC0);
        }
    }
    if (p->weapon == GRENADE) {
        draw_aiming_line(s, c, p);
    }
}
