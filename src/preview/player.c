// A target that a person, a route or a search steers through a scene, and its score.
#include "player.h"

#include <bulletweave/bulletweave.h>
#include <string.h>

/// A stand-in's radius and its distance from the centre, in radii of the view.
#define STAND_IN_RADIUS 0.015F
#define STAND_IN_DISTANCE 0.7F
/// In its own radii.
#define STAND_IN_GRAZE 4.0F

enum { MAX_CANDIDATES = 1024 };

static bw_target_id first_in_group(bw_world *world, uint32_t group) {
    bw_target_id targets[MAX_CANDIDATES];
    const size_t count = bw_targets_list(world, targets, MAX_CANDIDATES);
    for (size_t i = 0; i < count && i < MAX_CANDIDATES; i++) {
        bw_target_state state;
        if (bw_target_get(world, targets[i], &state) == BW_OK && (state.groups & group)) {
            return targets[i];
        }
    }
    return (bw_target_id){0};
}

player_def player_choose(bw_world *world, const bw_scene *scene, const framing *view) {
    bw_target_id target = bw_scene_find_target(scene, "player");
    if (target.generation == 0) {
        target = first_in_group(world, bw_group_find(world, "players"));
    }
    bw_target_state state;
    if (target.generation != 0 && bw_target_get(world, target, &state) == BW_OK) {
        return (player_def){bw_scene_target_name(scene, target), state.transform.position, 0.0F};
    }
    const picture_axes axes = framing_axes(view);
    const vec3s down =
        view->distance > 0.0F ? glms_vec3_cross(axes.right, view->pole) : glms_vec3_negate(axes.up);
    const vec3s start = glms_vec3_muladds(down, STAND_IN_DISTANCE * view->radius, view->center);
    return (player_def){NULL, bw_from_cglm(start), STAND_IN_RADIUS * view->radius};
}

static void steer(void *context, bw_vec3 *position) {
    *position = ((const player *)context)->position;
}

/// BulletML that has no target of its own aims at a stand-in.
static bw_bool pass_on_cue(void *context, const bw_cue *cue) {
    const player *steered = context;
    if (steered->is_stand_in && cue->bulletml && cue->bulletml->target.generation == 0) {
        cue->bulletml->target = steered->target;
    }
    return steered->host.on_cue && steered->host.on_cue(steered->host.context, cue);
}

static void pass_on_refusal(void *context, const bw_file_error *warning) {
    const player *steered = context;
    if (steered->host.on_refusal) {
        steered->host.on_refusal(steered->host.context, warning);
    }
}

static bw_target_id create_stand_in(bw_world *world, const player_def *who) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(who->radius);
    def.graze_radius = STAND_IN_GRAZE * who->radius;
    def.groups = BW_GROUP_ALL;
    def.transform.position = who->start;
    return bw_target_create(world, &def);
}

bw_scene *player_start(player *steered, const player_def *who, const bw_file *file, bw_world *world,
                       const bw_scene_def *host, bw_file_error *error) {
    *steered =
        (player){.world = world, .position = who->start, .is_stand_in = !who->name, .host = *host};
    if (steered->is_stand_in) {
        steered->target = create_stand_in(world, who);
    }
    bw_scene_def def = *host;
    def.on_cue = pass_on_cue;
    def.on_refusal = pass_on_refusal;
    def.context = steered;
    def.player = who->name;
    def.steer = steer;
    steered->scene = bw_scene_start(file, world, &def, error);
    if (who->name) {
        steered->target = bw_scene_find_target(steered->scene, who->name);
    }
    return steered->scene;
}

void player_watch(player *watched, bw_world *world, bw_scene *scene, const char *name) {
    *watched = (player){.world = world, .scene = scene};
    watched->target = name ? bw_scene_find_target(scene, name) : watched->target;
}

void player_move(player *steered, bw_vec3 position) {
    steered->position = position;
    if (steered->is_stand_in) {
        (void)bw_target_move(steered->world, steered->target,
                             bw_transform_at(position.x, position.y, position.z));
    }
}

bool player_steer(const player *steered, const playfield *field, bw_vec3 goal, double speed,
                  double time, double dt, route *way) {
    const bw_vec3 next = playfield_move(field, steered->position, goal, speed * dt);
    return route_add(way, time, steered->position) && route_add(way, time + dt, next);
}

static bool is_player(const player *steered, bw_target_id target) {
    const bw_target_id own = steered->target;
    // A hit on a shootable bullet has no target.
    return own.generation == 0 ? target.generation != 0
                               : target.index == own.index && target.generation == own.generation;
}

static bool is_among(toucher one, const toucher *all, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (memcmp(&one, &all[i], sizeof one) == 0) {
            return true;
        }
    }
    return false;
}

void player_keep_score(player *steered) {
    const bw_events events = bw_world_events(steered->world);
    toucher now[MAX_TOUCHERS] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const bw_hit_event *hit = &events.hits[i];
        const toucher one = {hit->bullet, hit->beam, hit->target};
        if (is_player(steered, hit->target) && !is_among(one, now, count)) {
            steered->hits += !is_among(one, steered->touchers, steered->toucher_count);
            if (count < MAX_TOUCHERS) {
                now[count++] = one;
            }
        }
    }
    memcpy(steered->touchers, now, count * sizeof *now);
    steered->toucher_count = count;
    for (uint32_t i = 0; i < events.graze_count; i++) {
        steered->grazes += is_player(steered, events.grazes[i].target);
    }
}

float player_first_hit(const player *steered) {
    const bw_events events = bw_world_events(steered->world);
    float first = -1.0F;
    for (uint32_t i = 0; i < events.hit_count; i++) {
        if (is_player(steered, events.hits[i].target) &&
            (first < 0.0F || events.hits[i].time < first)) {
            first = events.hits[i].time;
        }
    }
    return first;
}
