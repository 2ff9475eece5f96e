// The enemies: waves of targets, each with an emitter attached.
#include "gunner.h"

#define WAVE_TIME 14.0f

typedef struct enemy_kind {
    const char *name; ///< Of its emitter too.
    float radius, health;
    uint32_t color;
    bool drives;
} enemy_kind;

static const enemy_kind wasp = {"wasp", 0.9f, 12, 0xFF6048FF, false};
static const enemy_kind spinner = {"spinner", 1.3f, 70, 0xB060FFFF, false};
static const enemy_kind queen = {"queen", 2.4f, 260, 0xFF3C82FF, false};
static const enemy_kind tank = {"tank", 1.2f, 40, 0xFF9030FF, true};

static void enlist(army *a, stage *s, const enemy_kind *kind, bw_target_id foe) {
    enemy *e = a->enemies;
    while (e < a->enemies + MAX_ENEMIES && e->kind != NULL) {
        e++;
    }
    if (e == a->enemies + MAX_ENEMIES) {
        return;
    }
    *e = (enemy){.kind = kind};
    e->post.x = random_between(&s->seed, kind == &queen ? 8 : -6, 26);
    e->post.y = random_between(&s->seed, -3, kind == &queen ? 6 : 13);
    e->position = v3(HALF_WIDTH + 4, e->post.y, 0);

    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(kind->radius);
    def.transform = pose_at(e->position);
    def.groups = bw_group_find(s->world, "enemies");
    def.team = TEAM_ENEMIES;
    def.health = kind->health;
    def.user_data = (uint64_t)(e - a->enemies);
    e->target = bw_target_create(s->world, &def);

    bw_fire_def fire = bw_fire_def_default();
    fire.attach_to = e->target;
    fire.target = foe;
    fire.team = TEAM_ENEMIES;
    e->gun = bw_emitter_start_after(s->world, bw_emitter_type_find(s->world, kind->name), &fire,
                                    random_between(&s->seed, 0, 1.5f));
}

static void send_wave(army *a, stage *s, bw_target_id foe) {
    a->wave++;
    a->until_wave = WAVE_TIME;
    if (a->wave % 2 == 1) {
        enlist(a, s, &queen, foe);
    }
    for (int i = 0; i < 1 + a->wave / 2; i++) {
        enlist(a, s, &spinner, foe);
        enlist(a, s, &tank, foe);
    }
    for (int i = 0; i < 3 + a->wave; i++) {
        enlist(a, s, &wasp, foe);
    }
}

void army_update(army *a, stage *s, bw_target_id foe, float dt) {
    int alive = 0;
    for (enemy *e = a->enemies; e < a->enemies + MAX_ENEMIES; e++) {
        if (e->kind == NULL) {
            continue;
        }
        e->age += dt;
        e->flash *= expf(-12 * dt);
        const bw_vec3 sway = v3_polar(e->post.x + e->age / e->kind->radius, 0);
        e->position =
            v3_ease(e->position, v3_along(e->post, sway, 2.5f), e->kind->drives ? 0.4f : 1.3f, dt);
        if (e->kind->drives) {
            e->position.y = terrain_height(e->position.x) + 0.9f;
        }
        bw_target_move(s->world, e->target, pose_at(e->position));
        alive++;
    }
    // A wave comes sooner if the last one is beaten.
    a->until_wave = alive > 0 ? a->until_wave - dt : fminf(a->until_wave, 1.5f) - dt;
    if (a->until_wave < 0) {
        send_wave(a, s, foe);
    }
}

uint32_t army_kill(army *a, stage *s, uint64_t index) {
    enemy *e = &a->enemies[index];
    const uint32_t points = 10 * (uint32_t)e->kind->health;
    sparks_explode(&s->sparks, e->position, 3 * e->kind->radius, e->kind->color);
    bw_emitter_stop(s->world, e->gun);
    bw_target_remove(s->world, e->target);
    stage_count(s, "enemies shot", 1);
    e->kind = NULL;
    return points;
}

static void draw_tank(const enemy *e, canvas *c, paint colors) {
    const float slope = (terrain_height(e->position.x + 1) - terrain_height(e->position.x - 1)) / 2;
    const bw_transform pose = pose_turned(e->position, atanf(slope), 0, 0);
    draw_solid(c, SOLID_BOX, pose_compose(pose, bw_transform_at(0, -0.45f, 0)),
               v3(1.5f, 0.4f, 0.8f), colors);
    draw_solid(c, SOLID_GEM, pose, v3(1, 1, 0.7f), colors);
}

static void draw_flier(const enemy *e, canvas *c, paint colors) {
    const float radius = e->kind->radius;
    const int blades = (int)(3.5f * radius);
    draw_solid(c, SOLID_GEM, pose_turned(e->position, 0, e->age, 0),
               v3_scale(v3(0.7f, 0.9f, 0.7f), radius), colors);
    for (int i = 0; i < blades; i++) {
        const float angle = TAU * (float)i / (float)blades + 1.5f * e->age / radius;
        const bw_vec3 place = v3_along(e->position, v3_polar(angle, 0), 1.15f * radius);
        draw_solid(c, SOLID_GEM, pose_turned(place, angle + 0.5f, 0, 0),
                   v3_scale(v3(0.45f, 0.17f, 0.17f), radius), colors);
    }
}

void army_draw(const army *a, canvas *c) {
    for (const enemy *e = a->enemies; e < a->enemies + MAX_ENEMIES; e++) {
        if (e->kind != NULL) {
            const paint colors = {e->flash > 0.5f ? 0xD0C0E0FF : 0x4C3C68FF,
                                  faded(e->kind->color, 0.8f)};
            (e->kind->drives ? draw_tank : draw_flier)(e, c, colors);
        }
    }
}
