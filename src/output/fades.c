// Keeps a queue of fades for each type, and lays them out as columns for the instance kernel.
#include "output/fades.h"

#include "base/storage/stream.h"

/// The fades that are drawn at once.
#define BATCH 64u

bool bw_fade_look_is_sound(const bw_fade_look *look) {
    // A size that follows the hitbox is its radius and half of its length.
    return bw_vec3_within(look->size, 2.0f * (float)BW_MAX_MAGNITUDE) &&
           bw_is_between((double)look->stretch, 0.0, BW_MAX_MAGNITUDE) &&
           bw_is_between((double)look->spin, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE) &&
           bw_is_between((double)look->fade_out, 0.0, BW_MAX_MAGNITUDE) &&
           look->facing <= BW_FACING_CAMERA;
}

bool bw_fade_is_sound(const bw_fade *fade, bw_ticks now) {
    const bw_quat q = fade->rotation;
    return bw_ticks_between(fade->died, 0, now) &&
           bw_vec3_within(fade->position, BW_MOST_POSITION) &&
           bw_vec3_within(fade->velocity, BW_MOST_SPEED) &&
           bw_vec3_within((bw_vec3){q.x, q.y, q.z}, 2.0f) && fabsf(q.w) <= 2.0f &&
           bw_is_between((double)fade->age, 0.0, bw_seconds_from(2 * BW_NEVER)) &&
           bw_is_between((double)fade->scale, 0.0, BW_MAX_MAGNITUDE);
}

void bw_fades_carve(bw_fades *fades, bw_arena *arena, const bw_registry *types, uint32_t capacity) {
    const uint32_t queues = types->ids.taken.capacity;
    *fades = (bw_fades){.types = types, .free = BW_NONE, .capacity = capacity};
    fades->items = bw_arena_take(arena, capacity, sizeof(bw_fade));
    fades->next = bw_arena_take(arena, capacity, sizeof(uint32_t));
    fades->looks = bw_arena_take(arena, capacity, sizeof(uint8_t));
    fades->queues = bw_arena_take(arena, queues, sizeof(bw_fade_queue));
    bw_index_set_carve(&fades->fading, arena, queues);
}

void bw_fades_clear(bw_fades *fades) {
    bw_index_set_clear(&fades->fading);
    fades->free = BW_NONE;
    fades->count = fades->used = 0;
}

/// Drops the first fade of a queue.
static void drop(bw_fades *fades, uint32_t index) {
    bw_fade_queue *const queue = &fades->queues[index];
    const uint32_t item = queue->head;
    queue->head = fades->next[item];
    queue->users[fades->looks[item]]--;
    fades->next[item] = fades->free;
    fades->free = item;
    fades->count--;
    bw_index_set_put(&fades->fading, index, queue->head != BW_NONE);
}

static bool are_alike(const bw_fade_look *a, const bw_fade_look *b) {
    return bw_vec3_equal(a->size, b->size) && a->stretch == b->stretch && a->spin == b->spin &&
           a->fade_out == b->fade_out && a->facing == b->facing;
}

/// The place for a look among a queue's: its own, or a free one, or else that of the last fade.
static uint32_t place_for(const bw_fades *fades, const bw_fade_queue *queue,
                          const bw_fade_look *look) {
    uint32_t spare = BW_NONE;
    for (uint32_t i = 0; i < BW_FADE_LOOKS; i++) {
        if (queue->users[i] == 0) {
            spare = i;
        } else if (are_alike(&queue->looks[i], look)) {
            return i;
        }
    }
    return spare != BW_NONE ? spare : fades->looks[queue->tail];
}

void bw_fades_add(bw_fades *fades, bw_bullet_type_id type, const bw_fade *fade, bw_fade_look look) {
    const uint32_t version = bw_registry_current(fades->types, BW_HANDLE(type));
    if (fades->capacity == 0 || version == BW_NONE) {
        return;
    }
    bw_fade_queue *const queue = &fades->queues[type.index];
    while (bw_index_set_has(&fades->fading, type.index) && queue->generation != type.generation) {
        drop(fades, type.index);
    }
    if (fades->count == fades->capacity) {
        drop(fades, bw_index_set_has(&fades->fading, type.index)
                        ? type.index
                        : bw_index_set_next(&fades->fading, 0));
    }
    const uint32_t item = fades->free != BW_NONE ? fades->free : fades->used++;
    fades->free = fades->free != BW_NONE ? fades->next[item] : BW_NONE;
    fades->count++;
    fades->items[item] = *fade;
    fades->next[item] = BW_NONE;
    if (bw_index_set_has(&fades->fading, type.index)) {
        fades->next[queue->tail] = item;
    } else {
        bw_index_set_add(&fades->fading, type.index);
        *queue = (bw_fade_queue){.head = item, .generation = type.generation};
    }
    look = bw_vec3_is_zero(look.size) ? bw_fade_look_of(bw_type_at(fades->types, version)) : look;
    const uint32_t place = place_for(fades, queue, &look);
    fades->looks[item] = (uint8_t)place;
    queue->looks[place] = look;
    queue->users[place]++;
    queue->tail = item;
}

static bool has_ended(const bw_fades *fades, uint32_t queue, uint32_t item, bw_ticks moment) {
    const float seconds = bw_fades_look(fades, queue, item)->fade_out;
    return seconds == 0.0f || fades->items[item].died <= moment - bw_ticks_from((double)seconds);
}

void bw_fades_prune(bw_fades *fades, bw_ticks moment) {
    for (uint32_t i = fades->count > 0 ? bw_index_set_next(&fades->fading, 0) : BW_NONE;
         i != BW_NONE; i = bw_index_set_next(&fades->fading, i + 1)) {
        const bool is_gone = bw_fades_version(fades, i) == BW_NONE;
        const bw_fade_queue *const queue = &fades->queues[i];
        while (queue->head != BW_NONE && (is_gone || has_ended(fades, i, queue->head, moment))) {
            drop(fades, i);
        }
    }
}

/// Some fades of one look at a moment, as columns.
typedef struct batch {
    float position[3][BATCH], velocity[3][BATCH], rotation[4][BATCH];
    float scale[BATCH], age[BATCH], opacity[BATCH];
    uint32_t color[BATCH];
    bw_record records[BATCH];
    uint32_t count;
} batch;

/// Between steps it may be drawn before it died: it is then on its way there, since its birth.
static void add_to_batch(batch *b, const bw_fade *fade, bw_ticks moment, float fade_out) {
    const float elapsed = (float)((double)(moment - fade->died) * BW_SECONDS_PER_TICK);
    const float since = elapsed > -fade->age ? elapsed : -fade->age;
    const float flown = fade->drifts || since < 0.0f ? since : 0.0f;
    const float left = 1.0f - since / fade_out;
    const float position[3] = {fade->position.x, fade->position.y, fade->position.z};
    const float velocity[3] = {fade->velocity.x, fade->velocity.y, fade->velocity.z};
    const float rotation[4] = {fade->rotation.x, fade->rotation.y, fade->rotation.z,
                               fade->rotation.w};
    const uint32_t i = b->count++;
    for (size_t axis = 0; axis < 3; axis++) {
        b->position[axis][i] = bw_keep_finite(position[axis] + velocity[axis] * flown);
        b->velocity[axis][i] = velocity[axis];
    }
    for (size_t k = 0; k < 4; k++) {
        b->rotation[k][i] = rotation[k];
    }
    b->scale[i] = fade->scale;
    b->age[i] = fade->age + since;
    b->opacity[i] = left > 1.0f ? 1.0f : left > 0.0f ? left : 0.0f;
    b->color[i] = fade->color;
    b->records[i].id = fade->id;
    b->records[i].user_data = fade->user_data;
}

static void give_look(bw_type *type, const bw_fade_look *look) {
    type->def.size = look->size;
    type->def.stretch = look->stretch;
    type->def.facing = look->facing;
    type->look.spin = look->spin;
}

uint32_t bw_fades_draw(const bw_fades *fades, uint32_t queue, const bw_instance_sink *sink,
                       const bw_env *env, bw_ticks moment, size_t index) {
    static const uint32_t all[BATCH / 32] = {~0u, ~0u};
    bw_type type = *bw_type_at(fades->types, bw_fades_version(fades, queue));
    batch b = {.count = 0};
    const bw_placed placed = {
        .position = {b.position[0], b.position[1], b.position[2]},
        .velocity = {b.velocity[0], b.velocity[1], b.velocity[2]},
        .rotation = {b.rotation[0], b.rotation[1], b.rotation[2], b.rotation[3]},
        .scale = b.scale,
        .age = b.age,
        .records = b.records,
        .has_look = all,
        .color = b.color,
        .appears = b.age,
        .opacity = b.opacity,
        .ahead = &(bw_lookahead){.row_count = 0}};
    uint32_t count = 0;
    for (uint32_t item = fades->queues[queue].head; item != BW_NONE; item = fades->next[item]) {
        const bw_fade_look *const look = bw_fades_look(fades, queue, item);
        const uint32_t next = fades->next[item];
        if (!has_ended(fades, queue, item, env->step.start)) {
            add_to_batch(&b, &fades->items[item], moment, look->fade_out);
        }
        const bool is_last =
            b.count == BATCH || next == BW_NONE || fades->looks[next] != fades->looks[item];
        if (b.count > 0 && is_last) {
            give_look(&type, look);
            count += BW_KERNEL_FOR(env->simd, bw_draw)(sink, &type, &placed, all, 0, b.count,
                                                       index + count);
            b.count = 0;
        }
    }
    return count;
}
