// Encodes fields, and keeps the ring of orders.
#include "gpu/tables/zones.h"

#include <string.h>

void bw_zones_carve(bw_zones *zones, bw_arena *arena, bw_gpu_types *types) {
    *zones = (bw_zones){.types = types};
    zones->ring = bw_arena_take(arena, BW_ORDER_RING_QUADS, BW_QUAD);
    bw_index_set_carve(&zones->changed, arena, BW_ORDER_RING_QUADS);
}

bw_gpu_track bw_track_between(const bw_transform *from, const bw_transform *to) {
    bw_gpu_track track = {.rotation = from->rotation, .from = from->position, .to = to->position};
    if (!bw_quat_equal(from->rotation, to->rotation)) {
        const bw_rotation start = bw_rotation_from(from->rotation);
        const bw_rotation end = bw_rotation_from(to->rotation);
        const bw_rotation turn = bw_rotation_mul(end, bw_rotation_inverse(start));
        const bw_vec axis = bw_unit_or(turn.v, bw_vec_of(0.0, 0.0, 1.0));
        track.axis = bw_vec3_from(bw_scale(axis, turn.w < 0.0 ? -1.0 : 1.0));
        track.turns = (float)(bw_angle_between(start, end) / BW_TAU);
    }
    return track;
}

static void add_types(bw_gpu_zone *zone, const bw_bullet_type_id *types, uint32_t count) {
    uint32_t *const generations = (void *)(zone + 1);
    for (uint32_t i = 0; i < count; i++) {
        generations[zone->type_count++] = types[i].generation;
    }
    zone->size = BW_ZONE_QUADS(zone->type_count);
}

bool bw_zone_takes(const bw_gpu_zone *zone, uint32_t type_generation, uint32_t team) {
    const uint32_t *const generations = (const void *)(zone + 1);
    bool takes_type = zone->type_count == 0;
    for (uint32_t i = 0; i < zone->type_count; i++) {
        takes_type |= generations[i] == type_generation;
    }
    return takes_type && (zone->team == 0 || zone->team == team) &&
           (zone->except_team == 0 || zone->except_team != team);
}

static bw_gpu_change change_for(bw_zones *zones, const bw_effects *effects, bw_stamp until) {
    zones->puts_on_arcs |= bw_effects_ease(effects);
    return bw_gpu_change_for(zones->types, effects, until);
}

bool bw_zones_order(bw_zones *zones, const bw_filter *filter, const bw_effects *effects,
                    bw_ticks moment, bw_stamp until) {
    bw_world *const world = zones->types->world;
    if (zones->end - zones->first + BW_ZONE_QUADS(filter->type_count + 1) > BW_ORDER_RING) {
        bw_refuse(&world->errors, BW_ERROR_CAPACITY,
                  "the GPU has no room for more cancels and changes until it has caught up");
        return false;
    }
    const bw_transform transform = bw_transform_unit(filter->transform);
    const bw_solid region = bw_solid_from(&world->meshes, &filter->region);
    const bw_gpu_change cancel = {
        .every = 1, .speed = BW_KEEP_SPEED, .become = BW_NONE, .end = BW_DEATH_CANCELLED};
    const uint32_t place = zones->end % BW_ORDER_RING;
    bw_gpu_zone *const order = (void *)(zones->ring + (size_t)place * BW_QUAD);
    *order = (bw_gpu_zone){.change = effects != NULL ? change_for(zones, effects, until) : cancel,
                           .track = bw_track_between(&transform, &transform),
                           .a = region.a,
                           .kind = region.kind,
                           .b = region.b,
                           .radius = region.radius,
                           .moment = moment,
                           .leads = !world->env.is_stepping,
                           .include_inactive = filter->include_inactive,
                           .team = filter->team,
                           .except_team = filter->except_team};
    add_types(order, &filter->type, filter->type.generation != 0 ? 1 : 0);
    add_types(order, filter->types, filter->type_count);
    bw_mirror_touch(&zones->changed, place, order->size);
    zones->end += order->size;
    return true;
}

static void encode_field(bw_zones *zones, bw_gpu_zone *zone, const bw_field_item *field,
                         bw_stamp until) {
    *zone = (bw_gpu_zone){.change = change_for(zones, &field->change, until),
                          .track = bw_track_between(&field->from, &field->to),
                          .a = field->half,
                          .kind = field->kind,
                          .acceleration = field->acceleration,
                          .pull = field->pull,
                          .drag = field->drag,
                          .time_scale = field->time_scale,
                          .bit = field->bit,
                          .pushes = bw_field_has_force(field),
                          .team = field->team,
                          .except_team = field->except_team};
    add_types(zone, field->types, field->type_count);
}

void bw_zones_encode_fields(bw_zones *zones, unsigned char *quads, bw_gpu_span *span,
                            bw_stamp until) {
    const bw_fields *const fields = &zones->types->world->bullets.fields;
    uint32_t owners[BW_FIELD_BITS] = {0};
    span->fields_end = span->fields;
    span->field_flags = fields->have_changed ? BW_FIELDS_RESTART : 0;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        bw_gpu_zone *const zone =
            (void *)(quads + (size_t)(span->fields_end - span->fields) * BW_QUAD);
        encode_field(zones, zone, &fields->items[i], until);
        span->fields_end += zone->size;
        span->field_flags |= zone->pushes ? BW_FIELDS_PUSH : 0;
        span->field_flags |= zone->time_scale != 1.0f ? BW_FIELDS_PACE : 0;
        if (zone->bit != 0) {
            const uint32_t bit = bw_lowest_bit(zone->bit);
            owners[bit] = fields->pool.generations[i];
            span->field_flags |= BW_FIELDS_CHANGE;
            span->kept_fields |= owners[bit] == zones->owners[bit] ? zone->bit : 0;
        }
    }
    memcpy(zones->owners, owners, sizeof owners);
    zones->puts_on_arcs |= (span->field_flags & BW_FIELDS_PUSH) != 0;
}
