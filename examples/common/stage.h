// What every example has: a world, its trails and sparks, and a record of what happened in it.
#ifndef SHELL_STAGE_H
#define SHELL_STAGE_H

#include "sparks.h"

#include <bulletweave/bulletweave.h>

/// Whether two ids of any one kind are equal.
#define SAME_ID(a, b) ((a).index == (b).index && (a).generation == (b).generation)

/// The parts of a frame whose time the HUD shows.
typedef enum pass {
    PASS_PREPARE,
    PASS_MOTION,
    PASS_RESOLVE,
    PASS_INSTANCES,
    PASS_TRAILS,
    PASS_CROWD,
    PASS_COUNT
} pass;

/// Something that is counted over a whole run, for the report of the scripted mode.
typedef struct tally {
    const char *name;
    uint64_t count;
} tally;

typedef struct stage {
    bw_world *world;
    bw_trails *trails;
    sparks sparks;
    bw_workers workers;
    uint32_t seed;        ///< For the game's own random numbers.
    uint32_t gpu_bullets; ///< That are alive beside the world's.
    bool show_debug;      ///< Whether to draw what collision sees.

    double spent_ms[PASS_COUNT]; ///< In this frame so far.
    double shown_ms[PASS_COUNT]; ///< Smoothed over frames.
    tally tallies[32];
    uint32_t warnings; ///< That have been printed.
    bw_trail_mesh mesh;
    list scratch;
    void *world_memory, *trails_memory;
    size_t world_size;
} stage;

/// Nanoseconds on a steady clock.
uint64_t stage_clock(void);

/// A stage with trails and no world yet.
stage *stage_create(bw_workers workers);
void stage_destroy(stage *s);

/// Replaces the world with an empty one of `def`, to which it adds workers, a clock and a callback
/// that prints and counts refusals. Returns false, and leaves the world, if there is no memory.
bool stage_make_world(stage *s, bw_world_def def);

/// As stage_make_world, but a failure ends the program.
void stage_need_world(stage *s, bw_world_def def);

/// Makes trail style `number` a ribbon that narrows and fades.
void stage_trail_style(stage *s, uint32_t number, float width, float lifetime, float spacing,
                       uint32_t color);

/// Steps the world, then does stage_after_step.
void stage_step(stage *s, double dt);

/// Counts the events of the step just taken, and moves trails and sparks on.
void stage_after_step(stage *s, double dt);

/// Adds the time since `start`, a reading of stage_clock, to a pass.
void stage_charge(stage *s, pass which, uint64_t start);

/// Adds to a tally. `name` must last.
void stage_count(stage *s, const char *name, uint64_t amount);

void stage_forget_counts(stage *s);

/// The bullets that are alive, in the world and on the GPU.
uint32_t stage_bullets(const stage *s);

/// Prints a line "name: count" for each tally.
void stage_report(const stage *s);

/// The colour of a bullet type.
uint32_t stage_color(stage *s, bw_bullet_type_id type);

/// A forecast of `seconds`, whose memory lasts until the stage is next drawn or asked for another.
bw_forecast_def stage_forecast(stage *s, double seconds);

/// Gives each explosion of the last step its sparks.
void stage_show_explosions(stage *s);

/// Draws bullets, beams, trails, sparks and debug lines.
void stage_draw(stage *s, canvas *c, bw_vec3 observer_velocity);

/// Draws the debug lines whose kinds are in a mask.
void stage_draw_lines(stage *s, canvas *c, uint32_t kinds);

/// Draws a sphere, a box or a capsule. Returns false for any other shape.
bool draw_shape(canvas *c, const bw_shape *shape, bw_transform pose, paint colors);

/// Shows the bullets alive and the milliseconds of each pass.
void stage_draw_stats(stage *s, canvas *c, double frame_ms);

#endif
