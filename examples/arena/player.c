// The player: walking, jumping and two weapons.
#include "arena.h"

#define EYE_HEIGHT 2.7f
#define WALK_SPEED 10.0f
#define JUMP_SPEED 9.5f
#define GRAVITY 20.0f
#define ROCKET_RELOAD 1.0f

void player_create(player *p, stage *s) {
    *p = (player){.feet = v3(-35, 0, 0), .pitch = 0.08f, .health = PLAYER_HEALTH};
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_capsule(v3(0, 0, 0.4f), v3(0, 0, 2.2f), 0.22f);
    def.transform = pose_at(p->feet);
    def.groups = bw_group_find(s->world, "player");
    def.team = TEAM_PLAYER;
    p->target = bw_target_create(s->world, &def);
}

bw_vec3 player_eye(const player *p) {
    return v3_add(p->feet, v3(0, 0, EYE_HEIGHT));
}

static bw_transform head_pose(const player *p) {
    return pose_turned(player_eye(p), p->yaw, p->pitch, 0);
}

static void walk(player *p, const input *in, float dt) {
    const float ahead = input_axis(in, SDL_SCANCODE_S, SDL_SCANCODE_W);
    const float aside = input_axis(in, SDL_SCANCODE_D, SDL_SCANCODE_A);
    const bw_transform facing = pose_turned(v3(0, 0, 0), p->yaw, 0, 0);
    const bw_vec3 wish = v3_scale(v3_unit(pose_point(facing, v3(ahead, aside, 0))), WALK_SPEED);
    const bool jumps = p->feet.z <= 0 && in->held[SDL_SCANCODE_SPACE];
    const float rise = jumps ? JUMP_SPEED : p->velocity.z;

    p->velocity = v3_ease(p->velocity, wish, 12, dt);
    p->velocity.z = rise - GRAVITY * dt / 2; // The mean over the step.
    p->feet = clear_of_walls(v3_along(p->feet, p->velocity, dt), 0.8f);
    p->feet.z = fmaxf(p->feet.z, 0);
    p->velocity.z = p->feet.z > 0 ? rise - GRAVITY * dt : 0;
}

/// Shoots from a muzzle beside the eye, at what the crosshair is on.
static void shoot(const player *p, stage *s, const char *bullet, float side, float speed) {
    const bw_transform head = head_pose(p);
    const bw_vec3 mark = v3_along(pose_point(head, v3(30, 0, 0)), random_direction(&s->seed), 0.5f);
    bw_shot shot = bw_shot_default();
    shot.position = pose_point(head, v3(1.2f, 0.42f * side, -0.33f));
    shot.velocity = v3_scale(v3_unit(v3_sub(mark, shot.position)), speed);
    shot.team = TEAM_PLAYER;
    bw_bullet_shoot(s->world, bw_bullet_type_find(s->world, bullet), &shot);
}

void player_control(player *p, stage *s, const input *in, float dt) {
    p->yaw += 2.2f * dt * input_axis(in, SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT) - in->look_x;
    p->pitch += 1.2f * dt * input_axis(in, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP) + in->look_y;
    p->pitch = glm_clamp(p->pitch, -1.5f, 1.5f);
    p->pain = fmaxf(p->pain - 2.5f * dt, 0);
    if (p->health <= 0) {
        return;
    }
    walk(p, in, dt);
    bw_target_move(s->world, p->target, pose_at(p->feet));

    p->bolt_reload = fmaxf(p->bolt_reload, 0) - dt;
    p->rocket_reload = fmaxf(p->rocket_reload, 0) - dt;
    while ((in->left_button || in->held[SDL_SCANCODE_F]) && p->bolt_reload < 0) {
        p->bolt_reload += 0.05f;
        shoot(p, s, "bolt", p->shots++ % 2 ? 1 : -1, 75);
    }
    if ((in->right_button || in->held[SDL_SCANCODE_E]) && p->rocket_reload < 0) {
        p->rocket_reload = ROCKET_RELOAD;
        shoot(p, s, "rocket", 0, 32);
    }
}

void player_draw(const player *p, canvas *c) {
    for (uint32_t gun = 0; gun < 2; gun++) {
        const float recoil = p->shots % 2 != gun ? fmaxf(p->bolt_reload, 0) : 0;
        const bw_vec3 place = v3(0.85f - recoil, gun ? 0.42f : -0.42f, -0.42f);
        draw_solid(c, SOLID_GEM, pose_compose(head_pose(p), pose_at(place)),
                   v3(0.35f, 0.06f, 0.05f), (paint){0x28304CFF, 0x48D8FF70});
    }
    const float middle = hud_width(c) / 2;
    hud_rect(c, 0, 0, 2 * middle, HUD_HEIGHT, faded(0xFF204038, p->pain));
    hud_rect(c, middle - 8, HUD_HEIGHT / 2 - 1, 16, 2, 0xFFFFFFB0);
    hud_rect(c, middle - 1, HUD_HEIGHT / 2 - 8, 2, 16, 0xFFFFFFB0);
    hud_text(c, middle - 130, 647, 1, 1, 0xDCE4F8FF, "HEALTH");
    hud_bar(c, middle - 120, 648, 240, p->health / PLAYER_HEALTH, 0x5CFFB0FF);
    hud_text(c, middle - 130, 661, 1, 1, 0xDCE4F8FF, "ROCKET");
    hud_bar(c, middle - 120, 662, 240, 1 - p->rocket_reload / ROCKET_RELOAD, 0x48D8FFFF);
}
