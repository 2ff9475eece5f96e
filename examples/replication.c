// A server and a client that exchange only firings, and agree on every hit.
//
// The server says what it fired, from where, in which frame and with which seed. The client hears
// of that some frames later, and fires the same with the age that it has by then, which it sweeps.
// The client also has sparks of its own, and another world seed, so no id in the two worlds is the
// same.
#include <bulletweave/bulletweave.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRINGS = 40, FRAMES = 900, LONGEST_DELAY = 15, MOST_HITS = 4096 };
enum { CRATES = 1, WALLS = 2 };
typedef enum weapon { SLUG, SHOTGUN, SPRINKLER, WEAPONS } weapon;

#define DT (1.0 / 60.0)

/// All that goes over the wire.
typedef struct firing {
    int frame;
    weapon weapon;
    float x, y, angle;
    uint32_t seed;
} firing;

typedef struct hit {
    uint64_t firing, target;
    uint32_t outcome;
    double time;
    bw_vec3 point;
} hit;

typedef struct host {
    void *memory;
    bw_world *world;
    bw_bullet_type_id slug, spark;
    bw_pattern_id shotgun;
    bw_emitter_type_id sprinkler;
    hit hits[MOST_HITS];
    size_t hit_count, late_count;
} host;

static void require(bool condition, const bw_world *world) {
    if (!condition) {
        (void)fprintf(stderr, "replication: %s\n", bw_world_last_error(world)->message);
        exit(EXIT_FAILURE);
    }
}

/// Slugs pierce crates, scatter off one wall and burst at the next. Each part of that is random.
static void define_weapons(host *self) {
    bw_world *const world = self->world;
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = CRATES;
    def.stopped_by = WALLS;
    def.lifetime = 1;
    bw_layer fan[] = {bw_layer_arc(3, 1.5, 0, 9), bw_layer_jitter((bw_vec3){0, 0, 0}, 0.5)};
    fan[0].scatter = 0.3f;
    bw_child burst = bw_child_default(
        bw_pattern_create(world, bw_bullet_type_create(world, &def), fan, 1), BW_TRIGGER_DEATH);
    burst.heading = BW_HEADING_NORMAL;

    def.lifetime = 2;
    def.pierce.count = 2;
    def.bounce.count = 1;
    def.bounce.scatter = 0.3f;
    def.children = &burst;
    def.child_count = 1;
    self->slug = bw_bullet_type_create(world, &def);
    fan[0].amount.speed = 25;
    self->shotgun = bw_pattern_create(world, self->slug, fan, 2);

    const bw_variation wobble = {.field = BW_FIELD_START, .random = 0.4};
    bw_emitter_def sprinkler = bw_emitter_def_default();
    sprinkler.bullet = self->slug;
    sprinkler.speed = 20;
    sprinkler.every = 0.07;
    sprinkler.count = 6;
    sprinkler.variations = &wobble;
    sprinkler.variation_count = 1;
    self->sprinkler = bw_emitter_type_create(world, &sprinkler);

    def = bw_bullet_def_default();
    def.hurts = 0;
    def.lifetime = 0.5;
    self->spark = bw_bullet_type_create(world, &def);
}

/// A square room with four crates.
static void build_room(bw_world *world) {
    static const float sides[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (uint64_t i = 0; i < 8; i++) {
        const float x = sides[i % 4][0];
        const float y = sides[i % 4][1];
        bw_target_def def = bw_target_def_default();
        def.groups = i < 4 ? WALLS : CRATES;
        def.shape = i < 4 ? bw_shape_plane((bw_vec3){-x, -y, 0}) : bw_shape_box(2, 2, 2);
        def.transform = i < 4 ? bw_transform_at(6 * x, 6 * y, 0)
                              : bw_transform_at(3.5f * (x + y), 3.5f * (y - x), 0);
        def.user_data = i;
        bw_target_create(world, &def);
    }
}

static void start(host *self, uint64_t seed) {
    bw_world_def def = bw_world_def_default();
    def.max_bullets = 4096;
    def.seed = seed;
    const size_t size = bw_world_memory_size(&def);
    self->memory = malloc(size);
    self->world = bw_world_init(&def, self->memory, size);
    require(self->world != NULL, self->world);
    define_weapons(self);
    build_room(self->world);
}

static void fire(host *self, const firing *what, int frame) {
    bw_fire_def def = bw_fire_def_default();
    def.transform = bw_transform_at(what->x, what->y, 0);
    def.transform.rotation = bw_quat_from_axis_angle((bw_vec3){0, 0, 1}, (double)what->angle);
    def.user_data = (uint64_t)what->frame;
    def.seed = what->seed;
    def.age = (frame - what->frame) * DT;
    def.sweeps_age = true;
    if (what->weapon == SHOTGUN) {
        bw_attack_fire(self->world, self->shotgun, &def);
    } else if (what->weapon == SPRINKLER) {
        bw_emitter_start(self->world, self->sprinkler, &def);
    } else {
        bw_shot shot = bw_shot_default();
        shot.position = def.transform.position;
        shot.velocity = (bw_vec3){30, 10 * what->angle - 30, 0};
        shot.user_data = def.user_data;
        shot.seed = def.seed;
        shot.age = (float)def.age;
        bw_bullet_shoot(self->world, self->slug, &shot);
    }
}

static void step(host *self) {
    const double now = bw_world_time(self->world);
    bw_world_step(self->world, DT);
    const bw_events events = bw_world_events(self->world);
    require(bw_world_last_error(self->world)->code == BW_OK &&
                self->hit_count + events.hit_count <= MOST_HITS,
            self->world);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const bw_hit_event *const event = &events.hits[i];
        self->hits[self->hit_count++] =
            (hit){event->user_data, event->target_user_data, event->outcome,
                  now + (double)event->time, event->point};
        self->late_count += event->time < 0 ? 1 : 0;
    }
}

/// Stands in for the players.
static firing firing_number(int number) {
    return (firing){.frame = 1 + 17 * number,
                    .weapon = (weapon)(number % WEAPONS),
                    .x = (float)(number % 5 - 2) * 0.9f,
                    .y = (float)(number % 7 - 3) * 0.6f,
                    .angle = (float)(number * 37 % 63) * 0.1f,
                    .seed = 1000u + (uint32_t)number};
}

/// Steps fall differently across a swept age, so times and places agree to rounding, not to the
/// bit.
static bool is_same(const hit *a, const hit *b) {
    return a->firing == b->firing && a->target == b->target && a->outcome == b->outcome &&
           fabs(a->time - b->time) < 1e-4 && fabsf(a->point.x - b->point.x) < 1e-3f &&
           fabsf(a->point.y - b->point.y) < 1e-3f;
}

/// How many of the server's hits the client has too. Each of the client's counts once.
static size_t count_agreed(const host *server, host *client) {
    size_t agreed = 0;
    for (size_t i = 0; i < server->hit_count; i++) {
        for (size_t k = agreed; k < client->hit_count; k++) {
            if (is_same(&server->hits[i], &client->hits[k])) {
                client->hits[k] = client->hits[agreed++];
                break;
            }
        }
    }
    return agreed;
}

int main(void) {
    static host server;
    static host client;
    start(&server, 1);
    start(&client, 2);
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < FIRINGS; i++) {
            const firing message = firing_number(i);
            if (frame == message.frame) {
                fire(&server, &message, frame);
            }
            if (frame == message.frame + 1 + i * 7 % LONGEST_DELAY) {
                fire(&client, &message, frame);
            }
        }
        const bw_shot spark = bw_shot_default();
        bw_bullet_shoot(client.world, client.spark, &spark);
        step(&server);
        step(&client);
    }
    const size_t agreed = count_agreed(&server, &client);
    printf("The server has %zu hits and the client %zu, %zu of them before it had heard of the "
           "shot. They agree on %zu.\n",
           server.hit_count, client.hit_count, client.late_count, agreed);
    free(server.memory);
    free(client.memory);
    return client.late_count > 0 && agreed == server.hit_count && agreed == client.hit_count
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
