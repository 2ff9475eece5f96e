// A target that a person, a route or a search steers through a scene, and its score.
#ifndef BW_PREVIEW_PLAYER_H
#define BW_PREVIEW_PLAYER_H

#include "playfield.h"
#include "route.h"

/// The speed that a player is given at first, in radii of the view a second.
#define USUAL_PLAYER_SPEED 0.6F

/// Who is steered: a target of the scene, or a stand-in that is added to it.
typedef struct player_def {
    const char *name; ///< Of the scene's target, or null for a stand-in.
    bw_vec3 start;
    float radius; ///< Of a stand-in, which is a sphere in every group.
} player_def;

/// A bullet or a beam that has touched the player.
typedef struct toucher {
    bw_bullet_id bullet;
    bw_beam_id beam;
    bw_target_id target;
} toucher;

enum { MAX_TOUCHERS = 256 };

/// It must not move in memory while its scene plays.
typedef struct player {
    bw_world *world;
    bw_scene *scene;
    bw_target_id target;
    bw_vec3 position; ///< At the end of the step that is taken next.
    bool is_stand_in;
    uint32_t hits, grazes;

    bw_scene_def host;              ///< The hooks that the scene's calls are passed on to.
    toucher touchers[MAX_TOUCHERS]; ///< Those of the last step.
    size_t toucher_count;
} player;

/// The player of a scene that has just started: its target called "player", or its first in the
/// group "players", or else a stand-in near the foot of `view`.
player_def player_choose(bw_world *world, const bw_scene *scene, const framing *view);

/// As bw_scene_start, for a scene in which `who` is steered. A stand-in takes a place among the
/// world's targets. `host` is not null.
bw_scene *player_start(player *steered, const player_def *who, const bw_file *file, bw_world *world,
                       const bw_scene_def *host, bw_file_error *error);

/// Keeps the score of a target that the scene itself moves, or with a null `name` of them all.
void player_watch(player *watched, bw_world *world, bw_scene *scene, const char *name);

/// Has the player go to `position` in the scene's next step.
void player_move(player *steered, bw_vec3 position);

/// Has `way` lead the player toward `goal` in the step from `time`, and drops the rest of it.
/// False if memory ran out.
bool player_steer(const player *steered, const playfield *field, bw_vec3 goal, double speed,
                  double time, double dt, route *way);

/// Adds the last step's hits and grazes to the score. A bullet with its blast counts once, and so
/// does a beam for as long as it stays on the player.
void player_keep_score(player *steered);

/// The seconds into the last step at which the player was first hit, or a negative number.
float player_first_hit(const player *steered);

#endif
