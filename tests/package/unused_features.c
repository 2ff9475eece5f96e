// Counts the work of a plain game, alone and beside each feature, at two sizes. What a feature adds
// must not grow with the plain bullets.
#include <bulletweave/bulletweave.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEW = 1024, MANY = 8 * FEW, RING = 16, PLAYERS = 1, MISSILES = 2, OTHERS = 4 };

/// The share of the plain bullets' work that a feature may add, in the checks of each block.
#define TOLERANCE 0.01

static uint64_t blocks_run;

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses this name.
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
    blocks_run++;
}
// NOLINTEND(bugprone-reserved-identifier)

/// A type with a feature, of which a few bullets fly far from all the others.
typedef struct guest {
    bw_world *world;
    bw_bullet_def def;
    bw_bullet_traits traits;
    bw_look look;
    bw_change change;
    bw_target_id goal;
    float x; ///< Of the next ones, which keep apart from those before.
} guest;

static bw_bullet_type_id shoot_guests(guest *g) {
    const bw_bullet_type_id type = bw_bullet_type_create(g->world, &g->def);
    bw_shot shot = bw_shot_default();
    shot.position = (bw_vec3){500 + g->x, 500, 0};
    g->x += 50;
    shot.velocity = (bw_vec3){1, 0, 0};
    shot.target = g->goal;
    for (int i = 0; i < 3; i++) {
        bw_bullet_shoot(g->world, type, &shot);
    }
    return type;
}

static void add_nothing(guest *g) {
    (void)g;
}

static void add_steering(guest *g) {
    g->def.drag = 0.1f;
    g->def.steering.thrust = 1;
    g->def.steering.homing = 1;
    (void)shoot_guests(g);
}

static void add_change(guest *g, bw_trigger trigger) {
    g->change = bw_change_default(trigger);
    g->change.effects.turn = 1;
    g->def.changes = &g->change;
    g->def.change_count = 1;
}

static void add_timers(guest *g) {
    add_change(g, BW_TRIGGER_TIME);
    g->change.at = g->change.every = 0.01;
    g->change.count = BW_UNLIMITED;
    (void)shoot_guests(g);
}

static void add_fuses(guest *g) {
    add_change(g, BW_TRIGGER_NEAR);
    g->change.groups = PLAYERS;
    g->change.within = 5;
    (void)shoot_guests(g);
}

static void add_capsules(guest *g) {
    g->def.hitbox_length = 1;
    (void)shoot_guests(g);
}

static void add_piercing(guest *g) {
    bw_target_def target = bw_target_def_default();
    target.shape = bw_shape_sphere(5);
    target.transform = bw_transform_at(500, 500, 0);
    target.graze_radius = 8;
    target.groups = g->def.hurts = OTHERS;
    bw_target_create(g->world, &target);
    g->def.pierce.count = BW_UNLIMITED;
    (void)shoot_guests(g);
}

static void add_pairs(guest *g) {
    g->traits.shootable.group = MISSILES;
    g->def.traits = &g->traits;
    (void)shoot_guests(g);
    g->def.traits = NULL;
    g->def.hurts = MISSILES;
    (void)shoot_guests(g);
}

static void add_fading(guest *g) {
    g->look.fade_in = g->look.fade_out = 1;
    g->def.look = &g->look;
    g->def.lifetime = 0.02;
    (void)shoot_guests(g);
}

static void add_formulas(guest *g) {
    const bw_parameter_id area = bw_parameter_create(g->world, "area", 1);
    g->def.formulas = "radius = 0.2*area";
    (void)shoot_guests(g);
    bw_parameter_set(g->world, area, 2);
}

static void add_field(guest *g) {
    const bw_bullet_type_id type = shoot_guests(g);
    bw_effects effects = bw_effects_default();
    effects.turn = 1;
    bw_field_def field = bw_field_def_default();
    field.acceleration.x = 1;
    field.change = &effects;
    field.types = &type;
    field.type_count = 1;
    bw_field_create(g->world, &field);
}

static void add_beam(guest *g) {
    bw_beam_def beam = bw_beam_def_default();
    beam.duration = BW_FOREVER;
    const bw_fire_def from = bw_fire_def_default();
    bw_beam_fire(g->world, &beam, &from);
}

/// A feature that the plain bullets do pay for, which shows that the count can tell.
static void add_wind(guest *g) {
    bw_field_def field = bw_field_def_default();
    field.acceleration.x = 1;
    bw_field_create(g->world, &field);
}

static void add_plain_bullets(bw_world *world, uint32_t count) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = PLAYERS;
    const bw_bullet_type_id type = bw_bullet_type_create(world, &def);
    const bw_layer ring = bw_layer_ring(RING, 1, 2);
    const bw_pattern_id pattern = bw_pattern_create(world, type, &ring, 1);
    bw_fire_def from = bw_fire_def_default();
    bw_shot shot = bw_shot_default();
    for (uint32_t i = 0; i < count / 2; i++) {
        from.transform = bw_transform_at((float)(i % 64), 0.01f * (float)i, 0);
        shot.position = from.transform.position;
        shot.velocity.y = 1;
        bw_bullet_shoot(world, type, &shot);
        if (i % RING == 0) {
            bw_attack_fire(world, pattern, &from);
        }
    }
}

static void fail_on_error(void *context, const bw_error *error) {
    (void)context;
    printf("%s\n", error->message);
    exit(1);
}

/// The basic blocks of some frames, after the first few.
static double work_of(void (*add)(guest *), uint32_t count) {
    static float matrices[2 * MANY][16];
    bw_world_def def = bw_world_def_default();
    def.max_bullets = 2 * MANY;
    def.on_error = fail_on_error;
    const size_t size = bw_world_memory_size(&def);
    void *const memory = malloc(size);
    bw_world *const world = bw_world_init(&def, memory, size);
    bw_target_def player = bw_target_def_default();
    player.shape = bw_shape_sphere(1);
    player.transform = bw_transform_at(-100, 0, 0);
    guest g = {.world = world,
               .def = bw_bullet_def_default(),
               .traits = bw_bullet_traits_default(),
               .look = bw_look_default(),
               .goal = bw_target_create(world, &player)};
    add(&g);
    add_plain_bullets(world, count);
    for (int frame = 0; frame < 8; frame++) {
        blocks_run = frame <= 3 ? 0 : blocks_run;
        bw_world_step(world, 1.0 / 60);
        bw_world_write_instances(world, NULL, matrices, def.max_bullets);
    }
    free(memory);
    return (double)blocks_run;
}

static double growth_of(void (*add)(guest *)) {
    return work_of(add, MANY) - work_of(add, FEW);
}

int main(void) {
    static const struct {
        const char *name;
        void (*add)(guest *);
        bool is_paid_for;
    } features[] = {{"steering", add_steering, false},
                    {"timers", add_timers, false},
                    {"fuses", add_fuses, false},
                    {"capsules", add_capsules, false},
                    {"piercing and graze", add_piercing, false},
                    {"shootable bullets", add_pairs, false},
                    {"fading", add_fading, false},
                    {"formulas", add_formulas, false},
                    {"a field for another type", add_field, false},
                    {"a beam", add_beam, false},
                    {"a wind for all", add_wind, true}};
    const double plain = growth_of(add_nothing);
    int status = 0;
    for (size_t i = 0; i < sizeof features / sizeof features[0]; i++) {
        const double added = growth_of(features[i].add) / plain - 1;
        const bool is_right = features[i].is_paid_for ? added > TOLERANCE : added <= TOLERANCE;
        printf("%s adds %.2f%% to the work of a plain bullet%s\n", features[i].name, 100 * added,
               is_right ? "" : ": WRONG");
        status |= is_right ? 0 : 1;
    }
    return status;
}
