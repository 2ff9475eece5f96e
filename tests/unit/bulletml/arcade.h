// A world with a BulletML runner, in BulletML's own coordinates, and short forms of its elements.
#ifndef BW_TESTS_ARCADE_H
#define BW_TESTS_ARCADE_H

#include "support.h"

#include <bulletweave/bulletml.h>

#define FRAME (1.0 / 60.0)

#define BULLETML(body) "<bulletml>" body "</bulletml>"
#define NAMED(label, body) "<action label='" label "'>" body "</action>"
#define TOP(body) NAMED("top", body)
#define ACTION(body) "<action>" body "</action>"
#define CALL(label, params) "<actionRef label='" label "'>" params "</actionRef>"
#define PARAM(value) "<param>" value "</param>"
#define REPEAT(times, body) "<repeat><times>" times "</times>" ACTION(body) "</repeat>"
#define WAIT(frames) "<wait>" frames "</wait>"
#define DIRECTION(type, value) "<direction type='" type "'>" value "</direction>"
#define SPEED(value) "<speed>" value "</speed>"
#define TERM(frames) "<term>" frames "</term>"
#define TURN(type, value, frames)                                                                  \
    "<changeDirection>" DIRECTION(type, value) TERM(frames) "</changeDirection>"
#define SPEED_UP(value, frames) "<changeSpeed>" SPEED(value) TERM(frames) "</changeSpeed>"
/// A bullet that flies in an absolute direction and runs `actions`.
#define SHOT(direction, speed, actions)                                                            \
    "<fire>" DIRECTION("absolute", direction) SPEED(speed) "<bullet>" actions "</bullet></fire>"
/// A bullet that stays where it is fired.
#define MARK SHOT("0", "0", "")

typedef struct arcade {
    bw_world *world;
    bw_bulletml_runner *runner;
    void *memory;
    bw_bulletml *file;
    bw_bullet_type_id type; ///< It lives for ever.
    bw_bulletml_pattern_id pattern;
    bw_bulletml_emitter_id emitter;
} arcade;

/// A runner in dirty, unaligned memory, with a pattern of `file`, which it takes over.
arcade arcade_open(bw_bulletml *file, const bw_world_def *world, const bw_bulletml_runner_def *def);
void arcade_close(arcade *a);

/// Fails the test if `text` does not load.
bw_bulletml *compile_text(const char *text);
/// A small arcade for `text`, not yet started.
arcade arcade_of(const char *text);
/// Pixels with y down, from the origin, at a player at (30, 200).
bw_bulletml_start_def arcade_start_def(void);
void arcade_start(arcade *a, const bw_bulletml_start_def *def);
/// Starts `text` from arcade_start_def, and runs so many frames.
arcade arcade_play(const char *text, uint32_t frames);

void arcade_run(const arcade *a, uint32_t steps, double dt);
uint32_t arcade_count(const arcade *a);
/// The bullet at `index`, counting from the oldest, among at most 4,096 of one type.
bw_bullet_state arcade_bullet(const arcade *a, uint32_t index);
bw_bullet_id arcade_bullet_id(const arcade *a, uint32_t index);

#endif
