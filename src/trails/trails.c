// A set of trails: its memory, its styles and the trails that the host moves.
#include "trails/state.h"

#include "base/cglm.h"
#include "base/float_mode.h"
#include "base/maths.h"

#define MOST_POINTS (1u << 24)
#define MOST_STYLES 65535u
#define LEAST_SETTING 1e-6
#define LONGEST_LIFETIME 3600.0

bw_trails_def bw_trails_def_default(void) {
    return (bw_trails_def){.max_trails = 1024, .max_points = 64, .max_styles = 64};
}

bw_trail_style bw_trail_style_default(void) {
    return (bw_trail_style){.spacing = 0.25f,
                            .lifetime = 0.5f,
                            .head_width = 0.2f,
                            .head_color = 0xFFFFFFFFu,
                            .tail_color = 0xFFFFFF00u};
}

static bool check_def(bw_errors *errors, const bw_trails_def *def) {
    return bw_check_pointer(errors, "def", def) &&
           bw_check_count(errors, "max_points", def->max_points, 2, BW_MAX_TRAIL_POINTS) &&
           bw_check_count(errors, "max_trails", def->max_trails, 1,
                          MOST_POINTS / def->max_points) &&
           bw_check_count(errors, "max_styles", def->max_styles, 1, MOST_STYLES) &&
           bw_check_simd(errors, def->simd) && bw_check_workers(errors, &def->workers) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
}

bw_result bw_trails_def_check(const bw_trails_def *def, bw_error *error) {
    bw_errors errors = {.call = __func__};
    (void)check_def(&errors, def);
    return bw_errors_report(&errors, error);
}

/// Lays the arrays out in `arena`, after the struct itself, which it returns.
static bw_trails *carve(bw_trails *parts, bw_arena *arena, const bw_trails_def *def) {
    bw_trails *const trails = bw_arena_take(arena, 1, sizeof *trails);
    const uint64_t count = def->max_trails;
    bw_pool_carve(&parts->pool, arena, def->max_trails);
    parts->items = bw_arena_take(arena, count, sizeof(bw_trail));
    parts->work = bw_arena_take(arena, count, sizeof(bw_trail_work));
    parts->columns = bw_arena_take(arena, count * bw_trail_stride(def->max_points),
                                   BW_TRAIL_COLUMNS * sizeof(float));
    parts->styles = bw_arena_take(arena, def->max_styles + 1, sizeof(bw_trail_style));
    parts->search.bullets = bw_arena_take(arena, BW_TRAIL_PAGE, sizeof(bw_trailed_bullet));
    parts->search.fields = bw_arena_take(arena, BW_TRAIL_FIELDS, sizeof(bw_field_id));
    parts->search.table = bw_arena_take(arena, 2 * count + 1, sizeof(uint32_t));
    return trails;
}

size_t bw_trails_memory_size(const bw_trails_def *def) {
    if (bw_trails_def_check(def, NULL) != BW_OK) {
        return 0;
    }
    bw_trails parts;
    bw_arena arena = bw_arena_over(NULL);
    (void)carve(&parts, &arena, def);
    return bw_arena_size(&arena);
}

bw_trails *bw_trails_init(const bw_trails_def *def, void *memory, size_t size) {
    if (def == NULL) {
        return NULL;
    }
    bw_trails parts = {.def = *def};
    parts.errors =
        (bw_errors){.call = __func__, .callback = def->on_error, .context = def->error_context};
    if (!check_def(&parts.errors, def) ||
        !bw_check_block(&parts.errors, memory, size, bw_trails_memory_size(def))) {
        return NULL;
    }
    bw_arena arena = bw_arena_over(memory);
    bw_trails *const trails = carve(&parts, &arena, def);
    *trails = parts;
    trails->def.simd = bw_simd_choose(def->simd);
    for (uint32_t number = 0; number <= def->max_styles; number++) {
        trails->styles[number] = bw_trail_style_default();
    }
    return trails;
}

const bw_error *bw_trails_last_error(const bw_trails *trails) {
    static const bw_error null_trails = {BW_ERROR_ARGUMENT, "trails is null"};
    return trails != NULL ? &trails->errors.last : &null_trails;
}

bw_trail_stats bw_trails_stats(const bw_trails *trails) {
    bw_trail_stats stats = {0};
    if (trails != NULL) {
        stats = trails->stats;
        stats.trails = trails->pool.taken.count;
    }
    return stats;
}

bool bw_trails_enter(bw_trails *trails, const char *call) {
    if (trails == NULL) {
        return false;
    }
    trails->errors.call = call;
    if (trails->updating) {
        bw_refuse(&trails->errors, BW_ERROR_STATE, "an update is running: call %s first",
                  "bw_trails_update_end");
    }
    return !trails->updating;
}

static bool check_style(bw_errors *errors, const bw_trail_style *style) {
    return bw_check_pointer(errors, "style", style) &&
           bw_check_range(errors, "spacing", (double)style->spacing, (double)(float)LEAST_SETTING,
                          BW_MAX_MAGNITUDE) &&
           bw_check_range(errors, "lifetime", (double)style->lifetime, (double)(float)LEAST_SETTING,
                          LONGEST_LIFETIME) &&
           bw_check_size(errors, "head_width", (double)style->head_width) &&
           bw_check_size(errors, "tail_width", (double)style->tail_width) &&
           bw_check_reserved(errors, "style", style->reserved, sizeof style->reserved);
}

bw_result bw_trails_set_style(bw_trails *trails, uint32_t number, const bw_trail_style *style) {
    const bool valid =
        bw_trails_enter(trails, __func__) &&
        bw_check_count(&trails->errors, "number", number, 1, trails->def.max_styles) &&
        check_style(&trails->errors, style);
    if (valid) {
        trails->styles[number] = *style;
    }
    return bw_trails_result(trails, valid);
}

uint32_t bw_trails_take(bw_trails *trails, uint32_t style, bw_vec3 position) {
    const uint32_t index = bw_pool_take(&trails->pool);
    const uint32_t stride = bw_trail_stride(trails->def.max_points);
    bw_trail *const trail = &trails->items[index];
    *trail = (bw_trail){.goal = position, .style = style, .owner = BW_TRAIL_HOST};
    bw_trail_path_start(&trail->path, trails->columns + (size_t)index * BW_TRAIL_COLUMNS * stride,
                        stride, position);
    return index;
}

bw_trail_id bw_trail_create(bw_trails *trails, uint32_t style, bw_vec3 position) {
    if (!bw_trails_enter(trails, __func__) ||
        !bw_check_count(&trails->errors, "style", style, 1, trails->def.max_styles) ||
        !bw_check_vec3(&trails->errors, "position", position) ||
        !bw_pool_check_room(&trails->pool, &trails->errors, "max_trails", 1)) {
        return (bw_trail_id){0, 0};
    }
    const uint32_t index = bw_trails_take(trails, style, position);
    return (bw_trail_id){index, trails->pool.generations[index]};
}

bw_bool bw_trail_is_alive(const bw_trails *trails, bw_trail_id trail) {
    return trails != NULL && bw_pool_has(&trails->pool, trail.index, trail.generation) &&
           trails->items[trail.index].owner == BW_TRAIL_HOST;
}

static bool check_trail(bw_trails *trails, bw_trail_id id) {
    const bool held = bw_trail_is_alive(trails, id);
    if (!held) {
        bw_refuse_id(&trails->errors, "trail", id.index, id.generation);
    }
    return held;
}

bw_result bw_trail_move(bw_trails *trails, bw_trail_id trail, bw_vec3 position) {
    const bool valid = bw_trails_enter(trails, __func__) && check_trail(trails, trail) &&
                       bw_check_vec3(&trails->errors, "position", position);
    if (valid) {
        trails->items[trail.index].goal = position;
    }
    return bw_trails_result(trails, valid);
}

bw_result bw_trail_release(bw_trails *trails, bw_trail_id trail) {
    const bool valid = bw_trails_enter(trails, __func__) && check_trail(trails, trail);
    if (valid) {
        trails->items[trail.index].owner = BW_TRAIL_RELEASED;
    }
    return bw_trails_result(trails, valid);
}

bw_result bw_trails_clear(bw_trails *trails) {
    if (!bw_trails_enter(trails, __func__)) {
        return bw_trails_result(trails, false);
    }
    bw_pool *const pool = &trails->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_pool_release(pool, i);
    }
    return BW_OK;
}

bw_result bw_trails_shift_origin(bw_trails *trails, bw_vec3 origin) {
    if (!bw_trails_enter(trails, __func__) || !bw_check_vec3(&trails->errors, "origin", origin)) {
        return bw_trails_result(trails, false);
    }
    const bw_float_mode host = bw_float_mode_enter();
    const bw_pool *const pool = &trails->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_trail *const trail = &trails->items[i];
        bw_trail_path_shift(&trail->path, origin);
        trail->goal = bw_from_cglm(glms_vec3_sub(bw_to_cglm(trail->goal), bw_to_cglm(origin)));
    }
    bw_float_mode_leave(host);
    return BW_OK;
}
