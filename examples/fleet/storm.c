// The storm: a million free bullets, in the arms of a spiral that turns under the battle.
#include "fleet.h"

enum { BATCH = 1024, BATCHES_A_FRAME = 96, ARMS = 3 };

#define STORM_RADIUS 520.0f

void storm_define(storm *st, bw_world *world) {
    static const uint32_t colors[STORM_TYPES] = {0xFF8A5038, 0xE0409C50, 0x4870FF80};
    for (int i = 0; i < STORM_TYPES; i++) {
        bw_bullet_def def = stretched_bullet(0.04f, 0.02f, colors[i]);
        def.lifetime = 7 + 2 * i;
        def.damage = 0.05f;
        def.hurts = GROUP_SHIP;
        def.stopped_by = GROUP_ROCKS;
        st->types[i] = bw_bullet_type_create(world, &def);
    }
}

void storm_toggle(storm *st, bw_world *world) {
    st->raging = !st->raging;
    for (int i = 0; i < STORM_TYPES && !st->raging; i++) {
        bw_filter filter = bw_filter_default();
        filter.type = st->types[i];
        bw_bullets_cancel(world, &filter);
    }
}

/// A shot in one of the arms. Each type has its own band of the spiral, and the bands overlap.
static bw_shot storm_shot(uint32_t *seed, int type, float time) {
    const float share = ((float)type + random_between(seed, 0.05f, 1.5f)) / (STORM_TYPES + 0.5f);
    const float arm = floorf(random_between(seed, 0, ARMS));
    const float angle = TAU * arm / ARMS - 5 * share + 0.02f * time;
    const float looseness = random_between(seed, 0, 1);
    const bw_vec3 scatter = v3_scale(random_direction(seed), looseness * (20 + 60 * share));
    const bw_vec3 outward = v3_polar(angle, 0);

    bw_shot shot = bw_shot_default();
    shot.position =
        v3_along(v3(scatter.x, scatter.y, 0.5f * scatter.z - 24), outward, STORM_RADIUS * share);
    shot.velocity = v3(-6 * outward.y, 6 * outward.x, 0);
    shot.team = TEAM_TURRETS;
    return shot;
}

void storm_feed(const storm *st, stage *s) {
    static bw_shot shots[BATCH];
    const float time = (float)bw_world_time(s->world);
    for (int batch = 0; batch < BATCHES_A_FRAME && st->raging; batch++) {
        // The margin covers those that the coming step will take.
        if (bw_world_stats(s->world).bullets >= STORM_BULLETS + 4 * BATCH) {
            break;
        }
        const int type = (int)random_between(&s->seed, 0, 1000) % STORM_TYPES;
        for (int i = 0; i < BATCH; i++) {
            shots[i] = storm_shot(&s->seed, type, time);
        }
        bw_bullets_shoot(s->world, st->types[type], shots, BATCH, NULL);
    }
}
