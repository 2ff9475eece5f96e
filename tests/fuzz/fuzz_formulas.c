// Any bytes are an expression that gets a message, or else plays with finite results and rolls
// back. The first byte chooses where it stands, and the second what the parameter `a` becomes.
// Options: -max_len=300
#include "fuzz.h"
#include "validation.h"

#include <bulletweave/bulletweave.h>
#include <math.h>
#include <string.h>

enum { BULLETS = 32 };

typedef enum owner { LAYER, ARM, EMITTER, BULLET, OWNERS } owner;

static const struct {
    owner of;
    const char *head;
} sites[] = {{LAYER, ""},
             {EMITTER, ""},
             {LAYER, "amount.start="},
             {LAYER, "amount.loop=0.3;amount.wait=0.1;amount.start="},
             {LAYER, "offset.y="},
             {LAYER, "count="},
             {LAYER, "active_to="},
             {ARM, "release="},
             {EMITTER, "move.x="},
             {EMITTER, "angle="},
             {EMITTER, "count=9;every="},
             {BULLET, ""},
             {BULLET, "radius="},
             {BULLET, "lifetime="},
             {BULLET, "pierce.count=a;damage="},
             {BULLET, "drag=a;acceleration.y="},
             {BULLET, "changes[0].effects.speed=a;changes[0].at="}};

/// False if a formula is refused.
static bool start(bw_world *world, char *const texts[OWNERS]) {
    bw_target_def wall = bw_target_def_default();
    wall.shape = bw_shape_box(1.0f, 9.0f, 9.0f);
    wall.transform = bw_transform_at(3.0f, 0.0f, 0.0f);
    bw_target_create(world, &wall);
    bw_bullet_def orb = bw_bullet_def_default();
    bw_change turn = bw_change_default(BW_TRIGGER_TIME);
    turn.at = 0.3;
    turn.effects.turn = 1.0f;
    orb.pierce.count = 1;
    orb.changes = &turn;
    orb.change_count = texts[BULLET] != NULL ? 1 : 0;
    orb.formulas = texts[BULLET];
    bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 1.0),
                         bw_layer_curve(3, texts[LAYER], 1.0, 1.0)};
    layers[1].offset.x = 1.0f;
    bw_pattern_def pattern = bw_pattern_def_default();
    pattern.bullet = bw_bullet_type_create(world, &orb);
    pattern.layers = layers;
    pattern.layer_count = 2;
    pattern.formulas = texts[ARM];
    bw_emitter_def gun = bw_emitter_def_default();
    gun.pattern = bw_pattern_define(world, &pattern);
    gun.every = 0.4;
    gun.follow = true;
    gun.formulas = texts[EMITTER];
    const bw_fire_def from = bw_fire_def_default();
    return bw_emitter_start(world, bw_emitter_type_create(world, &gun), &from).generation != 0;
}

static uint64_t play(bw_world *world, double value) {
    REQUIRE(bw_world_step(world, 1.0 / 60) == BW_OK);
    REQUIRE(bw_parameter_set(world, bw_parameter_find(world, "a"), value) == BW_OK);
    REQUIRE(bw_world_step(world, 0.25) == BW_OK);
    const bw_filter all = bw_filter_default();
    bw_bullet_id bullets[BULLETS];
    for (size_t i = bw_bullets_find(world, &all, bullets, NULL, BULLETS); i-- > 0;) {
        bw_bullet_state is;
        REQUIRE(bw_bullet_get(world, bullets[i], &is) == BW_OK);
        REQUIRE(
            isfinite(is.position.x + is.position.y + is.velocity.x + is.velocity.y + is.radius));
    }
    return bw_world_hash(world);
}

static void play_twice(bw_world *world, double value) {
    (void)play(world, -value);
    const size_t size = bw_world_snapshot_size(world);
    void *snapshot = malloc(size);
    REQUIRE(bw_world_snapshot(world, snapshot, size) == size);
    const uint64_t hash = play(world, value);
    REQUIRE(bw_world_restore(world, snapshot, size) == BW_OK);
    REQUIRE(play(world, value) == hash);
    free(snapshot);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const double values[] = {0.0, 1.0, 0.1, -2.5, 1e-9, 1e9, 360.0};
    if (size < 2) {
        return 0;
    }
    bw_world_def def = bw_world_def_default();
    def.max_bullets = BULLETS;
    def.max_targets = def.max_parts = def.max_emitters = def.max_beams = 1;
    def.max_bullet_types = def.max_patterns = def.max_emitter_types = def.max_meshes = 1;
    def.max_hit_events = def.max_passages = def.max_other_events = def.max_death_events = 256;
    def.max_definition_bytes = 65536;
    const size_t bytes = bw_world_memory_size(&def);
    void *memory = malloc(bytes);
    bw_world *world = validated(bw_world_init(&def, memory, bytes));
    bw_parameter_create(world, "a", 2.0);

    const size_t site = data[0] % (sizeof sites / sizeof *sites);
    const size_t length = strlen(sites[site].head) + size;
    char *texts[OWNERS] = {NULL};
    char *text = texts[sites[site].of] = malloc(length);
    (void)snprintf(text, length, "%s%.*s", sites[site].head, (int)(size - 2),
                   (const char *)data + 2);
    const bool is_started = start(world, texts);
    free(text); // The world has its own copy.
    if (is_started) {
        play_twice(world, values[data[1] % (sizeof values / sizeof *values)]);
    } else {
        REQUIRE(bw_world_last_error(world)->message[0] != '\0');
    }
    free(memory);
    return 0;
}
