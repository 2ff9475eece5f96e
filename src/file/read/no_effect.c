// Warns of keys that are allowed where they stand, but that the keys around them leave unused.
// What a formula may change is given the benefit of the doubt.
#include "file/read/no_effect.h"

#include "file/lineage.h"
#include "file/read/expressions.h"
#include "text/characters.h"

#include <stdio.h>
#include <string.h>

/// The keys that make a layer's amount change, and those that set its start.
#define CHANGES "speed accel ease wave keys"
#define STARTS "angle distance radius length spacing strength"

/// Keys, and the condition under which they do nothing.
typedef struct check {
    bool applies;
    const bw_yaml *map;
    const char *keys, *why;
} check;

/// Returns the value of the first of `*keys` that `map` has, and moves `*keys` past that key.
static const bw_yaml *next_present(const bw_yaml *map, const char **keys) {
    while (**keys) {
        char key[32];
        const size_t length = strcspn(*keys, " ");
        (void)snprintf(key, sizeof key, "%.*s", (int)length, *keys);
        *keys += length + ((*keys)[length] == ' ');
        const bw_yaml *value = bw_yaml_get(map, key);
        if (value) {
            return value;
        }
    }
    return NULL;
}

bool bw_has_any_key(const bw_yaml *map, const char *keys) {
    return next_present(map, &keys) != NULL;
}

void bw_warn_no_effect(bw_file_reader *reader, const bw_yaml *map, const char *keys,
                       const char *why) {
    for (const bw_yaml *value; (value = next_present(map, &keys)) != NULL;) {
        char cause[256];
        const bw_yaml *key = value - 1;
        (void)snprintf(cause, sizeof cause, "'%s' has no effect %s", key->text, why);
        bw_read_warn(reader, key->place, cause);
    }
}

static void run_checks(bw_file_reader *reader, const check *checks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (checks[i].applies) {
            bw_warn_no_effect(reader, checks[i].map, checks[i].keys, checks[i].why);
        }
    }
}

static bool varies(const bw_yaml *map, const char *key) {
    return bw_yaml_is(bw_yaml_get(map, key), BW_YAML_MAP);
}

/// Whether a member of the definition that is being read has no formula.
#define IS_PLAIN(member) (!bw_read_is_waiting(reader, &(member)))
/// Whether it is 0, whatever the parameters are.
#define IS_ZERO(member) ((member) == 0 && IS_PLAIN(member))

static bool has_directions(const bw_yaml *paths) {
    for (uint32_t i = 0; bw_yaml_is(paths, BW_YAML_LIST) && i < paths->count; i++) {
        if (bw_has_any_key(&paths->items[i], "direction")) {
            return true;
        }
    }
    return false;
}

void bw_check_layer_keys(bw_file_reader *reader, const bw_yaml *node, const bw_layer *layer) {
    if (bw_read_failed(reader) || layer->formulas) {
        return;
    }
    const uint32_t kind = layer->kind;
    const bool is_single = layer->count == 1 && !varies(node, "count");
    const bool has_amount = kind == BW_LAYER_JITTER || kind == BW_LAYER_CURVE ||
                            bw_has_any_key(node, STARTS " " CHANGES);
    const bw_yaml *keyframes = bw_yaml_get(node, "keys");
    const check checks[] = {
        {is_single && layer->ramp_first != layer->ramp_last, node, "ramp",
         "past its first number on a layer of one child; it runs across a layer's own children"},
        {is_single && layer->bullet_count > 1, node, "bullets",
         "past its first type on a layer of one child"},
        {is_single && layer->color_count > 1, node, "colors gradient",
         "past its first colour on a layer of one child"},
        {is_single && (kind == BW_LAYER_ARC || kind == BW_LAYER_SPIRAL), node, "spread",
         "on a layer of one child"},
        {is_single && (kind == BW_LAYER_LINE || kind == BW_LAYER_GRID), node,
         "axis " STARTS " " CHANGES, "on a line or a grid of one child, which stays at the centre"},
        {!bw_has_any_key(node, CHANGES), node, "wait loop",
         "on a layer whose amount never changes"},
        {!has_amount, node, "axis ramp scatter", "on a layer whose amount is always 0"},
        {kind == BW_LAYER_JITTER && !bw_has_any_key(node, "offset spread"), node,
         STARTS " " CHANGES, "on a jitter with no 'offset' or 'spread'"},
        {kind == BW_LAYER_LINEAR && !has_directions(bw_yaml_get(node, "paths")), node,
         STARTS " " CHANGES, "while no path has a 'direction'"},
        {layer->amount.key_count > 0, layer->amount.key_count > 0 ? keyframes->items : NULL, "ease",
         "on the first keyframe; it shapes the way from the keyframe before"},
    };
    run_checks(reader, checks, sizeof checks / sizeof *checks);
}

/// Checks that the contact which `key` names can happen to a bullet.
static void check_contact(bw_file_reader *reader, const bw_yaml *node, const char *key,
                          uint32_t trigger, const bw_bullet_def *def) {
    const bool has_edges = def->traits && (def->traits->edges.wrap | def->traits->edges.reflect);
    const check checks[] = {
        {trigger == BW_TRIGGER_BOUNCE && IS_ZERO(def->bounce.count), node, key,
         "as 'bounce' on a bullet without 'bounce'"},
        {trigger == BW_TRIGGER_EDGE && !has_edges, node, key,
         "as 'edge' on a bullet without 'edges'"},
    };
    run_checks(reader, checks, sizeof checks / sizeof *checks);
}

/// Whether the `aim` of a change is written as an emitter's is, or as a switch.
static bool is_aim_word(const bw_yaml *aim) {
    return bw_yaml_is(aim, BW_YAML_TEXT) &&
           (bw_text_is_word(aim->text, "true") || bw_text_is_word(aim->text, "direct") ||
            bw_text_is_word(aim->text, "lead"));
}

void bw_check_effect_keys(bw_file_reader *reader, const bw_yaml *node, const bw_effects *effects,
                          bool is_of_hit) {
    const bool fires = effects->fire.generation != 0;
    const check checks[] = {
        {effects->aim == 0, node, "aim", "with no group"},
        {is_aim_word(bw_yaml_get(node, "aim")), node, "aim",
         "unless a group has that name; a change aims at groups, as in 'aim: [players]'"},
        {!bw_has_any_key(node, "speed turn"), node, "over", "without 'speed' or 'turn'"},
        {!fires, node, "heading groups inherit", "without 'fire'"},
        {fires && effects->heading != BW_HEADING_TARGET, node, "groups",
         "without 'heading: target'"},
        {fires && !is_of_hit && effects->heading == BW_HEADING_NORMAL, node, "heading",
         "as 'normal' where nothing was hit"},
    };
    run_checks(reader, checks, sizeof checks / sizeof *checks);
}

/// Whether a bullet is gone at an age. It does nothing at the moment when its lifetime ends.
static bool is_dead_at(const bw_file_reader *reader, const bw_bullet_def *def, const double *age) {
    return *age >= def->lifetime && IS_PLAIN(*age) && IS_PLAIN(def->lifetime);
}

static bool is_forestalled(const bw_file_reader *reader, const bw_change *change,
                           const bw_bullet_def *def) {
    bool is = false;
    for (uint32_t i = 0; i < def->change_count; i++) {
        const bw_change *other = &def->changes[i];
        is |= other->trigger == BW_TRIGGER_TIME && other->at < change->at && IS_PLAIN(other->at) &&
              bw_ends_stay(&other->effects);
    }
    return is && IS_PLAIN(change->at);
}

static void check_change_keys(bw_file_reader *reader, const bw_yaml *node, const bw_change *change,
                              const bw_bullet_def *def) {
    const bool is_timed = change->trigger == BW_TRIGGER_TIME;
    const bool outlives_hits =
        !IS_ZERO(def->pierce.count) || !IS_ZERO(def->bounce.count) || def->sticks;
    const check checks[] = {
        {is_timed && is_dead_at(reader, def, &change->at), node, "at",
         "at or after the end of the bullet's 'lifetime'"},
        {is_timed && is_forestalled(reader, change, def), node, "at",
         "after a change that ends the bullet or gives it another type"},
        {is_timed && change->count == 1 && IS_PLAIN(change->count), node, "every",
         "with a 'count' of 1"},
        {change->groups == 0, node, "near", "with no group"},
        {is_timed && change->count > 1 && bw_ends_stay(&change->effects), node, "every",
         "with 'become' or 'end'"},
        {change->trigger == BW_TRIGGER_HIT && !outlives_hits, node, "when",
         "as 'hit' on a bullet that dies of its first; a child with 'trigger: hit' fires then"},
    };
    run_checks(reader, checks, sizeof checks / sizeof *checks);
    check_contact(reader, node, "when", change->trigger, def);
    bw_check_effect_keys(reader, node, &change->effects,
                         change->trigger == BW_TRIGGER_HIT || change->trigger == BW_TRIGGER_BOUNCE);
}

static void check_child_keys(bw_file_reader *reader, const bw_yaml *node, const bw_child *child,
                             const bw_bullet_def *def) {
    check_contact(reader, node, "trigger", child->trigger, def);
    const bool is_timed = child->trigger == BW_TRIGGER_TIME;
    const check checks[] = {
        {child->heading != BW_HEADING_TARGET, node, "groups", "without 'heading: target'"},
        {is_timed && child->heading == BW_HEADING_NORMAL, node, "heading",
         "as 'normal' on a child that time fires, since nothing was hit"},
        {is_timed && child->count == 1 && IS_PLAIN(child->count), node, "every",
         "with a 'count' of 1"},
        {is_timed && is_dead_at(reader, def, &child->delay), node, "pattern",
         "with a 'delay' that is no shorter than the bullet's 'lifetime'"},
    };
    run_checks(reader, checks, sizeof checks / sizeof *checks);
}

void bw_check_bullet_keys(bw_file_reader *reader, const bw_yaml *node, const bw_bullet_def *def) {
    if (bw_read_failed(reader)) {
        return;
    }
    const bw_explosion *blast = &def->explosion;
    const bw_bullet_traits *traits = def->traits;
    const bw_yaml *homing = bw_yaml_get(node, "homing");
    const check checks[] = {
        {def->stopped_by == 0 && !IS_ZERO(def->bounce.count), node, "bounce",
         "without 'stopped_by'"},
        {def->stopped_by == 0 && def->sticks, node, "sticks", "without 'stopped_by'"},
        {def->hurts == 0 && !IS_ZERO(def->pierce.count), node, "pierce", "while 'hurts' is empty"},
        {def->hurts == 0 && def->damage != 0.0F, node, "damage", "while 'hurts' is empty"},
        {IS_ZERO(def->pierce.count), bw_yaml_get(node, "pierce"), "keep delay by_part",
         "with a 'count' of 0"},
        {IS_ZERO(def->bounce.count), bw_yaml_get(node, "bounce"),
         "keep scatter friction parried_by hurts_shooter", "with a 'count' of 0"},
        {IS_ZERO(blast->radius) || !(blast->on_impact || blast->on_lifetime), node, "explosion",
         "with a 'radius' of 0, or with neither 'on_impact' nor 'on_lifetime'"},
        {def->steering.thrust <= 0.0F && IS_PLAIN(def->steering.thrust), node, "max_speed",
         "without a positive 'thrust'"},
        {def->steering.thrust >= 0.0F && IS_PLAIN(def->steering.thrust), node, "min_speed",
         "without a negative 'thrust'"},
        {def->stretch > 0.0F && IS_PLAIN(def->stretch), node, "spin",
         "with 'stretch', which lays a bullet along its path"},
        {def->steering.homing_groups == 0, homing, "range", "without 'groups'"},
        {IS_ZERO(def->steering.homing), homing, "groups lead on_shooter", "with a 'turn' of 0"},
        {traits && traits->shootable.group == 0, node, "shootable", "with no group"},
        {traits &&
             ((traits->edges.wrap | traits->edges.reflect) == 0 || IS_ZERO(traits->edges.count)),
         node, "edges", "with no side to 'wrap' or 'reflect', or with a 'count' of 0"},
        {def->hurts == 0 || IS_ZERO(def->damage), node, "falloff",
         "on a bullet that does no damage"},
    };
    run_checks(reader, checks, sizeof checks / sizeof *checks);
    for (uint32_t i = 0; i < def->child_count; i++) {
        check_child_keys(reader, &bw_yaml_get(node, "children")->items[i], &def->children[i], def);
    }
    for (uint32_t i = 0; i < def->change_count; i++) {
        check_change_keys(reader, &bw_yaml_get(node, "changes")->items[i], &def->changes[i], def);
    }
}

void bw_check_emitter_keys(bw_file_reader *reader, const bw_yaml *node, const bw_emitter_def *def) {
    if (bw_read_failed(reader)) {
        return;
    }
    const bool shoots = def->bullet.generation != 0;
    const bool fires_pattern = def->pattern.generation != 0;
    const bool is_straight_beam = def->beam && !shoots;
    const check checks[] = {
        {def->aim == BW_AIM_NONE, node, "aim_groups hold_aim", "without 'aim'"},
        {def->aim != BW_AIM_NONE && def->hold_aim && def->burst == 1 && !varies(node, "burst") &&
             !def->formulas,
         node, "hold_aim", "without a 'burst'"},
        {!bw_has_any_key(node, "rest hold_aim"), node, "burst", "without a 'rest'"},
        {fires_pattern && def->aim != BW_AIM_LEAD, node, "speed",
         "on a pattern without 'aim: lead'; its layers set how fast it flies"},
        {is_straight_beam, node, "speed", "on a straight beam"},
        {shoots && def->follow, node, "follow", "on a free bullet"},
        {!shoots && def->follow, node, "inherit", "with 'follow'"},
    };
    run_checks(reader, checks, sizeof checks / sizeof *checks);
    for (uint32_t i = 0; i < def->phase_count; i++) {
        if (def->phases[i].emitter.generation == 0) {
            bw_warn_no_effect(reader, &bw_yaml_get(node, "phases")->items[i], "count",
                              def->phases[i].change ? "on a 'change'" : "on a pause");
        }
    }
}

void bw_check_rotation_keys(bw_file_reader *reader, const bw_yaml *node) {
    const bw_yaml *rotation = bw_yaml_get(node, "rotation");
    if (!bw_has_any_key(rotation, "angle")) {
        bw_warn_no_effect(reader, rotation, "axis", "without an 'angle'");
    }
}

/// How a file fires a bullet type or a beam, as bits.
enum { IN_TREE = 1, FREE = 2, STRAIGHT = 1, CURVED = 2 };

typedef struct uses {
    uint8_t *bullets, *beams;
} uses;

static bool releases(const bw_pattern_def *def) {
    bool does = def->release < BW_FOREVER;
    for (uint32_t i = 0; i < def->fork_count; i++) {
        does = does || releases(&def->fork[i]);
    }
    return does;
}

static void mark_bullet(const uses *found, bw_bullet_type_id type, uint8_t use) {
    if (type.generation) {
        found->bullets[type.index] |= use;
    }
}

static void mark_pattern(const uses *found, const bw_pattern_def *def, uint8_t use) {
    mark_bullet(found, def->bullet, use);
    for (uint32_t i = 0; i < def->layer_count; i++) {
        for (uint32_t k = 0; k < def->layers[i].bullet_count; k++) {
            mark_bullet(found, def->layers[i].bullets[k], use);
        }
    }
    for (uint32_t i = 0; i < def->fork_count; i++) {
        mark_pattern(found, &def->fork[i], use);
    }
}

static bool steers(const bw_effects *effects) {
    return effects->aim != 0 || effects->turn != 0.0F || effects->speed != BW_KEEP_SPEED;
}

/// Marks as free the types that a change may take out of their trees, or that a free bullet may
/// become.
static void mark_changes(const bw_file *file, const uses *found) {
    bool frees_all = false;
    for (size_t i = 0; i < file->orders.count; i++) {
        const bw_model_order *order = bw_order_at(file, i);
        const bw_filter *filter = &order->filter;
        const uint8_t use = steers(&order->effects) ? FREE : 0;
        frees_all |= use && filter->type.generation == 0 && filter->type_count == 0;
        mark_bullet(found, order->effects.become, FREE);
        mark_bullet(found, filter->type, use);
        for (uint32_t k = 0; k < filter->type_count; k++) {
            mark_bullet(found, filter->types[k], use);
        }
    }
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_BULLETS); i++) {
        const bw_model_bullet *bullet = &file->bullets[i];
        bool frees = frees_all || (bullet->traits.edges.wrap | bullet->traits.edges.reflect) != 0;
        for (uint32_t k = 0; k < bullet->def.change_count; k++) {
            frees |= steers(&bullet->def.changes[k].effects);
            mark_bullet(found, bullet->def.changes[k].effects.become, FREE);
        }
        found->bullets[i] |= frees ? FREE : 0;
    }
}

static void find_uses(const bw_file *file, const uses *found) {
    mark_changes(file, found);
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_PATTERNS); i++) {
        const bw_pattern_def *def = &file->patterns[i].def;
        mark_pattern(found, def, releases(def) ? FREE : IN_TREE);
    }
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_EMITTERS); i++) {
        const bw_emitter_def *def = &file->emitters[i].def;
        mark_bullet(found, def->bullet, FREE);
        if (def->beam) {
            found->beams[def->beam - file->beams] |= def->bullet.generation ? CURVED : STRAIGHT;
        }
    }
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_BULLETML); i++) {
        mark_bullet(found, file->bulletml[i].bullet, FREE);
        for (uint32_t k = 0; k < file->bulletml[i].label_count; k++) {
            mark_bullet(found, file->bulletml[i].labels[k].bullet, FREE);
        }
    }
    for (uint32_t i = 0; i < file->scene.cue_count; i++) {
        const bw_model_cue *entry = &file->scene.cues[i];
        mark_bullet(found, entry->cue.bullet, FREE);
        if (entry->beam.generation) {
            found->beams[entry->beam.index] |= STRAIGHT;
        }
    }
}

/// Forces act on free bullets alone, which is easily forgotten where every bullet is in a tree.
static void check_forces(bw_file_reader *reader, const bw_yaml *fields, bool is_any_free) {
    for (uint32_t i = 0; !is_any_free && i < reader->file->scene.field_count; i++) {
        bw_warn_no_effect(reader, &fields->items[i], "acceleration pull drag time_scale",
                          "while every bullet is in its pattern; give the pattern a 'release'");
    }
}

static void check_bounds(bw_file_reader *reader, const bw_yaml *bullets) {
    const bw_file *file = reader->file;
    const char *why = "while the scene has no 'bounds', unless a game gives its world some";
    const uint32_t count = bw_section_count(file, BW_SECTION_BULLETS);
    for (uint32_t i = 0; !file->scene.world.has_bounds && i < count; i++) {
        const bw_model_bullet *bullet = &file->bullets[i];
        if ((bullet->traits.edges.wrap | bullet->traits.edges.reflect) != 0) {
            bw_warn_no_effect(reader, bw_yaml_value(bullets, i), "edges", why);
        }
    }
}

void bw_check_uses(bw_file_reader *reader, const bw_yaml *root) {
    const bw_file *file = reader->file;
    const uint32_t bullet_count = bw_section_count(file, BW_SECTION_BULLETS);
    const uint32_t beam_count = bw_section_count(file, BW_SECTION_BEAMS);
    const uses found = {bw_read_take(reader, root, bullet_count, 1),
                        bw_read_take(reader, root, beam_count, 1)};
    if (!found.bullets || !found.beams) {
        return;
    }
    find_uses(file, &found);
    bool is_any_free = bullet_count == 0;
    for (uint32_t i = 0; i < bullet_count; i++) {
        const bw_bullet_def *def = &file->bullets[i].def;
        const bool can_break_free = def->bounce.count > 0 || def->pierce.keep != 1.0F;
        is_any_free |= found.bullets[i] != IN_TREE || can_break_free;
        if (found.bullets[i] == IN_TREE && !can_break_free) {
            bw_warn_no_effect(reader, bw_yaml_value(bw_yaml_get(root, "bullets"), i),
                              "acceleration drag thrust turn homing",
                              "while a bullet is in its pattern; give the pattern a 'release'");
        }
    }
    check_bounds(reader, bw_yaml_get(root, "bullets"));
    check_forces(reader, bw_yaml_get(bw_yaml_get(root, "scene"), "fields"), is_any_free);
    for (uint32_t i = 0; i < beam_count; i++) {
        const bw_yaml *node = bw_yaml_value(bw_yaml_get(root, "beams"), i);
        const check checks[] = {
            {found.beams[i] == STRAIGHT, node, "tail", "on a straight beam"},
            {found.beams[i] == CURVED, node, "length turn stopped_by",
             "on a curved beam, which follows its bullet"},
            {file->beams[i].turn == 0.0, node, "axis", "without a 'turn'"},
        };
        run_checks(reader, checks, sizeof checks / sizeof *checks);
    }
}
