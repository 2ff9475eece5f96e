// Short-lived lights that decorate events.
#include "sparks.h"

static void add(sparks *s, spark added) {
    if (s->count < MAX_SPARKS) {
        s->items[s->count++] = added;
    }
}

void sparks_spray(sparks *s, bw_vec3 position, bw_vec3 direction, int count, float speed,
                  uint32_t color) {
    for (int i = 0; i < count; i++) {
        const bw_vec3 heading = v3_add(direction, random_direction(&s->seed));
        const float pace = speed * random_between(&s->seed, 0.3f, 1.0f);
        const float lifetime = random_between(&s->seed, 0.25f, 0.7f);
        add(s,
            (spark){position, v3_scale(heading, pace), 0.006f * speed, 0, lifetime, color, false});
    }
}

void sparks_flash(sparks *s, bw_vec3 position, float radius, uint32_t color) {
    add(s, (spark){.position = position, .radius = radius, .lifetime = 0.2f, .color = color});
}

void sparks_ring(sparks *s, bw_vec3 position, float radius, uint32_t color) {
    add(s, (spark){position, v3(0, 0, 0), radius, 0, 0.55f, color, true});
}

void sparks_explode(sparks *s, bw_vec3 position, float radius, uint32_t color) {
    sparks_flash(s, position, 0.6f * radius, color);
    sparks_ring(s, position, radius, color);
    sparks_spray(s, position, v3(0, 0, 0), 32, 5 * radius, color);
}

void sparks_step(sparks *s, float dt) {
    const float drag = expf(-3 * dt);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        spark next = s->items[i];
        next.age += dt;
        next.position = v3_along(next.position, next.velocity, dt);
        next.velocity = v3_scale(next.velocity, drag);
        if (next.age < next.lifetime) {
            s->items[kept++] = next;
        }
    }
    s->count = kept;
}

void sparks_draw(const sparks *s, canvas *c) {
    for (uint32_t i = 0; i < s->count; i++) {
        const spark *item = &s->items[i];
        const float left = 1 - item->age / item->lifetime;
        if (item->is_ring) {
            const float radius = item->radius * (1 - left * left * left);
            draw_ring(c, pose_at(item->position), radius, 0.05f * radius, faded(item->color, left));
        } else {
            draw_glow(c, item->position, item->radius, v3_scale(item->velocity, 0.025f),
                      faded(item->color, left * left));
        }
    }
}
