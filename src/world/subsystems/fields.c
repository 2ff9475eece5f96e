// The fields, as a subsystem.
#include "bullets/type_checks.h"
#include "world/storage/members.h"
#include "world/subsystems/subsystem.h"

#define IN_CHANGE(member) change.member
#define TYPE(i) BW_SAVED(bw_field_item, types[i])

static const bw_member field_members[] = {
    BW_SAVED(bw_field_item, from, BW_WITHIN(BW_FARTHEST)),
    BW_SAVED(bw_field_item, to, BW_WITHIN(BW_FARTHEST)),
    BW_SAVED(bw_field_item, kind, .high = BW_SHAPE_BOX),
    BW_SAVED(bw_field_item, half, .high = 8 * (double)BW_FARTHEST),
    BW_SAVED(bw_field_item, acceleration, BW_WITHIN(BW_MAX_MAGNITUDE)),
    BW_SAVED(bw_field_item, pull, BW_WITHIN(BW_MAX_MAGNITUDE)),
    BW_SAVED(bw_field_item, drag, .high = BW_MAX_MAGNITUDE),
    BW_SAVED(bw_field_item, time_scale, .high = BW_MAX_TIME_SCALE, .fallback = 1),
    BW_SAVED(bw_field_item, team, .high = BW_MAX_TEAM),
    BW_SAVED(bw_field_item, except_team, .high = BW_MAX_TEAM),
    BW_SAVED(bw_field_item, type_count, .high = BW_MAX_FIELD_TYPES),
    // clang-format off
    TYPE(0), TYPE(1), TYPE(2),  TYPE(3),  TYPE(4),  TYPE(5),  TYPE(6),  TYPE(7),
    TYPE(8), TYPE(9), TYPE(10), TYPE(11), TYPE(12), TYPE(13), TYPE(14), TYPE(15),
    // clang-format on
    BW_SAVED(bw_field_item, bit),
    BW_EFFECTS_MEMBERS(bw_field_item, IN_CHANGE),
};
static const bw_table field_table = BW_TABLE("a field", bw_field_item, field_members);
_Static_assert(BW_MAX_FIELD_TYPES == 16, "each has a row");

static const bw_member common_members[] = {
    BW_SAVED(bw_fields, top_speed, .high = 4 * BW_MAX_MAGNITUDE),
    BW_SAVED(bw_fields, have_changed),
};
static const bw_table common_table = BW_TABLE("the fields", bw_fields, common_members);

static void save(bw_saver *saver) {
    const bw_fields *const fields = &saver->world->bullets.fields;
    bw_save_item(saver, &common_table, fields);
    bw_items_save(saver, &fields->pool, &field_table, fields->items);
}

static bool is_field(const bw_loader *loader, const void *item) {
    const bw_field_item *const field = item;
    bw_errors unheard = {.call = NULL};
    // What its change names may have been removed.
    bw_effects change = field->change;
    change.fire.generation = change.become.generation = 0;
    return (field->bit & (field->bit - 1)) == 0 &&
           bw_check_effects(
               &(bw_type_context){&loader->world->types, &loader->world->patterns, &unheard},
               &change);
}

static bool check(bw_loader *loader) {
    bw_fields common;
    bw_field_item field;
    return bw_check_item(loader, &common_table, &common) &&
           bw_items_check(loader, &loader->world->bullets.fields.pool, "max_fields", &field_table,
                          &field, is_field);
}

static void load(bw_loader *loader) {
    bw_fields *const fields = &loader->world->bullets.fields;
    bw_load_item(loader, &common_table, fields);
    bw_items_load(loader, &fields->pool, &field_table, fields->items);
    // A forged snapshot could give two the same bit, and a bullet would enter and leave for ever.
    uint32_t taken = 0;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        fields->items[i].bit &= ~taken;
        taken |= fields->items[i].bit;
    }
}

static void shift_fields(bw_world *world, bw_vec origin) {
    bw_fields *const fields = &world->bullets.fields;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        bw_shift(&fields->items[i].from.position, origin);
        bw_shift(&fields->items[i].to.position, origin);
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    bw_fields_carve(&world->bullets.fields, arena, world->env.def.max_fields);
}

const bw_subsystem bw_fields_subsystem = {.name = "fields",
                                          .carve = carve,
                                          .shift = shift_fields,
                                          .save = save,
                                          .check = check,
                                          .load = load};
