// Aims and fires child attacks, and hands on to them what their parent has hit.
#include "step/changes/children.h"
#include "attacks/homing.h"
#include "step/pairs/sides.h"

/// After so many generations in a row that fire within a substep of birth, they are a cascade...
#define CASCADE_DEPTH 4
/// ...and a step fires only so many attacks of those for each of its substeps, or it might not end.
#define CASCADES_A_SUBSTEP 512

static bw_vec heading_of(const bw_contact_pass *pass, uint32_t row, const bw_effects *child,
                         const bw_cause *cause, bw_vec position, bw_target_id *aim) {
    const bw_vec along = bw_unit_or(bw_vec_from(cause->motion.velocity), pass->env->axes.forward);
    if (child->heading == BW_HEADING_WORLD) {
        return pass->env->axes.forward;
    }
    if (child->heading == BW_HEADING_TARGET) {
        const double when = bw_env_when(pass->env, cause->moment);
        const bw_choice choice = bw_bullet_choice(pass->bullets, row, child->groups);
        const uint32_t target = bw_targets_nearest(pass->targets, &choice, position, when);
        *aim = target != BW_NONE ? bw_piece_target_id(pass->targets, target) : *aim;
        return target == BW_NONE
                   ? along
                   : bw_unit_or(bw_sub(bw_target_center(pass->targets, target, when), position),
                                along);
    }
    return child->heading == BW_HEADING_NORMAL && cause->contact != NULL ? cause->contact->normal
                                                                         : along;
}

static void note_parent(const bw_contact_pass *pass, uint32_t row, const bw_cause *cause,
                        bw_brood *brood) {
    const bw_bullets *const bullets = pass->bullets;
    const bw_passages *const passages = &bullets->passages;
    brood->moment = cause->moment;
    brood->parent = bullets->rows.records[row];
    brood->parent.depth = bw_bullet_age(bullets, row, cause->moment) < BW_SUBSTEP
                              ? (uint8_t)bw_min_u32(brood->parent.depth + 1u, UINT8_MAX)
                              : 0;
    brood->goal = bw_bullet_goal(bullets, row);
    brood->other = cause->other;
    bw_type_room room;
    const bw_type *const type = bw_row_own_type(&bullets->rows, row, &room);
    brood->radius = type->reach * type->scale;
    brood->inside_count = cause->contact != NULL && cause->contact->piece != BW_NONE ? 1 : 0;
    brood->inside[0] = cause->contact != NULL ? cause->contact->piece : BW_NONE;
    brood->recent_count = 0;
    for (uint32_t i = bw_passages_first(passages, brood->parent.id.index); i != BW_NONE;
         i = passages->items[i].next) {
        const bw_passage *const passage = &passages->items[i];
        if (brood->recent_count < BW_RECENT_HITS &&
            bw_passage_is(passage, pass->targets, BW_PASSAGE_RECENT)) {
            brood->recent[brood->recent_count++] = passage->piece;
        }
        if (cause->contact != NULL && brood->inside_count < BW_RECENT_HITS &&
            bw_passage_is(passage, pass->targets, BW_PASSAGE_OPEN)) {
            brood->inside[brood->inside_count++] = passage->piece;
        }
    }
}

void bw_brood_add_one(const bw_contact_pass *pass, uint32_t row, const bw_effects *child,
                      uint32_t volley, const bw_cause *cause, bw_brood *brood) {
    const bw_vec3 position = cause->contact != NULL
                                 ? bw_vec3_from(bw_contact_lifted(cause->contact))
                                 : cause->motion.position;
    if (!bw_is_reachable(position) || !bw_is_reachable(cause->motion.velocity)) {
        return;
    }
    if (brood->count == 0) {
        note_parent(pass, row, cause, brood);
    }
    bw_target_id aim = {0, 0};
    const bw_rotation rotation = bw_rotation_toward(
        heading_of(pass, row, child, cause, bw_vec_from(position), &aim), pass->env->axes.up);
    const bw_vec drift =
        bw_scale(bw_vec_from(bw_shown_velocity(cause->motion.velocity)), (double)child->inherit);
    brood->litters[brood->count++] =
        (bw_litter){child->fire,
                    {position, bw_env_without_basis(pass->env, rotation)},
                    bw_vec3_from(bw_curbed(drift)),
                    volley,
                    aim,
                    bw_child_seed(pass->bullets, row, child->fire, volley)};
}

void bw_brood_add(const bw_contact_pass *pass, uint32_t row, bw_trigger trigger,
                  const bw_cause *cause, bw_brood *brood) {
    if (bw_bullet_type(pass->bullets, row)->def.child_count == 0) {
        return;
    }
    bw_type_room room;
    const bw_type *const type = bw_row_own_type(&pass->bullets->rows, row, &room);
    for (uint32_t i = 0; i < type->def.child_count; i++) {
        if (type->changes[i].trigger == (uint32_t)trigger) {
            const bw_cold *const cold = bw_row_get_cold(&pass->bullets->rows, row);
            const uint32_t hits = (uint32_t)cold->pierces + cold->bounces;
            bw_brood_add_one(pass, row, &type->changes[i].effects,
                             trigger == BW_TRIGGER_HIT ? hits : 0, cause, brood);
        }
    }
}

/// Starts a new bullet as passing through a piece for as long as it is within `margin` of that.
static void open_passage(bw_contact_pass *pass, uint32_t row, uint32_t piece, float margin,
                         bw_ticks moment) {
    bw_bullets *const bullets = pass->bullets;
    const bw_targets *const targets = pass->targets;
    const bw_type *const type = bw_bullet_type(bullets, row);
    const uint32_t groups = bw_piece_groups(targets, piece);
    if ((groups & type->def.hurts) == 0 || (groups & type->def.stopped_by) != 0 ||
        bw_piece_is_broken(targets, piece)) {
        return;
    }
    const uint32_t key = bw_passage_piece(targets, type, piece);
    const bw_vec3 center = bw_bullet_position(bullets, row, moment);
    const bool is_near =
        bw_is_reachable(center) &&
        bw_sphere_is_passing(targets, key, type->def.pierce.by_part != 0, bw_vec_from(center),
                             (double)(type->def.radius * type->scale + margin),
                             bw_env_fraction(pass->env, moment));
    bw_passage *const passage =
        is_near ? bw_open_passage(pass, bullets->rows.records[row].id.index, type, piece) : NULL;
    if (passage != NULL) {
        passage->due = bw_ticks_from(type->def.pierce.delay);
        passage->margin = margin;
        bw_bit_set(bullets->rows.masks[BW_PASSING], row);
    }
}

/// Gives a new bullet what its parent remembers of its hits. It passes through what the parent is
/// in, unless it is larger and so is meant to hit that too. One that is aimed on never hits those.
static void inherit(bw_contact_pass *pass, const bw_brood *brood, const bw_litter *litter,
                    uint32_t slot) {
    bw_bullets *const bullets = pass->bullets;
    const uint32_t row = bullets->rows.ring.rows[slot];
    const bw_type *const type = bw_bullet_type(bullets, row);
    bullets->rows.records[row].depth = brood->parent.depth;
    for (uint32_t i = brood->recent_count; type->chooses && i-- > 0;) {
        (void)bw_remember(pass, slot, brood->recent[i], BW_PASSAGE_RECENT);
    }
    const bool is_aimed = litter->aim.generation != 0;
    bw_varied_branch varied;
    const bool grows =
        type->reach * type->scale > brood->radius ||
        bw_owner_times(&bullets->attacks, bullets->rows.owner[row], &varied)->resizes;
    const double margin = bw_max((double)(brood->radius - type->def.radius * type->scale), 0.0) +
                          8.0 * bw_skin(bw_vec_from(litter->transform.position));
    for (uint32_t i = 0;
         i < brood->inside_count && (!grows || is_aimed || type->def.steering.homing_groups != 0);
         i++) {
        open_passage(pass, row, brood->inside[i], (float)bw_min(margin, BW_MAX_MAGNITUDE),
                     brood->moment);
    }
    const uint32_t other = bw_rows_find(&bullets->rows, brood->other);
    if (other != BW_NONE && !grows && bw_can_shoot(bullets, row, other)) {
        (void)bw_remember_shot(pass, brood->other.index, bullets->rows.records[row].id,
                               brood->moment, type->def.pierce.delay);
    }
    for (uint32_t i = brood->recent_count; is_aimed && i-- > 0;) {
        open_passage(pass, row, brood->recent[i], (float)BW_MAX_MAGNITUDE, brood->moment);
    }
}

/// Checks that the step has room for one more child attack of a brood. Only its first refusal
/// leaves a message.
static bool check_room(bw_contact_pass *pass, const bw_brood *brood) {
    bw_contact_scratch *const scratch = pass->scratch;
    const bw_ticks substeps = (pass->env->step.end - pass->env->step.start) / BW_SUBSTEP + 1;
    const bool is_cascade = brood->parent.depth > CASCADE_DEPTH;
    if (scratch->children_left > 0 &&
        (!is_cascade || scratch->cascades < CASCADES_A_SUBSTEP * substeps)) {
        scratch->children_left--;
        scratch->cascades += is_cascade ? 1 : 0;
        return true;
    }
    if (!scratch->has_dropped && scratch->children_left == 0) {
        bw_refuse_capacity(pass->errors, "max_child_attacks", pass->env->def.max_child_attacks, 1,
                           0);
    } else if (!scratch->has_dropped) {
        bw_refuse(pass->errors, BW_ERROR_CAPACITY,
                  "child attacks are dropped, since they feed themselves: generation after "
                  "generation fires as soon as it is born");
    }
    scratch->has_dropped = true;
    return false;
}

static void fire(bw_contact_pass *pass, const bw_brood *brood, const bw_litter *litter) {
    const bw_attacks *const attacks = &pass->bullets->attacks;
    const bw_fire_def def = {
        .transform = litter->transform,
        .velocity = litter->velocity,
        .shooter = {0, brood->parent.shooter},
        .target =
            litter->aim.generation != 0 && brood->goal.generation != 0 ? litter->aim : brood->goal,
        .user_data = brood->parent.user_data,
        .team = brood->parent.team,
        .volley = litter->volley,
        .seed = bw_seed_for(litter->seed, (uint32_t)(litter - brood->litters))};
    const uint32_t attack = check_room(pass, brood)
                                ? bw_fire_attack(pass->firing, litter->pattern, &def, brood->moment)
                                : BW_NONE;
    if (attack == BW_NONE) {
        bw_count_refused(pass->stats, 1);
        return;
    }
    const bool hands_on = brood->inside_count > 0 || brood->recent_count > 0 ||
                          brood->parent.depth > 0 || brood->other.generation != 0;
    for (uint32_t leaf = hands_on ? bw_tree_first_leaf(&attacks->nodes, attacks->items[attack].root)
                                  : BW_NONE;
         leaf != BW_NONE; leaf = bw_tree_next_leaf(&attacks->nodes, leaf)) {
        inherit(pass, brood, litter, bw_leaf_slot(&attacks->nodes, leaf));
    }
    const bw_volley_event event = {.parent = brood->parent.id,
                                   .attack = bw_attack_id_of(attacks, attack),
                                   .pattern = litter->pattern,
                                   .user_data = brood->parent.user_data,
                                   .transform = litter->transform,
                                   .time = bw_event_time(pass->env, brood->moment),
                                   .volley = litter->volley};
    bw_event_log_write(pass->events, BW_EVENT_VOLLEY, &event, sizeof event);
}

void bw_brood_fire(bw_contact_pass *pass, const bw_brood *brood) {
    for (uint32_t i = 0; i < brood->count && !pass->is_catching_up; i++) {
        // A pattern that has been removed is no mistake of the host's: its bullets just finish.
        if (bw_registry_current(pass->bullets->attacks.patterns,
                                BW_HANDLE(brood->litters[i].pattern)) != BW_NONE) {
            fire(pass, brood, &brood->litters[i]);
        }
    }
}
