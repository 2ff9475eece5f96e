// Reading bullet types.
#include "file/read/expressions.h"
#include "file/read/keys.h"
#include "file/read/no_effect.h"
#include "file/yaml/json.h"
#include "text/characters.h"

#include <math.h>
#include <stdlib.h>

static const bw_quantity half_angle = {"a number of degrees from 0 to 180", 0, 180,
                                       .unit = BW_DEGREE};
static const bw_quantity draw_order = {"a whole number from -100 to 100", -100, 100, .unit = 1,
                                       .is_whole = true};
static const char *const triggers[] = {"time", "hit", "death", "bounce", "graze", "edge", NULL};
static const char *const cullings[] = {"outside", "after_entry", "never", NULL};
static const char *const facings[] = {"node", "velocity", "camera", NULL};

const bw_keys bw_pierce_keys = {
    "pierce",
    (const bw_rule[]){
        {"count", BW_MEMBER(bw_pierce, count), BW_NUMBER(bw_whole_or_unlimited), BW_REQUIRED},
        {"keep", BW_MEMBER(bw_pierce, keep), BW_NUMBER(bw_share)},
        {"delay", BW_MEMBER(bw_pierce, delay), BW_NUMBER(bw_positive_duration)},
        {"by_part", BW_MEMBER(bw_pierce, by_part), BW_BOOL},
        {0},
    },
    NULL};

const bw_keys bw_bounce_keys = {
    "bounce",
    (const bw_rule[]){
        {"count", BW_MEMBER(bw_bounce, count), BW_NUMBER(bw_whole_or_unlimited), BW_REQUIRED},
        {"keep", BW_MEMBER(bw_bounce, keep), BW_NUMBER(bw_not_negative)},
        {"scatter", BW_MEMBER(bw_bounce, scatter), BW_NUMBER(half_angle)},
        {"friction", BW_MEMBER(bw_bounce, friction), BW_NUMBER(bw_not_negative)},
        {"parried_by", BW_MEMBER(bw_bounce, parried_by), BW_GROUPS},
        {"hurts_shooter", BW_MEMBER(bw_bounce, hurts_shooter), BW_BOOL},
        {0},
    },
    NULL};

static const bw_keys homing_keys = {
    "homing",
    (const bw_rule[]){
        {"turn", BW_MEMBER(bw_steering, homing), BW_NUMBER(bw_angle_not_negative), BW_REQUIRED},
        {"groups", BW_MEMBER(bw_steering, homing_groups), BW_GROUPS},
        {"range", BW_MEMBER(bw_steering, homing_range), BW_NUMBER(bw_not_negative)},
        {"lead", BW_MEMBER(bw_steering, lead), BW_NUMBER(bw_share)},
        {"on_shooter", BW_MEMBER(bw_steering, homes_on_shooter), BW_BOOL},
        {0},
    },
    NULL};

static const bw_keys hitbox_keys = {"hitbox",
                                    (const bw_rule[]){
                                        {"length", BW_MEMBER(bw_model_bullet, def.hitbox_length),
                                         BW_NUMBER(bw_not_negative), BW_REQUIRED},
                                        {0},
                                    },
                                    NULL};

static const bw_keys explosion_keys = {
    "explosion",
    (const bw_rule[]){
        {"radius", BW_MEMBER(bw_explosion, radius), BW_NUMBER(bw_not_negative), BW_REQUIRED},
        {"damage", BW_MEMBER(bw_explosion, damage), BW_NUMBER(bw_any_number)},
        {"edge", BW_MEMBER(bw_explosion, edge), BW_NUMBER(bw_share)},
        {"on_impact", BW_MEMBER(bw_explosion, on_impact), BW_BOOL},
        {"on_lifetime", BW_MEMBER(bw_explosion, on_lifetime), BW_BOOL},
        {"cover", BW_MEMBER(bw_explosion, cover), BW_BOOL},
        {"hurts_shooter", BW_MEMBER(bw_explosion, hurts_shooter), BW_BOOL},
        {0},
    },
    NULL};

const bw_keys bw_child_keys = {
    "child",
    (const bw_rule[]){
        {"pattern", BW_MEMBER(bw_child, pattern), BW_REFERENCE(BW_SECTION_PATTERNS), BW_REQUIRED},
        {"trigger", BW_MEMBER(bw_child, trigger), BW_CHOICE(triggers)},
        {"heading", BW_MEMBER(bw_child, heading), BW_CHOICE(bw_heading_words)},
        {"delay", BW_MEMBER(bw_child, delay), BW_NUMBER(bw_not_negative)},
        {"every", BW_MEMBER(bw_child, every), BW_NUMBER(bw_positive)},
        {"count", BW_MEMBER(bw_child, count), BW_NUMBER(bw_count_or_unlimited)},
        {"groups", BW_MEMBER(bw_child, groups), BW_GROUPS},
        {"inherit", BW_MEMBER(bw_child, inherit), BW_NUMBER(bw_share)},
        {0},
    },
    NULL};

#define MEMBER(member) BW_MEMBER(bw_model_bullet, def.member)

const bw_keys bw_bullet_keys = {
    "bullet",
    (const bw_rule[]){
        {"radius", MEMBER(radius), BW_NUMBER(bw_not_negative)},
        {"hitbox", BW_MAP(hitbox_keys)},
        {"size", BW_OTHER},
        {"lifetime", MEMBER(lifetime), BW_NUMBER(bw_positive_duration)},
        {"damage", MEMBER(damage), BW_NUMBER(bw_any_number)},
        {"hurts", MEMBER(hurts), BW_GROUPS},
        {"stopped_by", MEMBER(stopped_by), BW_GROUPS},
        {"pierce", BW_OTHER},
        {"bounce", BW_OTHER},
        {"acceleration", MEMBER(acceleration), BW_VECTOR},
        {"color", MEMBER(color), BW_COLOR},
        {"user", BW_OTHER},
        {"sticks", MEMBER(sticks), BW_BOOL},
        {"explosion", MEMBER(explosion), BW_MAP(explosion_keys)},
        {"drag", MEMBER(drag), BW_NUMBER(bw_not_negative)},
        {"thrust", MEMBER(steering.thrust), BW_NUMBER(bw_any_number)},
        {"min_speed", MEMBER(steering.min_speed), BW_NUMBER(bw_not_negative)},
        {"max_speed", MEMBER(steering.max_speed), BW_NUMBER(bw_not_negative)},
        {"turn", MEMBER(steering.turn), BW_NUMBER(bw_angle)},
        {"homing", MEMBER(steering), BW_MAP(homing_keys)},
        {"children", BW_OTHER},
        {"changes", BW_OTHER},
        {"culling", MEMBER(culling), BW_CHOICE(cullings)},
        {"facing", MEMBER(facing), BW_CHOICE(facings)},
        {"stretch", MEMBER(stretch), BW_NUMBER(bw_not_negative)},
        {"spin", BW_OTHER},
        {"fade_in", BW_OTHER},
        {"fade_out", BW_OTHER},
        {"draw_order", BW_OTHER},
        {"trail", MEMBER(trail), BW_NUMBER(bw_whole)},
        {"user_data", MEMBER(user_data), BW_NUMBER(bw_user_number)},
        {0},
    },
    &bw_trait_keys};

static void read_size(bw_file_reader *reader, const bw_yaml *node, bw_vec3 *size) {
    if (bw_yaml_is(node, BW_YAML_LIST)) {
        bw_read_vector_member(reader, node, "size", 0.0F, size);
        if (!bw_read_lengths_at_least(reader, size, 0.0)) {
            bw_mistake(reader->mistakes, node->place, "'size' must not be negative");
        }
    } else if (node) {
        BW_READ_MEMBER(reader, node, "size", &bw_not_negative, size->x);
        BW_READ_MEMBER(reader, node, "size", &bw_not_negative, size->y);
        BW_READ_MEMBER(reader, node, "size", &bw_not_negative, size->z);
    }
}

/// `pierce` and `bounce` are a map, or their count alone. A count that is higher than a bullet can
/// keep is a way of saying "unlimited".
static void read_counted(bw_file_reader *reader, const bw_yaml *bullet, const bw_keys *keys,
                         void *object, uint32_t *count) {
    const bw_yaml *node = bw_yaml_get(bullet, keys->name);
    if (bw_yaml_is(node, BW_YAML_MAP)) {
        bw_read_map(reader, node, keys->name, keys, object);
    } else if (node && !(node->kind == BW_YAML_TEXT && bw_text_is_word(node->text, "none"))) {
        BW_READ_MEMBER(reader, node, keys->name, &bw_whole_or_unlimited, *count);
    }
    *count = *count > UINT16_MAX ? BW_UNLIMITED : *count;
}

static void read_child(bw_file_reader *reader, const bw_yaml *node, bw_child *child) {
    static const char *const timing[] = {"delay", "every", "count", NULL};
    *child = bw_child_default((bw_pattern_id){0}, BW_TRIGGER_TIME);
    if (!bw_read_map(reader, node, "children", &bw_child_keys, child)) {
        return;
    }
    if (child->trigger == BW_TRIGGER_TIME) {
        bw_read_repeats(reader, node, "a child", &child->every, &child->count);
    } else {
        bw_read_none_of(reader, node, timing, "a child that a contact or a death fires");
    }
}

static void read_children(bw_file_reader *reader, const bw_yaml *node, bw_bullet_def *def) {
    def->child_count = bw_read_length(reader, node, "children", BW_YAML_LIST, BW_MAX_CHILDREN);
    bw_child *children = bw_read_take(reader, node, def->child_count, sizeof *children);
    for (uint32_t i = 0; children && i < def->child_count; i++) {
        read_child(reader, &node->items[i], &children[i]);
    }
    def->children = children;
}

static void read_if_there(bw_file_reader *reader, const bw_yaml *map, const char *key,
                          const bw_quantity *quantity, float *member) {
    const bw_yaml *node = bw_yaml_get(map, key);
    if (node) {
        BW_READ_MEMBER(reader, node, key, quantity, *member);
    }
}

static void read_look(bw_file_reader *reader, const bw_yaml *node, float rank, bw_look *look) {
    read_if_there(reader, node, "draw_order", &draw_order, &look->draw_order);
    bw_read_add_fraction(reader, &look->draw_order, rank);
    read_if_there(reader, node, "fade_in", &bw_not_negative, &look->fade_in);
    read_if_there(reader, node, "fade_out", &bw_not_negative, &look->fade_out);
    read_if_there(reader, node, "spin", &bw_angle, &look->spin);
}

static const char *read_user_value(bw_file_reader *reader, const bw_yaml *node) {
    if (node->kind == BW_YAML_TEXT || node->kind == BW_YAML_EMPTY) {
        return bw_read_keep(reader, node, node->kind == BW_YAML_TEXT ? node->text : "");
    }
    bw_array json = {0};
    const char *value = "";
    if (bw_json_add_value(&json, node) && bw_array_add(&json, "", 1, 1)) {
        value = bw_read_keep(reader, node, json.items);
    } else {
        bw_mistake_memory(reader->mistakes, node->place);
    }
    free(json.items);
    return value;
}

static void read_user(bw_file_reader *reader, const bw_yaml *node, bw_file_bullet *info) {
    info->user_count = bw_read_length(reader, node, "user", BW_YAML_MAP, UINT32_MAX);
    bw_file_property *user = bw_read_take(reader, node, info->user_count, sizeof *user);
    for (uint32_t i = 0; user && i < info->user_count; i++) {
        user[i].key = bw_read_keep(reader, node, bw_yaml_key(node, i)->text);
        user[i].value = read_user_value(reader, bw_yaml_value(node, i));
    }
    info->user = user;
}

static void check_speeds(bw_file_reader *reader, const bw_yaml *node, bw_steering *steering) {
    if (steering->min_speed <= steering->max_speed) {
        return;
    }
    if (bw_read_excuse(reader, &steering->min_speed, "at most 'max_speed'")) {
        steering->min_speed = steering->max_speed;
    } else if (bw_read_excuse(reader, &steering->max_speed, "at least 'min_speed'")) {
        steering->max_speed = steering->min_speed;
    } else {
        bw_read_wrong(reader, bw_yaml_get(node, "min_speed"), "min_speed", "at most 'max_speed'");
    }
}

void bw_read_bullet(bw_file_reader *reader, const bw_yaml *node, const char *name, float rank,
                    bw_model_bullet *bullet) {
    bw_bullet_def *def = &bullet->def;
    *def = bw_bullet_def_default();
    def->name = name;
    bullet->traits = bw_bullet_traits_default();
    if (!bw_read_map(reader, node, name, &bw_bullet_keys, bullet)) {
        return;
    }
    check_speeds(reader, node, &def->steering);
    if ((def->hitbox_length > 0.0F || bw_read_is_waiting(reader, &def->hitbox_length)) &&
        !bw_yaml_get(node, "facing")) {
        def->facing = BW_FACING_VELOCITY; // As its hitbox lies.
    }
    read_look(reader, node, rank, &bullet->look);
    def->look = &bullet->look;
    read_size(reader, bw_yaml_get(node, "size"), &def->size);
    read_counted(reader, node, &bw_pierce_keys, &def->pierce, &def->pierce.count);
    read_counted(reader, node, &bw_bounce_keys, &def->bounce, &def->bounce.count);
    read_children(reader, bw_yaml_get(node, "children"), def);
    bw_read_changes(reader, bw_yaml_get(node, "changes"), def);
    bw_read_traits(reader, node, bullet);
    bullet->info = (bw_file_bullet){.name = name, .color = def->color};
    read_user(reader, bw_yaml_get(node, "user"), &bullet->info);
    bw_check_bullet_keys(reader, node, def);
    const bw_holders holders[] = {BW_HOLDERS(def, 1, BW_IN_BULLET),
                                  BW_HOLDERS(def->children, def->child_count, BW_IN_CHILD),
                                  BW_HOLDERS(def->changes, def->change_count, BW_IN_CHANGE),
                                  BW_HOLDERS(def->traits, def->traits != NULL, BW_IN_TRAITS),
                                  BW_HOLDERS(def->look, 1, BW_IN_LOOK)};
    def->formulas = bw_take_formulas(reader, holders, sizeof holders / sizeof *holders);
}
