// The player's craft: flying, four guns, the parry and the bomb.
#include "gunner.h"

#define TRAIL_WAKE 5
#define SPEED 17.0f
#define FINE_SPEED 7.0f
#define GRAZE_RADIUS 1.6f
#define PARRY_RADIUS 3.5f
#define PARRY_TIME 2.0f

static const struct {
    const char *name, *label;
} weapons[WEAPONS] = {
    {"lance", "1 LANCE"}, {"shell", "2 SHELL"}, {"grenade", "3 GRENADE"}, {"flak", "4 FLAK"}};

void pilot_create(pilot *p, stage *s) {
    *p = (pilot){.position = v3(-22, 0, 0), .charge = 1};
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(0.6f);
    def.transform = pose_at(p->position);
    def.groups = bw_group_find(s->world, "collector");
    p->collector = bw_target_create(s->world, &def);

    def.shape = bw_shape_sphere(0.18f);
    def.groups = bw_group_find(s->world, "player");
    def.team = TEAM_PLAYER;
    def.health = 5;
    def.recovery = 2.5f;
    def.graze_radius = GRAZE_RADIUS;
    def.graze_on_entry = true;
    p->target = bw_target_create(s->world, &def);
    bw_target_get(s->world, p->target, &p->status);
    stage_trail_style(s, TRAIL_WAKE, 0.7f, 0.35f, 0.3f, 0x40B8FFC0);
    p->wake = bw_trail_create(s->trails, TRAIL_WAKE, p->position);
}

static void fly(pilot *p, const input *in, float dt) {
    const bw_vec3 wish = v3_unit(v3(input_axis(in, SDL_SCANCODE_A, SDL_SCANCODE_D),
                                    input_axis(in, SDL_SCANCODE_S, SDL_SCANCODE_W), 0));
    const float speed = in->held[SDL_SCANCODE_LSHIFT] ? FINE_SPEED : SPEED;
    p->velocity = v3_ease(p->velocity, v3_scale(wish, speed), 20, dt);
    const bw_vec3 next = v3_along(p->position, p->velocity, dt);
    p->position.x = glm_clamp(next.x, 1 - HALF_WIDTH, HALF_WIDTH - 1);
    p->position.y = glm_clamp(next.y, terrain_height(p->position.x) + 1, HALF_HEIGHT - 1);
}

static void take_aim(pilot *p, const input *in, bw_vec3 pointer, float dt) {
    const float x = input_axis(in, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT);
    const float y = input_axis(in, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP);
    p->aims_by_mouse = (p->aims_by_mouse || in->pointer_moved) && x == 0 && y == 0;
    if (p->aims_by_mouse) {
        p->aim = atan2f(pointer.y - p->position.y, pointer.x - p->position.x);
    } else if (x != 0 || y != 0) {
        p->aim += glm_clamp(remainderf(atan2f(y, x) - p->aim, TAU), -4 * dt, 4 * dt);
    }
}

static void work_guns(pilot *p, stage *s, const input *in, float dt) {
    const int before = p->weapon;
    p->weapon = (p->weapon + (in->wheel < 0) + (in->wheel > 0 ? WEAPONS - 1 : 0)) % WEAPONS;
    for (int i = 0; i < WEAPONS; i++) {
        p->weapon = in->pressed[SDL_SCANCODE_1 + i] ? i : p->weapon;
    }
    p->reload -= dt;

    bw_fire_def fire = bw_fire_def_default();
    fire.transform = pose_turned(p->position, p->aim, 0, 0);
    fire.team = TEAM_PLAYER;
    const bool firing = p->status.health > 0 && (in->left_button || in->held[SDL_SCANCODE_SPACE]);
    const bool running = bw_emitter_is_alive(s->world, p->gun);
    if (running && firing && p->weapon == before) {
        bw_emitter_move(s->world, p->gun, fire.transform);
    } else if (running) {
        bw_emitter_stop(s->world, p->gun);
    } else if (firing && p->reload <= 0) {
        const char *name = weapons[p->weapon].name;
        p->gun = bw_emitter_start(s->world, bw_emitter_type_find(s->world, name), &fire);
        p->reload = 0.25f;
    }
}

/// Picks the enemies' bullets within `radius`.
static bw_filter hostile_within(const pilot *p, float radius) {
    bw_filter filter = bw_filter_default();
    filter.team = TEAM_ENEMIES;
    filter.region = bw_shape_sphere(radius);
    filter.transform = pose_at(p->position);
    return filter;
}

/// Turns them into stars, which are on nobody's side.
static void clear_bullets(const pilot *p, stage *s, float radius) {
    const bw_filter filter = hostile_within(p, radius);
    bw_effects effects = bw_effects_default();
    effects.speed = 3;
    effects.become = bw_bullet_type_find(s->world, "star");
    stage_count(s, "cleared",
                bw_bullets_parry(s->world, &filter, (bw_target_id){0, 0}, 0, &effects));
    sparks_ring(&s->sparks, p->position, radius, 0xFFE070FF);
}

/// Sends those that are close back at the nearest enemy.
static void parry(pilot *p, stage *s) {
    const bw_filter filter = hostile_within(p, PARRY_RADIUS);
    bw_effects effects = bw_effects_default();
    effects.aim = bw_group_find(s->world, "enemies");
    effects.speed = 36;
    effects.become = bw_bullet_type_find(s->world, "riposte");
    stage_count(s, "parried",
                bw_bullets_parry(s->world, &filter, p->target, TEAM_PLAYER, &effects));
    sparks_ring(&s->sparks, p->position, PARRY_RADIUS, 0x80FFD8FF);
    p->winded = PARRY_TIME;
}

static void bomb(pilot *p, stage *s) {
    p->charge = 0;
    bw_target_set_invulnerable(s->world, p->target, fmaxf(p->status.invulnerable, 1.5f));
    clear_bullets(p, s, 2.5f * HALF_WIDTH);
    sparks_explode(&s->sparks, p->position, 9, 0xFFE070FF);
    stage_count(s, "bombs", 1);
}

void pilot_control(pilot *p, stage *s, const input *in, bw_vec3 pointer, float dt) {
    const bool alive = p->status.health > 0;
    if (alive) {
        fly(p, in, dt);
        take_aim(p, in, pointer, dt);
    }
    p->winded = fmaxf(p->winded - dt, 0);
    bw_target_move(s->world, p->target, pose_at(p->position));
    bw_target_move(s->world, p->collector, pose_at(p->position));
    bw_trail_move(s->trails, p->wake, p->position);

    work_guns(p, s, in, dt);

    if (alive && p->winded == 0 && in->pressed[SDL_SCANCODE_E]) {
        parry(p, s);
    }
    if (alive && p->charge >= 1 && (in->pressed[SDL_SCANCODE_B] || in->right_button)) {
        bomb(p, s);
    }
}

void pilot_take_hit(const pilot *p, stage *s) {
    clear_bullets(p, s, 7);
    sparks_explode(&s->sparks, p->position, 4, 0x58E0FFFF);
    stage_count(s, "lives lost", 1);
}

static void draw_panel(const pilot *p, canvas *c) {
    const float middle = hud_width(c) / 2;
    hud_rect(c, middle - 250, 10, 500, 31, 0x05060C90);
    hud_rect(c, 2 * middle - 292, 10, 280, 86, 0x05060C90);
    for (int i = 0; i < WEAPONS; i++) {
        const float x = middle + 124 * ((float)i - 1.5f);
        hud_text(c, x, 17, 2, 0.5f, i == p->weapon ? 0x58E0FFFF : 0x6874A0FF, weapons[i].label);
    }
    const float right = 2 * middle - 22;
    hud_text(c, right - 150, 46, 1, 1, 0x93A3C8FF, "LIVES");
    for (int i = 0; i < (int)p->status.health; i++) {
        hud_bar(c, right - 140 + 29 * (float)i, 47, 24, 1, 0x58E0FFFF);
    }
    hud_text(c, right - 150, 62, 1, 1, 0x93A3C8FF,
             p->charge < 1 ? "GRAZE TO CHARGE" : "BOMB READY");
    hud_bar(c, right - 140, 63, 140, p->charge, 0xFFE070FF);
    hud_text(c, right - 150, 78, 1, 1, 0x93A3C8FF, "PARRY");
    hud_bar(c, right - 140, 79, 140, 1 - p->winded / PARRY_TIME, 0x80FFD8FF);
}

void pilot_draw(const pilot *p, canvas *c) {
    draw_panel(p, c);
    if (p->status.health <= 0) {
        return;
    }
    const bw_transform pose = pose_turned(v3_add(p->position, v3(0, 0, -0.6f)), p->aim, 0, 0);
    const paint hull = {0xB8CCF0FF, 0x58E0FF80};
    draw_solid(c, SOLID_GEM, pose, v3(1.3f, 0.45f, 0.4f), hull);
    for (int side = -1; side <= 1; side += 2) {
        const bw_transform wing =
            pose_turned(v3(-0.5f, 0.55f * (float)side, 0), -0.6f * (float)side, 0, 0);
        draw_solid(c, SOLID_GEM, pose_compose(pose, wing), v3(0.8f, 0.22f, 0.2f), hull);
    }
    draw_glow(c, p->position, 0.25f, v3(0, 0, 0), 0xFFFFFFFF);
    draw_ring(c, pose_at(p->position), GRAZE_RADIUS, p->status.invulnerable > 0 ? 0.2f : 0.06f,
              0x58E0FF80);
}
