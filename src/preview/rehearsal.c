// Plays a scene through in long steps, to learn how to frame it and how long it is worth watching.
#include "rehearsal.h"

#include <bulletweave/bulletweave.h>
#include <stdlib.h>

#define STEP 0.125
/// Without a `preview` time, the view holds this many seconds from the first shot on.
#define OPENING 3.0
/// Seconds that are played after the view has emptied.
#define AFTERMATH 0.5
/// In radii of the view: as far as the corners of a window that is a little wider than high.
#define IN_VIEW 1.5F

/// A rehearsal stops once it has moved this many bullets, so that a reload stays quick.
enum { MOST_WORK = 6000000 };

typedef struct progress {
    bw_world *world;
    bw_scene *scene;
    double time, longest;
    uint64_t work;
    uint32_t alive; ///< Bullets and beams.
    bool overflows;
} progress;

/// Takes a step, or returns false if the rehearsal must stop.
static bool advance(progress *run) {
    run->overflows = bw_world_stats(run->world).refused > 0;
    if (run->time >= run->longest || run->work >= MOST_WORK || run->overflows) {
        return false;
    }
    (void)bw_scene_step(run->scene, STEP);
    const bw_stats stats = bw_world_stats(run->world);
    run->time += STEP;
    run->alive = stats.bullets + stats.fading + stats.beams;
    run->work += stats.bullets + stats.targets;
    return true;
}

/// Plays up to the moment that is framed, and shows `seen` the world on the way.
static bool watch_opening(progress *run, framer *seen, double wished_moment, rehearsal *found) {
    double end = wished_moment > 0.0 ? wished_moment : run->longest;
    const double interval = fmax(wished_moment, OPENING) / (FRAMER_LOOKS - 2);
    double next_look = 0.0;
    uint32_t most = 0;
    while ((run->time < end || most == 0) && advance(run)) {
        if (most == 0 && run->alive > 0 && (wished_moment == 0.0 || run->time > end)) {
            end = run->time - STEP + OPENING;
        }
        if (run->alive > 0 && run->alive >= most) {
            most = run->alive;
            found->moment = run->time;
        }
        found->length = run->alive > 0 ? run->time : found->length;
        const bw_events events = bw_world_events(run->world);
        framer_add_explosions(seen, &events);
        if (run->alive > 0 && run->time >= next_look) {
            next_look = run->time + interval;
            if (!framer_look(seen, run->world)) {
                return false;
            }
        }
    }
    return most == 0 || framer_look(seen, run->world);
}

static bool shows_anything(bw_world *world, const framing *view) {
    bw_filter in_view = bw_filter_default();
    in_view.region = bw_shape_sphere(fminf(IN_VIEW * view->radius, (float)BW_MAX_MAGNITUDE));
    in_view.transform.position = bw_from_cglm(view->center);
    const bw_stats stats = bw_world_stats(world);
    return stats.beams + stats.fading > 0 || bw_bullets_find(world, &in_view, NULL, NULL, 0) > 0;
}

bool rehearse(const bw_file *file, bw_world *world, bw_scene *scene, double longest,
              rehearsal *found) {
    const bw_preview wish = bw_file_preview(file);
    const bw_world_def def = bw_world_get_def(world);
    const double wished_moment = fmin(wish.time, longest - AFTERMATH);
    progress run = {.world = world, .scene = scene, .longest = longest};
    *found = (rehearsal){0};

    framer *seen = framer_create();
    const bool is_framed =
        seen && framer_look(seen, world) && watch_opening(&run, seen, wished_moment, found);
    if (is_framed) {
        found->view = framer_fit(seen, &wish, &def, 1.0F);
    }
    free(seen);

    while (is_framed && advance(&run)) {
        found->length = shows_anything(world, &found->view) ? run.time : found->length;
    }
    found->moment = wished_moment > 0.0 ? wished_moment : found->moment;
    found->length = fmax(found->length, found->moment) + AFTERMATH;
    found->is_endless = run.time < longest || found->length >= longest;
    found->length = found->is_endless ? longest : found->length;
    found->overflows = run.overflows;
    return is_framed;
}
