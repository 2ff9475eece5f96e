// Reading a scene's targets, their parts and their shapes.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

#include <stdio.h>
#include <string.h>

enum { MAX_TARGETS = 262144, MAX_PARTS = 262144, PART_KEY_SIZE = BW_MAX_NAME + 16 };

static const bw_quantity scale_number = {"a number from 0.000001 to 1000000", 1e-6, 1e6, .unit = 1};

const bw_keys bw_rotation_keys = {
    "rotation",
    (const bw_rule[]){
        {"axis", BW_MEMBER(bw_axis_angle, axis), BW_AXIS},
        {"angle", BW_MEMBER(bw_axis_angle, angle), BW_NUMBER(bw_angle)},
        {0},
    },
    NULL};

const bw_keys bw_spin_keys = {
    "spin",
    (const bw_rule[]){
        {"axis", BW_MEMBER(bw_axis_angle, axis), BW_AXIS},
        {"speed", BW_MEMBER(bw_axis_angle, angle), BW_NUMBER(bw_angle), BW_REQUIRED},
        {0},
    },
    NULL};

const bw_keys bw_move_keys = {"move",
                              (const bw_rule[]){
                                  {"x", BW_MEMBER(bw_vec3, x), BW_NUMBER(bw_any_number)},
                                  {"y", BW_MEMBER(bw_vec3, y), BW_NUMBER(bw_any_number)},
                                  {"z", BW_MEMBER(bw_vec3, z), BW_NUMBER(bw_any_number)},
                                  {0},
                              },
                              NULL};

const bw_keys bw_capsule_keys = {
    "capsule",
    (const bw_rule[]){
        {"radius", BW_MEMBER(bw_shape, radius), BW_NUMBER(bw_positive), BW_REQUIRED},
        {"from", BW_MEMBER(bw_shape, from), BW_VECTOR},
        {"to", BW_MEMBER(bw_shape, to), BW_VECTOR},
        {0},
    },
    NULL};

static const bw_keys solid_keys = {"solid",
                                   (const bw_rule[]){{"sphere", BW_OTHER},
                                                     {"box", BW_OTHER},
                                                     {"capsule", BW_OTHER},
                                                     {"mesh", BW_OTHER},
                                                     {"hollow", BW_OTHER},
                                                     {0}},
                                   NULL};

const bw_keys bw_part_keys = {
    "part",
    (const bw_rule[]){
        {"name", BW_OTHER},
        BW_TRAJECTORY_RULES(bw_model_part),
        {"spin", BW_MEMBER(bw_model_part, trajectory.spin), BW_MAP(bw_spin_keys)},
        {"health", BW_MEMBER(bw_model_part, def.health), BW_NUMBER(bw_positive)},
        {"scale", BW_MEMBER(bw_model_part, def.scale), BW_NUMBER(scale_number)},
        {"group", BW_MEMBER(bw_model_part, def.groups), BW_GROUPS},
        {"damage_share", BW_MEMBER(bw_model_part, def.damage_share), BW_NUMBER(bw_not_negative)},
        {0},
    },
    &solid_keys};

static const char *const graze_moments[] = {"leave", "enter", NULL};
static const bw_quantity graze_interval = {"a number of seconds from 0.001 up", 0.001,
                                           BW_MAX_MAGNITUDE, .unit = 1};

const bw_keys bw_graze_keys = {
    "graze",
    (const bw_rule[]){
        {"radius", BW_MEMBER(bw_target_def, graze_radius), BW_NUMBER(bw_not_negative), BW_REQUIRED},
        {"when", BW_MEMBER(bw_target_def, graze_on_entry), BW_CHOICE(graze_moments)},
        {"every", BW_MEMBER(bw_target_def, graze_every), BW_NUMBER(graze_interval)},
        {0},
    },
    NULL};

#define MEMBER(member) BW_MEMBER(bw_model_target, member)

const bw_keys bw_target_keys = {"target",
                                (const bw_rule[]){
                                    {"name", BW_OTHER, BW_REQUIRED},
                                    {"group", MEMBER(def.groups), BW_GROUPS},
                                    BW_TRAJECTORY_RULES(bw_model_target),
                                    {"spin", MEMBER(trajectory.spin), BW_MAP(bw_spin_keys)},
                                    {"move", MEMBER(trajectory.move), BW_MAP(bw_move_keys)},
                                    {"team", MEMBER(def.team), BW_NUMBER(bw_team_number)},
                                    {"health", MEMBER(def.health), BW_NUMBER(bw_positive)},
                                    {"graze", BW_OTHER},
                                    {"recovery", MEMBER(def.recovery), BW_NUMBER(bw_not_negative)},
                                    {"invulnerable", MEMBER(invulnerable), BW_NUMBER(bw_duration)},
                                    {"scale", MEMBER(def.scale), BW_NUMBER(scale_number)},
                                    {"parts", BW_OTHER},
                                    {"plane", BW_OTHER},
                                    {0},
                                },
                                &solid_keys};

bw_trajectory bw_trajectory_default(void) {
    const bw_axis_angle none = {{0.0F, 0.0F, 1.0F}, 0.0};
    return (bw_trajectory){.rotation = none, .spin = none};
}

static void read_box(bw_file_reader *reader, const bw_yaml *node, bw_shape *box) {
    bw_read_vector_member(reader, node, "box", 0.0F, &box->size);
    const bool is_positive = bw_read_lengths_at_least(reader, &box->size, (double)BW_THINNEST_BOX);
    const bw_vec3 size = box->size;
    if (!is_positive || bw_vec3_is_zero(size)) {
        bw_mistake(reader->mistakes, node->place,
                   "the lengths of a 'box' must not be negative, or all zero");
    }
    *box = bw_shape_box(fmaxf(size.x, BW_THINNEST_BOX), fmaxf(size.y, BW_THINNEST_BOX),
                        fmaxf(size.z, BW_THINNEST_BOX));
}

static bw_shape read_plane(bw_file_reader *reader, const bw_yaml *node) {
    const bw_vec3 normal = bw_read_vector(reader, node, "plane", 0.0F);
    if (bw_vec3_is_zero(normal)) {
        bw_mistake(reader->mistakes, node->place, "the normal of a 'plane' must not be zero");
    }
    return bw_shape_plane(normal);
}

void bw_read_shape(bw_file_reader *reader, const bw_yaml *map, bool is_required, bw_shape *shape) {
    static const char *const kinds[] = {"sphere", "box", "capsule", "plane", "mesh", NULL};
    const uint32_t choice = bw_read_one_of(reader, map, kinds, is_required);
    if (choice == BW_NOT_FOUND) {
        *shape = (bw_shape){0};
        return;
    }
    const bw_yaml *node = bw_yaml_get(map, kinds[choice]);
    *shape = (bw_shape){.kind = BW_SHAPE_SPHERE + choice};
    switch (shape->kind) {
    case BW_SHAPE_SPHERE:
        BW_READ_MEMBER(reader, node, "sphere", &bw_positive, shape->radius);
        break;
    case BW_SHAPE_BOX:
        read_box(reader, node, shape);
        break;
    case BW_SHAPE_CAPSULE:
        bw_read_map(reader, node, "capsule", &bw_capsule_keys, shape);
        break;
    case BW_SHAPE_PLANE:
        *shape = read_plane(reader, node);
        break;
    default:
        *shape = bw_shape_mesh(bw_read_mesh_shape(reader, node));
    }
}

/// The shape of a target or a part, which may be hollow.
static void read_solid(bw_file_reader *reader, const bw_yaml *map, bool is_required,
                       bw_shape *shape) {
    bw_read_shape(reader, map, is_required, shape);
    const bw_yaml *hollow = bw_yaml_get(map, "hollow");
    shape->hollow = hollow && bw_read_bool(reader, hollow, "hollow");
    if (shape->hollow && shape->kind != BW_SHAPE_BOX && shape->kind != BW_SHAPE_SPHERE &&
        shape->kind != BW_SHAPE_CAPSULE) {
        bw_mistake(reader->mistakes, hollow->place,
                   "only a 'sphere', a 'box' or a 'capsule' can be 'hollow'");
    }
}

/// Accepts the formulas of a target or a part, which takes `size` bytes and holds `trajectory`.
static void take_formulas(bw_file_reader *reader, const void *model, size_t size,
                          const bw_trajectory *trajectory) {
    const uint32_t names = BW_USES(PARAMETER) | BW_USES(RANDOM);
    const bw_holders holders[] = {BW_SCENE_HOLDERS(&trajectory->move, 1, names | BW_USES(TIME)),
                                  {model, size, 1, BW_HOLDER_COUNT, names}};
    (void)bw_take_formulas(reader, holders, sizeof holders / sizeof *holders);
}

/// Adds `key` to `lookup`. If it is there already, `name` is reported as repeated.
static void claim(bw_file_reader *reader, const bw_yaml *name, bw_lookup *lookup, const char *key) {
    const uint32_t count = bw_lookup_count(lookup);
    const uint32_t number = key ? bw_lookup_add(lookup, key) : BW_NOT_FOUND;
    if (number == BW_NOT_FOUND) {
        bw_mistake_memory(reader->mistakes, name->place);
    } else if (number < count) {
        bw_mistake(reader->mistakes, name->place, "repeated name '%s'", name->text);
    }
}

static const char *read_optional_name(bw_file_reader *reader, const bw_yaml *name) {
    const bool is_named = name && bw_read_name(reader, name, "name");
    return is_named ? bw_read_keep(reader, name, name->text) : "";
}

/// Parts are looked up by their target's number and their own name.
static void write_part_key(char key[PART_KEY_SIZE], uint32_t target, const char *name) {
    (void)snprintf(key, PART_KEY_SIZE, "%u %s", (unsigned)target, name);
}

static void read_part(bw_file_reader *reader, const bw_yaml *node, uint32_t target) {
    bw_array *parts = &reader->file->scene.parts;
    bw_model_part *part = bw_read_take(reader, node, 1, sizeof *part);
    if (!part) {
        return;
    }
    *part = (bw_model_part){"", bw_part_def_default(), bw_trajectory_default(), node->place, part};
    if (!bw_read_map(reader, node, "parts", &bw_part_keys, part)) {
        return;
    }
    const bw_yaml *name = bw_yaml_get(node, "name");
    const uint32_t number = (uint32_t)parts->count;
    bw_check_rotation_keys(reader, node);
    read_solid(reader, node, true, &part->def.shape);
    take_formulas(reader, part, sizeof *part, &part->trajectory);
    part->name = read_optional_name(reader, name);
    if (name) {
        char key[PART_KEY_SIZE];
        write_part_key(key, target, part->name);
        claim(reader, name, &reader->part_keys, bw_store_text(&reader->scratch, key, strlen(key)));
    }
    if ((name && !bw_array_add(&reader->part_numbers, &number, 1, sizeof number)) ||
        !bw_array_add(parts, part, 1, sizeof *part)) {
        bw_mistake_memory(reader->mistakes, node->place);
    } else if (parts->count > MAX_PARTS) {
        bw_mistake(reader->mistakes, node->place, "too many parts: the limit is %d", MAX_PARTS);
    }
}

void bw_read_part_name(bw_file_reader *reader, const bw_yaml *node, bw_target_id target,
                       bw_part_id *part) {
    if (!bw_read_name(reader, node, "part")) {
        return;
    }
    char key[PART_KEY_SIZE];
    write_part_key(key, target.index, node->text);
    const uint32_t found = bw_lookup_find(&reader->part_keys, key);
    if (found != BW_NOT_FOUND) {
        *part = (bw_part_id){((const uint32_t *)reader->part_numbers.items)[found], 1};
        return;
    }
    const bw_model_scene *scene = &reader->file->scene;
    const bw_model_target *owner = &scene->targets[target.index];
    const bw_model_part *parts = scene->parts.items;
    bw_suggestion suggestion = {.wrong = node->text};
    for (uint32_t i = 0; i < owner->part_count; i++) {
        bw_suggestion_offer(&suggestion, parts[owner->first_part + i].name);
    }
    bw_mistake_unknown(reader->mistakes, node->place, "part", &suggestion);
}

/// `graze` is a map, or its radius alone.
static void read_graze(bw_file_reader *reader, const bw_yaml *node, bw_target_def *def) {
    if (bw_yaml_is(node, BW_YAML_MAP)) {
        bw_read_map(reader, node, "graze", &bw_graze_keys, def);
        if (bw_yaml_get(node, "every") && !def->graze_on_entry) {
            bw_warn_no_effect(reader, node, "when",
                              "as 'leave' with 'every', which starts on entry");
        }
    } else if (node) {
        BW_READ_MEMBER(reader, node, "graze", &bw_not_negative, def->graze_radius);
    }
}

static void read_target(bw_file_reader *reader, const bw_yaml *node, uint32_t number) {
    bw_model_scene *scene = &reader->file->scene;
    bw_model_target *target = &scene->targets[number];
    *target = (bw_model_target){.def = bw_target_def_default(),
                                .trajectory = bw_trajectory_default(),
                                .place = node->place,
                                .first_part = (uint32_t)scene->parts.count};
    if (!bw_read_map(reader, node, "target", &bw_target_keys, target)) {
        return;
    }
    const bw_yaml *name = bw_yaml_get(node, "name");
    bw_check_rotation_keys(reader, node);
    target->name = read_optional_name(reader, name);
    claim(reader, name, &reader->file->names[BW_SECTION_TARGETS], target->name);
    const bw_yaml *parts = bw_yaml_get(node, "parts");
    target->part_count = bw_read_length(reader, parts, "parts", BW_YAML_LIST, MAX_PARTS);
    read_graze(reader, bw_yaml_get(node, "graze"), &target->def);
    read_solid(reader, node, target->part_count == 0, &target->def.shape);
    take_formulas(reader, target, sizeof *target, &target->trajectory);
    for (uint32_t i = 0; i < target->part_count; i++) {
        read_part(reader, &parts->items[i], number);
    }
}

/// Warns of a group with no members, if it is a target's name or is near to one of the `filled`.
static void check_empty_group(bw_file_reader *reader, uint32_t group, uint32_t filled) {
    const bw_file *file = reader->file;
    bw_suggestion suggestion = {.wrong = bw_section_name(file, BW_SECTION_GROUPS, group)};
    for (uint32_t k = 0; k < bw_section_count(file, BW_SECTION_GROUPS); k++) {
        if (filled >> k & 1U) {
            bw_suggestion_offer(&suggestion, bw_section_name(file, BW_SECTION_GROUPS, k));
        }
    }
    const bool is_target =
        bw_lookup_find(&file->names[BW_SECTION_TARGETS], suggestion.wrong) != BW_NOT_FOUND;
    if (suggestion.nearest || is_target) {
        char cause[400];
        (void)snprintf(
            cause, sizeof cause,
            suggestion.nearest ? "no target of the scene is in the group '%s'; did you mean '%s'?"
                               : "no target of the scene is in the group '%s'; the target of that "
                                 "name needs 'group: %s'",
            suggestion.wrong, suggestion.nearest ? suggestion.nearest : suggestion.wrong);
        bw_read_warn(reader, reader->group_places[group], cause);
    }
}

void bw_check_groups(bw_file_reader *reader) {
    const bw_file *file = reader->file;
    const uint32_t count = bw_section_count(file, BW_SECTION_GROUPS);
    uint32_t filled = BW_GROUP_DEFAULT;
    for (uint32_t i = 0; i < file->scene.target_count; i++) {
        filled |= file->scene.targets[i].def.groups;
    }
    for (size_t i = 0; i < file->scene.parts.count; i++) {
        filled |= ((const bw_model_part *)file->scene.parts.items)[i].def.groups;
    }
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_BULLETS); i++) {
        filled |= file->bullets[i].traits.shootable.group;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!(filled >> i & 1U)) {
            check_empty_group(reader, i, filled);
        }
    }
}

void bw_read_targets(bw_file_reader *reader, const bw_yaml *node) {
    bw_model_scene *scene = &reader->file->scene;
    scene->target_count = bw_read_length(reader, node, "targets", BW_YAML_LIST, MAX_TARGETS);
    scene->targets = bw_read_take(reader, node, scene->target_count, sizeof *scene->targets);
    for (uint32_t i = 0; i < scene->target_count && !bw_read_failed(reader); i++) {
        read_target(reader, &node->items[i], i);
    }
}
