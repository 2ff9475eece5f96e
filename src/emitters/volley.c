// Places and aims emitters' volleys, and turns them into attacks, bullets and beams.
#include "emitters/volley.h"

#include "attacks/fire.h"
#include "beams/burn.h"
#include "emitters/ageing.h"
#include "emitters/followers.h"
#include "emitters/intercept.h"
#include "emitters/moves.h"

/// A volley on its way out.
typedef struct launch {
    uint32_t emitter;
    const bw_payload *load;
    bw_ticks moment, age;
    uint32_t number, seed;
    bool follows;    ///< It goes with its emitter's mount.
    bw_pose mount;   ///< As it was when the volley fell due, unless the volley follows it.
    bw_pose muzzle;  ///< In the world, from the host's axes.
    bw_vec origin;   ///< Where the muzzle was when the volley fell due. It is aimed from there.
    bw_vec velocity; ///< Of a free bullet, or the drift of what is left behind.
    bw_route route;  ///< That it goes along if it follows. `mount` has been moved by it.
} launch;

static bool has_bullet(const bw_payload *load) {
    return load->bullet.generation != 0;
}

static launch launch_from(const bw_emitting *with, uint32_t emitter, const bw_payload *load,
                          bw_ticks moment, bw_ticks age, bool follows) {
    const bw_mount *const mount = &with->emitters->items[emitter].mount;
    launch out = {.emitter = emitter,
                  .load = load,
                  .moment = moment,
                  .age = age,
                  .follows = follows && !has_bullet(load),
                  .mount = bw_mount_pose(mount, with->firing.targets,
                                         bw_env_instant(with->firing.bullets->env, moment))};
    if (!out.follows) {
        out.mount.position =
            bw_add_scaled(out.mount.position, bw_vec_from(mount->velocity), -bw_seconds_from(age));
    }
    out.muzzle = out.mount;
    return out;
}

/// A volley's muzzle in the frame of its mount.
static bw_transform local_muzzle(const launch *out) {
    return bw_transform_from(
        (bw_pose){bw_to_local(&out->mount, out->muzzle.position),
                  bw_rotation_mul(bw_rotation_inverse(out->mount.rotation), out->muzzle.rotation)});
}

static bw_fire_def fire_def_of(const bw_emitter *emitter, const launch *out) {
    const bw_vec velocity = out->follows ? bw_vec_of(0.0, 0.0, 0.0) : out->velocity;
    return (bw_fire_def){.transform = bw_transform_from(out->muzzle),
                         .velocity = bw_vec3_from(velocity),
                         .shooter = emitter->shooter,
                         .target = emitter->target,
                         .user_data = emitter->user_data,
                         .age = bw_seconds_from(out->age),
                         .team = emitter->team,
                         .volley = out->number,
                         .time_scale = out->load->time_scale,
                         .has_time_scale = out->load->has_time_scale,
                         .seed = out->seed};
}

static bool fire_attack(bw_emitting *with, const launch *out, const bw_fire_def *def,
                        bw_volley_event *event) {
    const uint32_t attack = bw_fire_attack(&with->firing, out->load->pattern, def, out->moment);
    if (attack == BW_NONE) {
        return false;
    }
    if (out->follows) {
        bw_follower_add(with, attack, out->emitter, local_muzzle(out), &out->route);
    }
    event->attack = bw_attack_id_of(&with->firing.bullets->attacks, attack);
    event->pattern = out->load->pattern;
    return true;
}

static bool fire_bullet(bw_emitting *with, const launch *out, const bw_fire_def *def,
                        bw_volley_event *event) {
    bw_bullets *const bullets = with->firing.bullets;
    if (!bw_fire_make_room(&with->firing, 1, out->moment)) {
        return false;
    }
    const bw_shot shot = {.position = def->transform.position,
                          .velocity = def->velocity,
                          .user_data = def->user_data,
                          .shooter = def->shooter,
                          .target = def->target,
                          .team = def->team,
                          .seed = def->seed};
    const uint32_t version = bw_registry_current(bullets->rows.types, BW_HANDLE(out->load->bullet));
    // One that catches up is shot in the past.
    const bw_ticks back = bw_bullet_catches_up(bullets, out->load, out->age) ? out->age : 0;
    event->bullet =
        bw_fire_bullet(&with->firing, version, &shot, 1, out->moment - back, out->age - back);
    if (out->load->has_beam) {
        event->beam = bw_beams_add_curved(with->beams, bullets, &out->load->beam,
                                          bw_rows_find(&bullets->rows, event->bullet),
                                          shot.position, out->moment - back, out->age - back);
    }
    return true;
}

static bool fire_beam(bw_emitting *with, const launch *out, const bw_fire_def *def,
                      bw_volley_event *event) {
    event->beam = bw_beams_add_straight(with->beams, with->firing.targets, &out->load->beam, def,
                                        out->moment);
    if (out->follows) {
        bw_beam *const beam = &with->beams->items[event->beam.index];
        beam->leader = event->emitter;
        beam->mount = with->emitters->items[out->emitter].mount;
        beam->muzzle = local_muzzle(out);
        beam->route = out->route;
    }
    return true;
}

static bool fire_load(bw_emitting *with, const launch *out, const bw_fire_def *def,
                      bw_volley_event *event) {
    if (with->backend->fire != NULL && !out->load->has_beam &&
        (out->load->pattern.generation != 0 || has_bullet(out->load))) {
        const bw_backend_volley volley = {out->load, def, out->moment, out->follows,
                                          local_muzzle(out)};
        return with->backend->fire(with->backend->context, &volley, event);
    }
    if (out->load->pattern.generation != 0) {
        return fire_attack(with, out, def, event);
    }
    if (out->load->has_beam && !bw_beams_check_room(with->beams, with->firing.errors)) {
        return false;
    }
    return has_bullet(out->load) ? fire_bullet(with, out, def, event)
                                 : fire_beam(with, out, def, event);
}

static bool is_removed(const bw_registry *registry, bw_handle id) {
    return id.generation != 0 && bw_registry_current(registry, id) == BW_NONE;
}

/// Fires a volley, and returns its attack; or BW_NONE if the world has none of it.
static uint32_t fire(bw_emitting *with, const launch *out) {
    bw_emitter *const emitter = &with->emitters->items[out->emitter];
    const bw_fire_def def = fire_def_of(emitter, out);
    emitter->volleys++;
    if (is_removed(with->firing.bullets->attacks.patterns, BW_HANDLE(out->load->pattern)) ||
        is_removed(with->firing.bullets->rows.types, BW_HANDLE(out->load->bullet)) ||
        bw_volley_has_ended(with->firing.bullets, out->load, out->age) ||
        bw_mount_is_wrecked(&emitter->mount, with->firing.targets) ||
        !bw_is_reachable(def.transform.position) || !bw_is_reachable(def.velocity)) {
        return BW_NONE;
    }
    bw_volley_event event = {.emitter = bw_emitter_id_of(with->emitters, out->emitter),
                             .user_data = def.user_data,
                             .transform = def.transform,
                             .time = bw_event_time(with->firing.bullets->env, out->moment),
                             .volley = out->number};
    if (!fire_load(with, out, &def, &event)) {
        bw_count_refused(with->firing.stats, 1);
        return BW_NONE;
    }
    if (out->age > 0 &&
        !bw_volley_age(with, out->load, (bw_span){out->moment - out->age, out->moment}, &event)) {
        return BW_NONE;
    }
    bw_event_log_write(with->firing.events, BW_EVENT_VOLLEY, &event, sizeof event);
    return bw_pool_has(&with->firing.bullets->attacks.pool, event.attack.index,
                       event.attack.generation)
               ? event.attack.index
               : BW_NONE;
}

void bw_volley_fire_single(bw_emitting *with, uint32_t emitter, bw_ticks moment, bw_ticks age) {
    bw_emitter *const item = &with->emitters->items[emitter];
    const bool is_carried = bw_mount_is_carried(&item->mount, with->firing.targets);
    // A mount drifts by the world's clock, so an attack with a clock of its own takes the drift
    // over.
    const bool takes_drift = is_carried && item->load.has_time_scale;
    const bw_vec3 drift = item->mount.velocity;
    item->mount.velocity = takes_drift ? (bw_vec3){0.0f, 0.0f, 0.0f} : drift;
    launch out = launch_from(with, emitter, &item->load, moment, age, is_carried);
    out.number = with->emitters->schedules.runs[emitter].first_volley;
    out.seed = item->seed;
    out.velocity = bw_vec_from(has_bullet(out.load) ? item->load.velocity : item->mount.velocity);
    const uint32_t attack = fire(with, &out);
    if (attack != BW_NONE && out.follows) {
        bw_follower_leave(with, attack);
        with->firing.bullets->attacks.extras[attack].drifts_with_world = false;
    }
    if (attack != BW_NONE && takes_drift) {
        with->firing.bullets->attacks.extras[attack].velocity = drift;
        with->firing.bullets->attacks.items[attack].drifts = !bw_vec3_is_zero(drift);
    }
}

/// The piece that an emitter aims at, or BW_NONE.
static uint32_t aimed_target(const bw_targets *targets, const bw_emitter *emitter, uint32_t groups,
                             bw_vec muzzle, double when) {
    if (bw_target_is_present(targets, emitter->target)) {
        const bw_part_id part = emitter->target_part;
        const uint32_t piece = bw_part_piece(targets, part.index);
        const bool has_part = bw_pool_has(&targets->parts, part.index, part.generation) &&
                              targets->pieces[piece].target == emitter->target.index &&
                              bw_piece_collides(targets, piece);
        return has_part ? piece : emitter->target.index;
    }
    const bw_choice choice = {
        .filter = {.groups = groups, .shooter = emitter->shooter.generation, .team = emitter->team},
        .range = BW_MAX_MAGNITUDE};
    return groups != 0 && bw_is_reachable(bw_vec3_from(muzzle))
               ? bw_targets_nearest(targets, &choice, muzzle, when)
               : BW_NONE;
}

static bw_vec center_of(const bw_targets *targets, uint32_t piece, double when) {
    if (!bw_piece_is_part(targets, piece)) {
        return bw_target_center(targets, piece, when);
    }
    const bw_pose pose = bw_piece_pose(targets, piece, when);
    return bw_to_world(&pose,
                       bw_solid_extent(targets->meshes, &targets->pieces[piece].solid).center);
}

/// The type by whose own motion a volley flies: its bullet's, or the first of a pattern that frees
/// its bullets at once. BW_NONE if there is none.
static uint32_t flying_type(const bw_bullets *bullets, const bw_payload *load) {
    const bw_registry *const patterns = bullets->attacks.patterns;
    const uint32_t version = bw_registry_current(patterns, BW_HANDLE(load->pattern));
    if (version == BW_NONE) {
        return bw_registry_current(bullets->rows.types, BW_HANDLE(load->bullet));
    }
    const bw_pattern *const pattern = bw_registry_data(patterns, version);
    const bw_branch *const first = &pattern->branches[0];
    const bw_type_cycle cycle = bw_defined_types(pattern, 0);
    return first->release == 0 && first->releases[0] == 0
               ? bw_registry_current(bullets->rows.types, BW_HANDLE(cycle.types[0]))
               : BW_NONE;
}

/// The direction in which a volley meets a piece whose centre is at `center`.
static bw_vec lead(const bw_emitting *with, const launch *out, double speed, uint32_t piece,
                   bw_vec center) {
    const bw_targets *const targets = with->firing.targets;
    const bw_vec velocity =
        with->firing.bullets->env->is_stepping
            ? bw_piece_velocity(targets, piece, center,
                                bw_env_fraction(with->firing.bullets->env, out->moment),
                                bw_env_step_seconds(with->firing.bullets->env))
            : bw_vec_from(targets->items[targets->pieces[piece].target].velocity);
    // A volley that is fired with an age leads the target from where that was then.
    const bw_vec then = bw_add_scaled(center, velocity, -bw_seconds_from(out->age));
    const bw_chase chase = {.position = bw_sub(then, out->origin),
                            .velocity = velocity,
                            .inherited = out->velocity,
                            .speed = speed};
    const bw_registry *const types = with->firing.bullets->rows.types;
    const uint32_t type = flying_type(with->firing.bullets, out->load);
    return (type != BW_NONE
                ? bw_intercept_with(with->firing.bullets->env, bw_type_at(types, type), chase)
                : bw_intercept(&chase))
        .direction;
}

/// The rotation from a pattern's axes of a volley before it is turned, given its emitter's `own`.
static bw_rotation aim(bw_emitting *with, const launch *out, const bw_volley *volley,
                       bw_rotation own) {
    const bw_emitter_def *const def = &volley->type->def;
    if (def->hold_aim && !volley->opens_burst) {
        return bw_rotation_unit(bw_rotation_from(volley->run->aim));
    }
    bw_targets_refresh(with->firing.targets);
    const double when = bw_env_when(with->firing.bullets->env, out->moment);
    const uint32_t piece = aimed_target(with->firing.targets, &with->emitters->items[out->emitter],
                                        def->aim_groups, out->origin, when);
    bw_rotation rotation = own;
    if (piece != BW_NONE) {
        const bw_vec center = center_of(with->firing.targets, piece, when);
        const bool flies = def->pattern.generation != 0 || has_bullet(out->load);
        const bw_vec direction = def->aim == BW_AIM_LEAD && flies && volley->speed > 0.0
                                     ? lead(with, out, volley->speed, piece, center)
                                     : bw_sub(center, out->origin);
        rotation =
            bw_rotation_toward(bw_unit_or(direction, bw_rotate(own, bw_vec_of(1.0, 0.0, 0.0))),
                               bw_rotate(own, bw_vec_of(0.0, 0.0, 1.0)));
    }
    volley->run->aim = bw_quat_from(rotation);
    return rotation;
}

void bw_volley_fire(bw_emitting *with, uint32_t emitter, const bw_volley *volley, bw_ticks moment,
                    bw_ticks age) {
    bw_emitter *const item = &with->emitters->items[emitter];
    const bw_emitter_def *const def = &volley->type->def;
    const bw_rotation basis = with->firing.bullets->env->axes.basis;
    const bw_vec offset = bw_rotate(basis, volley->offset);
    launch out = launch_from(with, emitter, &volley->load, moment, age, def->follow != 0);
    out.number = volley->number;
    out.seed = item->seed != 0 ? bw_max_u32(bw_mix(~volley->run->seed, volley->number), 1) : 0;
    out.muzzle.position = bw_to_world(&out.mount, offset);
    const double share = out.follows ? 1.0 : volley->inherit;
    if (share != 0.0) {
        const bw_instant instant = bw_env_instant(with->firing.bullets->env, moment);
        out.velocity =
            bw_scale(bw_mount_velocity(&item->mount, with->firing.targets, instant, offset), share);
    }
    const bw_moved moved = bw_run_moved(with->emitters, emitter, volley->run,
                                        out.follows ? volley->age + age : volley->age, moment);
    if (bw_route_exists(&moved.route)) {
        out.muzzle.position = bw_add(out.muzzle.position, moved.offset);
        out.velocity = bw_add_scaled(out.velocity, moved.velocity, share);
        out.route = moved.route;
        out.mount.position = bw_add(out.mount.position,
                                    bw_route_offset(&with->emitters->routes, &out.route, moment));
    }

    out.origin = out.muzzle.position;
    if (out.follows && age > 0) {
        const bw_moved then =
            bw_run_moved(with->emitters, emitter, volley->run, volley->age, moment);
        out.origin = bw_add_scaled(bw_add(out.origin, bw_sub(then.offset, moved.offset)),
                                   bw_vec_from(item->mount.velocity), -bw_seconds_from(age));
        out.velocity = bw_add(out.velocity, bw_sub(then.velocity, moved.velocity));
    }

    bw_rotation rotation = bw_rotation_mul(out.mount.rotation, basis);
    if (def->aim != BW_AIM_NONE) {
        rotation = aim(with, &out, volley, rotation);
    }
    if (volley->angle != 0.0) {
        rotation =
            bw_rotation_mul(rotation, bw_rotation_about(bw_vec_of(0.0, 0.0, 1.0), volley->angle));
    }
    out.muzzle.rotation = bw_rotation_mul(rotation, bw_rotation_inverse(basis));
    if (has_bullet(out.load)) {
        const bw_vec forward = bw_rotate(rotation, bw_vec_of(1.0, 0.0, 0.0));
        out.velocity = bw_vec_from(bw_keep_heading(
            bw_vec3_from(bw_add_scaled(out.velocity, forward, volley->speed)), forward));
    }
    item->leads = item->leads || out.follows;
    (void)fire(with, &out);
}

void bw_volley_change(bw_emitting *with, uint32_t emitter, const bw_volley *volley,
                      bw_ticks moment) {
    const bw_env *const env = with->firing.bullets->env;
    bw_pose place = bw_mount_pose(&with->emitters->items[emitter].mount, with->firing.targets,
                                  bw_env_instant(env, moment));
    place.position =
        bw_add(bw_to_world(&place, bw_rotate(env->axes.basis, volley->offset)),
               bw_run_moved(with->emitters, emitter, volley->run, volley->age, moment).offset);
    bw_filter filter = volley->change->filter;
    const bw_pose region = bw_pose_from(&filter.transform);
    filter.types = volley->change->types;
    filter.transform = bw_transform_from(bw_pose_mul(&place, &region));
    (void)bw_backend_order(with->backend, &filter, &volley->effects, moment);
    with->change(with->context, &filter, &volley->effects);
}
