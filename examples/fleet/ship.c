// The player's ship: one target, with a part for each module.
#include "fleet.h"

#define CELL 1.3f
#define BOLT_SPEED 150.0f

typedef struct module_kind {
    char letter;
    float health, height;
    paint colors;
} module_kind;

static const module_kind kinds[] = {
    {'A', 130, 1.3f, {0x8490ACFF, 0x6FB8FF18}}, // armour
    {'h', 55, 0.9f, {0x3C4664FF, 0x6FB8FF18}},  // hull
    {'w', 35, 0.4f, {0x24487CFF, 0x50C8FF50}},  // wing
    {'E', 110, 1.2f, {0x39435EFF, 0x50D0FF90}}, // engine
    {'C', 400, 2.2f, {0x9CFFE0FF, 0x60FFC8FF}}, // core: without it the ship is lost
};

// From above, with the bow to the right.
static const char *const plan[] = {
    "  wwwww         ", "   www          ", " EhhwwAAA       ",
    "EhhAAAhhhAAAA   ", " hhACAhhhhhhhAAA", "EhhAAAhhhAAAA   ",
    " EhhwwAAA       ", "   www          ", "  wwwww         ",
};

static bw_vec3 size_of(const module *m) {
    return v3(CELL * 0.94f, CELL * 0.94f, m->kind->height);
}

static void add_module(ship *sh, stage *s, const module_kind *kind, bw_vec3 place) {
    module *m = &sh->modules[sh->module_count];
    *m = (module){.kind = kind, .place = place};
    bw_part_def def = bw_part_def_default();
    def.shape = bw_shape_box(CELL, CELL, kind->height);
    def.transform = pose_at(place);
    def.health = kind->health;
    def.user_data = sh->module_count++;
    m->part = bw_part_create(s->world, sh->target, &def);
}

void ship_build(ship *sh, stage *s, bw_vec3 position) {
    sh->pose = pose_at(position);
    sh->speed = 16;
    bw_target_def def = bw_target_def_default();
    def.transform = sh->pose;
    def.groups = GROUP_SHIP;
    def.team = TEAM_SHIP;
    sh->target = bw_target_create(s->world, &def);
    for (int row = 0; row < (int)SDL_arraysize(plan); row++) {
        for (int column = 0; plan[row][column] != '\0'; column++) {
            for (size_t k = 0; k < SDL_arraysize(kinds); k++) {
                if (kinds[k].letter == plan[row][column]) {
                    add_module(sh, s, &kinds[k],
                               v3(CELL * (float)(column - 6), CELL * (float)(4 - row), 0));
                }
            }
        }
    }

    // Bolts are long, and reward a close pass.
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.falloff = (bw_falloff){.by = BW_MEASURE_DISTANCE, .from = 40, .to = 110, .keep = 0.5f};
    bw_bullet_def bolt = stretched_bullet(0.22f, 0.015f, 0x58FFB4FF);
    bolt.traits = &traits;
    bolt.hitbox_length = 3;
    bolt.damage = 1.5f;
    bolt.lifetime = 0.9;
    bolt.hurts = GROUP_TURRETS;
    bolt.stopped_by = GROUP_ROCKS;
    sh->bolt = bw_bullet_type_create(s->world, &bolt);
    stage_trail_style(s, TRAIL_ENGINE, 1.1f, 1.3f, 1.0f, 0x3CA8FFD0);
}

/// Keeps a trail behind each engine that is left, and returns how many those are.
static int run_engines(ship *sh, stage *s) {
    int running = 0;
    bw_trail_id *wake = sh->wakes;
    for (const module *m = sh->modules; m < sh->modules + sh->module_count; m++) {
        if (m->kind->letter != 'E') {
            continue;
        }
        const bw_vec3 nozzle = pose_point(sh->pose, v3_add(m->place, v3(-CELL / 2, 0, 0)));
        if (!m->lost && wake->generation == 0) {
            *wake = bw_trail_create(s->trails, TRAIL_ENGINE, nozzle);
        } else if (!m->lost) {
            bw_trail_move(s->trails, *wake, nozzle);
        } else if (wake->generation != 0) {
            bw_trail_release(s->trails, *wake);
            *wake = (bw_trail_id){0, 0};
        }
        running += !m->lost;
        wake++;
    }
    return running;
}

/// Where the ship ends up if it heads for `position`: a rock or a turret shoulders it aside.
static bw_vec3 clear_of_obstacles(stage *s, bw_vec3 position, float dt) {
    bw_cast cast = bw_cast_default(position, position);
    cast.radius = 7;
    cast.groups = GROUP_ROCKS | GROUP_TURRETS;
    bw_cast_hit hit;
    if (bw_world_cast(s->world, &cast, &hit) != BW_OK || hit.target.generation == 0) {
        return position;
    }
    const float depth = cast.radius - v3_length(v3_sub(position, hit.point));
    const bw_vec3 away = v3_unit(v3(hit.normal.x, hit.normal.y, 0));
    return v3_along(position, away, fminf(fabsf(depth), 60 * dt));
}

void ship_fly(ship *sh, stage *s, float helm, float throttle, float dt) {
    const float response = 1 - expf(-2.5f * dt);
    const float power = 0.6f + 0.1f * (float)run_engines(sh, s);
    sh->turn = glm_lerp(sh->turn, 1.1f * helm, response);
    sh->speed = glm_lerp(sh->speed, sh->lost ? 0 : power * (19 + 15 * throttle), response);
    sh->yaw += sh->turn * dt;
    sh->velocity = v3_scale(v3_polar(sh->yaw, 0), sh->speed);
    sh->reload = fmaxf(sh->reload, 0) - dt;
    const bw_vec3 position =
        clear_of_obstacles(s, v3_along(sh->pose.position, sh->velocity, dt), dt);
    sh->pose = pose_turned(position, sh->yaw, 0, -0.45f * sh->turn);
    bw_target_move(s->world, sh->target, sh->pose);

    for (module *m = sh->modules; m < sh->modules + sh->module_count; m++) {
        m->heat *= expf(-4 * dt);
        m->wreck = v3_along(m->wreck, m->drift, dt);
    }
}

// A shot keeps the ship's velocity, so even a turret that stands still must be led.
bw_shot ship_lead(const ship *sh, bw_vec3 muzzle, float speed, bw_vec3 mark,
                  bw_vec3 mark_velocity) {
    bw_aim_def aim = bw_aim_def_default();
    aim.origin = pose_point(sh->pose, muzzle);
    aim.shooter_velocity = sh->velocity;
    aim.speed = speed;
    aim.target_position = mark;
    aim.target_velocity = mark_velocity;
    bw_aim_solution solution;
    bw_aim_solve(&aim, &solution, NULL);

    bw_shot shot = bw_shot_default();
    shot.position = aim.origin;
    shot.velocity = v3_along(sh->velocity, solution.direction, speed);
    shot.team = TEAM_SHIP;
    return shot;
}

void ship_shoot(ship *sh, stage *s, bw_vec3 mark) {
    while (sh->reload < 0) {
        sh->reload += 0.06f;
        const bw_vec3 muzzle = v3(5, sh->shots++ % 2 ? 1.5f : -1.5f, 1);
        const bw_vec3 spot = v3_along(mark, random_direction(&s->seed), 2);
        const bw_shot shot = ship_lead(sh, muzzle, BOLT_SPEED, spot, v3(0, 0, 0));
        bw_bullet_shoot(s->world, sh->bolt, &shot);
    }
}

static void cast_adrift(ship *sh, stage *s, module *m) {
    m->lost = true;
    m->wreck = pose_point(sh->pose, m->place);
    m->drift = v3_along(v3_scale(sh->velocity, 0.7f), random_direction(&s->seed), 6);
    bw_part_set_health(s->world, m->part, 0);
    sparks_explode(&s->sparks, m->wreck, 3, 0xFF9A4AFF);
    stage_count(s, "modules lost", 1);
}

void ship_lose_module(ship *sh, stage *s, uint64_t index) {
    sh->lost |= sh->modules[index].kind->letter == 'C';
    for (uint32_t i = 0; i < sh->module_count; i++) {
        if (!sh->modules[i].lost && (i == index || sh->lost)) {
            cast_adrift(sh, s, &sh->modules[i]);
        }
    }
}

void ship_repair(ship *sh, stage *s, int count) {
    for (module *m = sh->modules; m < sh->modules + sh->module_count && !sh->lost; m++) {
        if (m->lost && count-- > 0) {
            m->lost = false;
            bw_part_set_health(s->world, m->part, m->kind->health);
            sparks_flash(&s->sparks, pose_point(sh->pose, m->place), 2, 0x58FFB4FF);
        }
    }
}

float ship_integrity(const ship *sh) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < sh->module_count; i++) {
        left += !sh->modules[i].lost;
    }
    return (float)left / (float)sh->module_count;
}

void ship_draw(const ship *sh, stage *s, canvas *c) {
    const float time = (float)bw_world_time(s->world);
    for (const module *m = sh->modules; m < sh->modules + sh->module_count; m++) {
        const bw_vec3 half = v3_scale(size_of(m), 0.5f);
        if (m->lost) {
            const bw_transform tumble = pose_turned(m->wreck, time * m->drift.z, time, 0);
            draw_solid(c, SOLID_BOX, tumble, half, (paint){0x40343CFF, 0xFF602840});
            continue;
        }
        bw_part_state part;
        bw_part_get(s->world, m->part, &part);
        const float glow = m->heat + 0.5f * (1 - part.health / m->kind->health);
        paint colors = m->kind->colors;
        if (glow > 0.1f) {
            colors.edges = faded(0xFF7830FF, glow);
        }
        const bw_transform pose = {pose_point(sh->pose, m->place), sh->pose.rotation};
        draw_solid(c, SOLID_BOX, pose, half, colors);
        if (m->kind->letter == 'E') {
            draw_glow(c, pose_point(pose, v3(-1.2f, 0, 0)), 0.5f, v3_scale(sh->velocity, 0.03f),
                      0x50C0FFFF);
        }
    }
}
