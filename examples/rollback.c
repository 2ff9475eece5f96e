// Two peers play one game over a link that delays their inputs, and stay in step by rolling back.
//
// A peer never waits. It guesses that the other player still holds the same key, and when a
// message proves a guess wrong, it rolls back to that frame's checkpoint and plays forward again.
#include <bulletweave/bulletweave.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PLAYERS = 2,
    FRAMES = 600,
    LONGEST_DELAY = 7, // in frames
    HISTORY = LONGEST_DELAY + 1,
    CHECKPOINT_CAPACITY = 1 << 20,
};

/// The game's own state, which is kept and rolled back along with the world's.
typedef struct game {
    bw_target_id ships[PLAYERS];
    float x[PLAYERS];
    uint32_t hits[PLAYERS];
} game;

typedef struct saved_frame {
    game game;
    size_t size;
    unsigned char checkpoint[CHECKPOINT_CAPACITY];
} saved_frame;

typedef struct peer {
    void *memory;
    bw_world *world;
    game game;
    int player;
    int frame; ///< The next to be played.
    int heard; ///< The other player's keys are known before this frame, and guessed from it on.
    int rollbacks;
    int keys[FRAMES][PLAYERS];    ///< -1 is left and 1 is right.
    saved_frame history[HISTORY]; ///< The state before each of the latest frames.
} peer;

static void require(bool condition, const bw_world *world) {
    if (!condition) {
        (void)fprintf(stderr, "rollback: %s\n", bw_world_last_error(world)->message);
        exit(EXIT_FAILURE);
    }
}

/// A boss that aims at the nearer ship, so that every input changes the bullets.
static void start_boss(bw_world *world) {
    bw_bullet_def orb = bw_bullet_def_default();
    orb.lifetime = 4;
    const bw_layer layers[] = {bw_layer_arc(5, 1.0, 0.0, 6.0), bw_layer_rotate(BW_AXIS_Z, 2.0),
                               bw_layer_ring(4, 0.3, 0.0)};
    bw_emitter_def boss = bw_emitter_def_default();
    boss.pattern = bw_pattern_create(world, bw_bullet_type_create(world, &orb), layers, 3);
    boss.every = 0.15;
    boss.aim = BW_AIM_DIRECT;
    boss.aim_groups = BW_GROUP_DEFAULT;
    bw_fire_def from = bw_fire_def_default();
    from.transform = bw_transform_at(0, 10, 0);
    bw_emitter_start(world, bw_emitter_type_create(world, &boss), &from);
}

static void join(peer *self, int player) {
    bw_world_def def = bw_world_def_default();
    def.max_bullets = 4096;
    const size_t size = bw_world_memory_size(&def);
    self->memory = malloc(size);
    self->world = bw_world_init(&def, self->memory, size);
    require(self->world != NULL, self->world);
    self->player = player;
    for (int i = 0; i < PLAYERS; i++) {
        bw_target_def ship = bw_target_def_default();
        ship.shape = bw_shape_sphere(0.4f);
        ship.user_data = (uint64_t)i;
        self->game.ships[i] = bw_target_create(self->world, &ship);
    }
    start_boss(self->world);
    require(bw_world_last_error(self->world)->code == BW_OK, self->world);
}

/// Keeps the state, then plays one frame with the keys that are known or guessed.
static void play_frame(peer *self) {
    saved_frame *const saved = &self->history[self->frame % HISTORY];
    saved->game = self->game;
    saved->size = bw_world_checkpoint(self->world, saved->checkpoint, sizeof saved->checkpoint);
    require(saved->size != 0, self->world);

    int *const keys = self->keys[self->frame];
    const int other = 1 - self->player;
    if (self->frame >= self->heard && self->heard > 0) {
        keys[other] = self->keys[self->heard - 1][other];
    }
    for (int i = 0; i < PLAYERS; i++) {
        self->game.x[i] += 0.125f * (float)keys[i];
        bw_target_move(self->world, self->game.ships[i], bw_transform_at(self->game.x[i], 0, 0));
    }
    require(bw_world_step(self->world, 1.0 / 60.0) == BW_OK, self->world);
    const bw_events events = bw_world_events(self->world);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        self->game.hits[events.hits[i].target_user_data]++;
    }
    self->frame++;
}

/// Takes the other player's key for a frame that has been played with a guess.
static void receive(peer *self, int frame, int key) {
    int *const guess = &self->keys[frame][1 - self->player];
    self->heard = frame + 1;
    if (*guess == key) {
        return;
    }
    *guess = key;
    const saved_frame *const saved = &self->history[frame % HISTORY];
    require(bw_world_roll_back(self->world, saved->checkpoint, saved->size) == BW_OK, self->world);
    self->game = saved->game;
    const int present = self->frame;
    self->frame = frame;
    while (self->frame < present) {
        play_frame(self);
    }
    self->rollbacks++;
}

/// Stands in for a keyboard.
static int key_of(int player, int frame) {
    return frame / (17 + 6 * player) % 3 - 1;
}

int main(void) {
    static peer peers[PLAYERS];
    const int delays[PLAYERS] = {3, LONGEST_DELAY};
    for (int i = 0; i < PLAYERS; i++) {
        join(&peers[i], i);
    }
    for (int now = 0; now < FRAMES + LONGEST_DELAY; now++) {
        for (int i = 0; i < PLAYERS; i++) {
            const int sent = now - delays[i];
            if (sent >= 0 && sent < FRAMES) {
                receive(&peers[i], sent, peers[1 - i].keys[sent][1 - i]);
            }
            if (now < FRAMES) {
                peers[i].keys[now][i] = key_of(i, now);
                play_frame(&peers[i]);
            }
        }
    }

    uint64_t hashes[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) {
        hashes[i] = bw_world_hash(peers[i].world);
        printf("peer %d: %d rollbacks, hits %" PRIu32 " and %" PRIu32 ", hash %016" PRIx64 "\n", i,
               peers[i].rollbacks, peers[i].game.hits[0], peers[i].game.hits[1], hashes[i]);
        free(peers[i].memory);
    }
    puts(hashes[0] == hashes[1] ? "The peers agree." : "The peers have drifted apart.");
    return hashes[0] == hashes[1] ? EXIT_SUCCESS : EXIT_FAILURE;
}
