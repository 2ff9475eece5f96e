// The host's ids, and its audits.
#include "host.h"
#include "../fuzz.h"

#include <math.h>

void keep_id(ids *kept, const void *id) {
    uint32_t words[2];
    memcpy(words, id, sizeof words);
    if (words[1] != 0) {
        memcpy(kept->words[kept->count++ % KEPT_IDS], words, sizeof words);
    }
}

void take_id(host *h, const ids *kept, void *id) {
    uint32_t words[2] = {0, 0};
    if (take_chance(&h->in, 32)) {
        words[0] = take_count(&h->in, 8);
        words[1] = take_count(&h->in, 8);
    } else if (kept->count > 0) {
        const uint32_t chosen = take_below(&h->in, kept->count < KEPT_IDS ? kept->count : KEPT_IDS);
        memcpy(words, kept->words[chosen], sizeof words);
    }
    memcpy(id, words, sizeof words);
}

void take_id_or_not(host *h, const ids *kept, void *id) {
    if (take_chance(&h->in, 2)) {
        take_id(h, kept, id);
    }
}

void digest(host *h, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        h->digest = (h->digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3u;
    }
}

bool is_finite(bw_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool is_within(float time, double seconds) {
    // What sweeps an age has its events before the step.
    return (double)time >= -BW_MAX_SWEPT_AGE && (double)time <= seconds * (1.0 + 1e-6) + 1e-8;
}

static void audit_hit(const bw_hit_event *hit, double seconds) {
    const bw_vec3 n = hit->normal;
    REQUIRE(is_finite(hit->point) && is_finite(hit->velocity) && isfinite(hit->damage));
    REQUIRE(fabsf(n.x * n.x + n.y * n.y + n.z * n.z - 1.0f) < 1e-3f);
    REQUIRE(is_within(hit->time, seconds));
}

static void audit_death(host *h, const bw_death_event *death, double seconds) {
    REQUIRE(!bw_bullet_is_alive(h->world, death->bullet));
    REQUIRE(is_finite(death->position) && is_within(death->time, seconds));
    REQUIRE(death->bullet.index < MOST_BULLETS);
    REQUIRE(death->bullet.generation > h->last_deaths[death->bullet.index]);
    h->last_deaths[death->bullet.index] = death->bullet.generation;
}

void audit_events(host *h, double seconds) {
    const bw_events events = bw_world_events(h->world);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        audit_hit(&events.hits[i], seconds);
    }
    for (uint32_t i = 0; i < events.death_count; i++) {
        audit_death(h, &events.deaths[i], seconds);
    }
    for (uint32_t i = 0; i < events.attack_end_count; i++) {
        REQUIRE(!bw_attack_is_alive(h->world, events.attack_ends[i].attack));
        REQUIRE(is_within(events.attack_ends[i].time, seconds));
    }
    for (uint32_t i = 0; i < events.volley_count; i++) {
        REQUIRE(is_finite(events.volleys[i].transform.position));
        REQUIRE(is_within(events.volleys[i].time, seconds));
    }
    for (uint32_t i = 0; i < events.graze_count; i++) {
        REQUIRE(is_finite(events.grazes[i].position) && is_within(events.grazes[i].time, seconds));
    }
    digest(h, events.hits, events.hit_count * sizeof *events.hits);
    digest(h, events.deaths, events.death_count * sizeof *events.deaths);
    digest(h, events.volleys, events.volley_count * sizeof *events.volleys);
    digest(h, events.grazes, events.graze_count * sizeof *events.grazes);
    digest(h, &events.missed, sizeof events.missed);
}

void audit_bullets(host *h) {
    if (!h->audits) {
        return;
    }
    bw_filter all = bw_filter_default();
    all.include_inactive = true;
    bw_bullet_id alive[MOST_BULLETS];
    const bw_stats stats = bw_world_stats(h->world);
    REQUIRE(bw_bullets_find(h->world, &all, alive, NULL, MOST_BULLETS) == stats.bullets);
    uint32_t attacks = 0;
    uint32_t leaves = 0;
    uint32_t in_trees = 0;
    for (uint32_t i = 0; i < stats.bullets; i++) {
        bw_bullet_state state;
        REQUIRE(bw_bullet_get(h->world, alive[i], &state) == BW_OK);
        REQUIRE(alive[i].generation > h->last_deaths[alive[i].index]);
        REQUIRE(is_finite(state.position) && is_finite(state.velocity));
        REQUIRE(isfinite(state.rotation.w) && isfinite(state.radius) && state.age >= 0.0);
        if (state.attack.generation != 0) {
            bw_bullet_id first;
            const size_t count = bw_attack_bullets(h->world, state.attack, &first, 1);
            REQUIRE(count > 0);
            in_trees++;
            attacks += first.index == alive[i].index ? 1 : 0;
            leaves += first.index == alive[i].index ? (uint32_t)count : 0;
        }
    }
    REQUIRE(attacks == stats.attacks && leaves == in_trees && stats.nodes >= leaves + attacks);
}
