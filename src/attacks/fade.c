// Notes how a bullet looked at its death.
#include "attacks/fade.h"

/// Returns false if the leaf was inactive just before it died.
static bool describe_leaf(bw_fade *fade, const bw_dying *bullet, const bw_type *type) {
    const bw_env *const env = bullet->env;
    const uint32_t owner = bullet->rows->owner[bullet->row];
    const uint32_t leaf = bullet->rows->leaf[bullet->row];
    const uint32_t attack = bw_owner_attack(owner);
    const bw_ticks age = bw_attack_age(&bullet->attacks->items[attack], bullet->moment);
    bw_frame frame;
    bw_frame_open(&frame, bullet->attacks, owner);
    if (!bw_branch_is_active(frame.varied.branch, bw_later(age - 1, 0))) {
        return false;
    }
    bw_frame_set(&frame, bullet->attacks, attack, env->step, bullet->moment);
    fade->age = (float)bw_seconds_from(bw_later(age - bullet->rows->born[bullet->row], 0));
    fade->scale =
        bw_scales_joined(frame.radius_scale, bw_row_get_cold(bullet->rows, bullet->row)->scale);
    if (bw_look_needs_rotation(type)) {
        fade->rotation = bw_frame_rotation(&frame, env->simd, leaf);
    }
    fade->velocity = bw_frame_velocity(&frame, bullet->attacks, env->simd, attack, leaf, env->step,
                                       bullet->moment);
    return true;
}

static void describe_free(bw_fade *fade, const bw_dying *bullet) {
    const bw_rows *const rows = bullet->rows;
    const bw_ticks age = bw_free_age(rows, bullet->row, bullet->moment);
    fade->age = (float)bw_seconds_from(age);
    fade->scale = bw_row_get_cold(rows, bullet->row)->scale;
    fade->velocity = bw_motion_at(bullet->env, rows, bullet->row, bullet->moment).velocity;
    if (bw_row_is(rows, bullet->row, BW_PACED)) {
        const bw_vec own = bw_vec_from(fade->velocity);
        fade->velocity =
            bw_keep_heading(bw_vec3_from(bw_scale(own, (double)rows->pace[bullet->row])), own);
    }
}

/// A bullet's colour, with as much of its alpha as has faded in.
static uint32_t color_at(const bw_rows *rows, uint32_t row, const bw_type *type, float age) {
    const bool has_look = bw_row_is(rows, row, BW_HAS_LOOK);
    const uint32_t color = has_look ? rows->color[row] : type->def.color;
    const float shown = age - (has_look ? rows->appears[row] : 0.0f);
    if (type->look.fade_in == 0.0f || shown >= type->look.fade_in) {
        return color;
    }
    const float opacity = shown > 0.0f ? shown / type->look.fade_in : 0.0f;
    return (color & ~0xFFu) | (uint32_t)((float)(color & 0xFFu) * opacity + 0.5f);
}

void bw_fade_begin(bw_fades *fades, const bw_dying *bullet) {
    const bw_rows *const rows = bullet->rows;
    const uint32_t list = bw_row_list(rows, bullet->row);
    const bw_type *const type = bw_list_type(rows, list);
    bw_fade fade = {.died = bullet->moment,
                    .user_data = rows->records[bullet->row].user_data,
                    .id = rows->records[bullet->row].id,
                    .position = bw_keep_finite_vec3(bullet->position),
                    .rotation = bw_quat_from(bullet->env->axes.basis),
                    .drifts = bullet->drifts};
    if (!bw_list_is_tree(list)) {
        describe_free(&fade, bullet);
    } else if (!describe_leaf(&fade, bullet, type)) {
        return;
    }
    fade.color = color_at(rows, bullet->row, type, fade.age);
    // One that has overflowed has nothing to show.
    if (bw_fade_is_sound(&fade, bullet->moment)) {
        bw_fades_add(fades, bw_list_type_id(rows, list), &fade, bw_fade_look_of(type));
    }
}
