// Expands attacks into bullets, and keeps their time and place.
#include "attacks/attack.h"
#include "attacks/palette.h"
#include "bullets/own_type.h"

void bw_attacks_carve(bw_attacks *attacks, bw_arena *arena, bw_registry *patterns,
                      uint32_t max_attacks, uint32_t max_nodes) {
    attacks->patterns = patterns;
    attacks->items = bw_arena_take(arena, max_attacks, sizeof(bw_attack));
    attacks->extras = bw_arena_take(arena, max_attacks, sizeof(bw_attack_extra));
    bw_pool_carve(&attacks->pool, arena, max_attacks);
    bw_index_set_carve(&attacks->moving, arena, max_attacks);
    bw_nodes_carve(&attacks->nodes, arena, max_nodes);
}

bw_type_cycle bw_branch_types(const bw_pattern *pattern, const bw_branch *branch,
                              const bw_stage *stages) {
    uint32_t below = 1;
    for (uint32_t i = branch->stage_count; i-- > 0;) {
        if (stages[i].bullet_count > 0) {
            return (bw_type_cycle){bw_pattern_data(pattern, stages[i].bullets),
                                   stages[i].bullet_count, stages[i].count, below};
        }
        below *= stages[i].count;
    }
    return (bw_type_cycle){&branch->bullet, 1, 1, below};
}

bool bw_pattern_check_types(const bw_pattern *pattern, const bw_registry *types,
                            bw_errors *errors) {
    for (uint32_t i = 0; i < pattern->branch_count; i++) {
        const bw_type_cycle cycle = bw_defined_types(pattern, i);
        for (uint32_t k = 0; k < cycle.type_count; k++) {
            if (bw_registry_require(types, errors, "the pattern's bullet type",
                                    BW_HANDLE(cycle.types[k])) == BW_NONE) {
                return false;
            }
        }
    }
    return true;
}

static void expand_branch(bw_attacks *attacks, bw_rows *rows, bw_tree_builder *builder,
                          uint32_t owner, const bw_record *record) {
    const uint32_t attack = bw_owner_attack(owner);
    const bw_pattern *const pattern = bw_attack_pattern(attacks, attack);
    bw_varied_branch varied;
    bw_branch_vary(&varied, pattern, bw_owner_branch(owner), &attacks->extras[attack].arguments);
    bw_tree_begin_branch(builder, &varied);
    const uint32_t leaves = varied.branch->leaves;
    const bool is_hidden = !bw_branch_is_active(varied.branch, attacks->items[attack].age);
    const bool has_look = bw_branch_has_look(pattern, bw_owner_branch(owner));
    const bw_type_cycle cycle = bw_branch_types(pattern, varied.branch, varied.stages);
    for (uint32_t first = 0, child = 0; first < leaves; first += cycle.below, child++) {
        const bw_bullet_type_id type = cycle.types[child % cycle.children % cycle.type_count];
        const uint32_t list = bw_list_for(bw_registry_current(rows->types, BW_HANDLE(type)), true);
        const bool keeps = bw_list_type(rows, list)->keeps;
        const bool needs_origin = bw_list_type(rows, list)->needs_origin;
        for (uint32_t leaf = first; leaf < first + cycle.below; leaf++) {
            const uint32_t row = bw_rows_add(rows, list, leaves - leaf, record, 0);
            rows->owner[row] = owner;
            rows->leaf[row] = leaf;
            const uint32_t slot = rows->records[row].id.index;
            rows->node[row] = bw_tree_add_leaf(builder, &attacks->nodes, leaf, slot);
            if (has_look) {
                bw_leaf_paint(rows, row, pattern, varied.stages);
            }
            if (keeps) {
                bw_row_keep(rows, row);
            }
            if (needs_origin) {
                bw_row_edit_cold(rows, row)->origin = attacks->items[attack].pose.position;
            }
            if (is_hidden) {
                bw_bit_set(rows->masks[BW_HIDDEN], row);
            }
        }
    }
}

void bw_attack_expand(bw_attacks *attacks, bw_rows *rows, uint32_t attack,
                      const bw_record *record) {
    bw_tree_builder builder;
    attacks->items[attack].root = bw_tree_begin(&builder, &attacks->nodes);
    bw_registry_hold(attacks->patterns, attacks->items[attack].pattern);
    for (uint32_t i = 0; i < bw_attack_pattern(attacks, attack)->branch_count; i++) {
        expand_branch(attacks, rows, &builder, bw_owner(attack, i), record);
    }
}

void bw_attack_free(bw_attacks *attacks, uint32_t attack) {
    bw_registry_release(attacks->patterns, attacks->items[attack].pattern);
    bw_index_set_put(&attacks->moving, attack, false);
    bw_pool_release(&attacks->pool, attack);
}

bw_ticks bw_attack_moment(const bw_attack *attack, bw_ticks age) {
    const bw_ticks ahead = age - attack->age;
    if (ahead <= 0) {
        return attack->since;
    }
    const bw_ticks wait =
        attack->time_scale == 1.0f ? ahead : bw_ticks_unscaled(ahead, attack->time_scale);
    return age >= BW_NEVER || wait >= BW_NEVER ? BW_NEVER : attack->since + wait;
}

void bw_attack_rescale(bw_attacks *attacks, uint32_t attack, bw_ticks moment, float scale) {
    bw_attack *const item = &attacks->items[attack];
    bw_attack_extra *const extra = &attacks->extras[attack];
    const bw_ticks age = bw_attack_age(item, moment);
    if (extra->drifts_with_world) {
        extra->head_start = (float)((double)extra->head_start +
                                    bw_seconds_from(bw_unscaled_age(item, moment) - age));
    }
    extra->past_scale = item->since < moment ? item->time_scale : extra->past_scale;
    item->age = age;
    item->since = moment;
    item->time_scale = scale;
}

bw_pose bw_attack_carried_pose(const bw_attacks *attacks, uint32_t attack, double fraction) {
    const bw_attack_extra *const extra = &attacks->extras[attack];
    const bw_pose start = bw_pose_from(&extra->start);
    const bw_pose end = bw_pose_from(&attacks->items[attack].pose);
    const bw_vec pivot = bw_vec_from(extra->pivot);
    bw_pose pose = bw_pose_between(&extra->start, &attacks->items[attack].pose, fraction);
    pose.position = bw_sub(bw_lerp(bw_to_world(&start, pivot), bw_to_world(&end, pivot), fraction),
                           bw_rotate(pose.rotation, pivot));
    return pose;
}

bw_transform bw_attack_pose(const bw_attacks *attacks, uint32_t attack, bw_span step,
                            bw_ticks moment, bw_ticks age) {
    const bw_attack *const item = &attacks->items[attack];
    const bw_attack_extra *const extra = &attacks->extras[attack];
    bw_transform pose = item->pose;
    if (item->moves && moment < step.end) {
        // The start is taken as it is, so that it has the bits of the last step's end.
        pose = moment <= step.start ? extra->start
                                    : bw_transform_from(bw_attack_carried_pose(
                                          attacks, attack, bw_span_fraction(step, moment)));
    }
    if (item->drifts) {
        const bw_ticks drifting = extra->drifts_with_world ? bw_unscaled_age(item, moment) : age;
        const bw_vec drifted =
            bw_add_scaled(bw_vec_from(pose.position), bw_vec_from(extra->velocity),
                          bw_seconds_from(drifting) + (double)extra->head_start);
        pose.position = bw_vec3_from(
            bw_route_exists(&extra->route)
                ? bw_add(drifted, bw_route_offset(attacks->routes, &extra->route, moment))
                : drifted);
    }
    return pose;
}
