// A world's methods for changing bullets in flight.
#include "change.h"
#include "binding/fields.h"
#include "filter.h"
#include "methods.h"
#include "target.h"

#include <string.h>

/// What can be changed of a bullet, in the order in which it is done.
enum {
    POSITION,
    VELOCITY,
    TARGET,
    AIM,
    TURN,
    SPEED,
    OVER,
    FIRE,
    HEADING,
    GROUPS,
    INHERIT,
    BECOME,
    END,
    KEY_COUNT
};

static const gd_field keys[] = {{"position", GD_VECTOR},  {"velocity", GD_VECTOR},
                                {"target", TARGET_OR_ID}, {"aim", GD(PACKED_STRING_ARRAY)},
                                {"turn", GD(FLOAT)},      {"speed", GD(FLOAT)},
                                {"over", GD(FLOAT)},      {"fire", GD(STRING)},
                                {"heading", GD(STRING)},  {"groups", GD(PACKED_STRING_ARRAY)},
                                {"inherit", GD(FLOAT)},   {"become", GD(STRING)},
                                {"end", GD(BOOL)},        {0}};

typedef struct changes {
    gd_value given[KEY_COUNT];
    bw_effects effects;
} changes;

static bool read_pattern(const simulation *sim, gd_value name, bw_pattern_id *pattern) {
    attack_ref found;
    if (!simulation_find_attack(sim, NULL, gd_text(name), &found)) {
        return false;
    }
    *pattern = UNPACK_ID(bw_pattern_id, found.id);
    return found.kind == BW_FILE_PATTERNS ||
           GD_ERROR("a bullet can fire only a pattern, which '%s' is not", gd_text(name));
}

static bool read_heading(gd_value word, uint32_t *heading) {
    static const char *const words[] = {[BW_HEADING_VELOCITY] = "velocity",
                                        [BW_HEADING_WORLD] = "world",
                                        [BW_HEADING_NORMAL] = "normal",
                                        [BW_HEADING_TARGET] = "target"};
    for (*heading = 0; *heading < GD_COUNT(words); ++*heading) {
        if (strcmp(gd_text(word), words[*heading]) == 0) {
            return true;
        }
    }
    return GD_ERROR("'heading' is '%s', but must be velocity, world, normal or target",
                    gd_text(word));
}

/// Takes the keys from `first` on.
static bool read_changes(world_node *self, gd_value dictionary, size_t first, changes *read) {
    const gd_value *given = read->given;
    if (!self ||
        !gd_read_options(dictionary, keys + first, self->base.is_2d, read->given + first)) {
        return false;
    }
    if (gd_to_float(given[SPEED]) < 0.0) {
        return GD_ERROR("'speed' is %g, but must not be negative", gd_to_float(given[SPEED]));
    }
    bw_effects *effects = &read->effects;
    *effects = bw_effects_default();
    effects->aim = simulation_groups(&self->sim, given[AIM], 0);
    // In 2D Godot's y points down, so its angles run the other way.
    effects->turn = (float)gd_to_float(given[TURN]) * (self->base.is_2d ? -1.0f : 1.0f);
    effects->speed = gd_is_null(given[SPEED])
                         ? BW_KEEP_SPEED
                         : (float)gd_to_float(given[SPEED]) / self->space.scale;
    effects->over = (float)gd_to_float(given[OVER]);
    effects->groups = simulation_groups(&self->sim, given[GROUPS], effects->groups);
    effects->inherit = (float)gd_to_float(given[INHERIT]);
    effects->end = gd_true(given[END]);
    if (!gd_is_null(given[BECOME])) {
        effects->become = simulation_find_type(&self->sim, given[BECOME]);
    }
    return (gd_is_null(given[BECOME]) || effects->become.generation != 0) &&
           (gd_is_null(given[HEADING]) || read_heading(given[HEADING], &effects->heading)) &&
           (gd_is_null(given[FIRE]) || read_pattern(&self->sim, given[FIRE], &effects->fire));
}

bool read_effects(world_node *self, gd_value dictionary, bw_effects *effects) {
    changes read = {0};
    const bool is_read = read_changes(self, dictionary, AIM, &read);
    *effects = read.effects;
    return is_read;
}

static bool change_one(const world_node *self, bw_bullet_id id, const changes *wanted) {
    bw_world *world = self->sim.world;
    const world_space *space = &self->space;
    const gd_value *given = wanted->given;
    return (gd_is_null(given[POSITION]) ||
            bw_bullet_set_position(world, id, point_in(space, given[POSITION])) == BW_OK) &&
           (gd_is_null(given[VELOCITY]) ||
            bw_bullet_set_velocity(world, id, vector_in(space, given[VELOCITY])) == BW_OK) &&
           (gd_is_null(given[TARGET]) ||
            bw_bullet_set_target(world, id, target_id_of(self, given[TARGET])) == BW_OK) &&
           bw_bullet_change(world, id, &wanted->effects) == BW_OK;
}

/// Has the library check all that comes after the position, on no bullet, so that none is left half
/// changed.
static bool is_accepted(const world_node *self, const changes *wanted) {
    const gd_value *given = wanted->given;
    bw_world *world = self->sim.world;
    const uint32_t refusals = self->sim.refusals;
    if (!gd_is_null(given[VELOCITY])) {
        const bw_vec3 velocity = vector_in(&self->space, given[VELOCITY]);
        bw_bullets_set_velocities(world, &(bw_bullet_id){0}, &velocity, 1);
    }
    const bw_target_id target = target_id_of(self, given[TARGET]);
    if (target.generation != 0) {
        bw_target_get(world, target, &(bw_target_state){0});
    }
    bw_filter nothing = bw_filter_default();
    nothing.team = nothing.except_team = 1;
    bw_bullets_change(world, &nothing, &wanted->effects);
    return self->sim.refusals == refusals;
}

/// Returns how many were changed, before any refusal.
static gd_value change_each(const world_node *self, const bw_bullet_id *ids, size_t count,
                            const changes *wanted) {
    int64_t changed = 0;
    count = is_accepted(self, wanted) ? count : 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_alive = bw_bullet_is_alive(self->sim.world, ids[i]);
        if (is_alive && !change_one(self, ids[i], wanted)) {
            break;
        }
        changed += is_alive;
    }
    return gd_int(changed);
}

static gd_value change_bullets(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    changes wanted = {0};
    return read_changes(self, arguments[1], POSITION, &wanted)
               ? change_each(self, unpack_ids(arguments[0]), gd_size(arguments[0]), &wanted)
               : gd_int(0);
}

static gd_value change_all(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    changes wanted = {0};
    bw_filter filter;
    if (!read_changes(self, arguments[0], POSITION, &wanted) ||
        !read_filter(self, arguments[1], &filter)) {
        return gd_int(0);
    }
    bw_world *world = self->sim.world;
    if (gd_is_null(wanted.given[POSITION]) && gd_is_null(wanted.given[VELOCITY]) &&
        gd_is_null(wanted.given[TARGET])) {
        return gd_int((int64_t)bw_bullets_change(world, &filter, &wanted.effects));
    }
    const size_t most = bw_world_stats(world).bullets;
    bw_bullet_id *ids = gd_scratch(most, sizeof *ids);
    return change_each(self, ids, bw_bullets_find(world, &filter, ids, NULL, most), &wanted);
}

static uint32_t team_of(gd_value target) {
    return to_count(gd_get(target, "team"));
}

static gd_value parry_bullets(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    const bw_target_id by = target_id_now(self, arguments[1]);
    const uint32_t team = team_of(arguments[1]);
    const bw_bullet_id *ids = unpack_ids(arguments[0]);
    int64_t parried = 0;
    for (size_t i = 0, count = self && by.generation != 0 ? gd_size(arguments[0]) : 0; i < count;
         i++) {
        const bool is_alive = bw_bullet_is_alive(self->sim.world, ids[i]);
        if (is_alive && bw_bullet_parry(self->sim.world, ids[i], by, team) != BW_OK) {
            break;
        }
        parried += is_alive;
    }
    return gd_int(parried);
}

static gd_value parry_all(void *instance, const gd_value *arguments) {
    world_node *self = world_ready(instance);
    const bw_target_id by = target_id_now(self, arguments[0]);
    bw_effects effects;
    bw_filter filter;
    if (by.generation == 0 || !read_filter(self, arguments[2], &filter) ||
        !read_effects(self, arguments[1], &effects)) {
        return gd_int(0);
    }
    return gd_int(
        (int64_t)bw_bullets_parry(self->sim.world, &filter, by, team_of(arguments[0]), &effects));
}

static gd_value set_velocities(void *instance, const gd_value *arguments) {
    const world_node *self = world_ready(instance);
    if (self && are_paired(arguments[0], arguments[1])) {
        bw_bullets_set_velocities(self->sim.world, unpack_ids(arguments[0]),
                                  unpack_vectors(arguments[1], self->space.to_world, 0.0f),
                                  gd_size(arguments[0]));
    }
    return GD_NULL;
}

#define CHANGES                                                                                    \
    { "changes", GD(DICTIONARY) }
#define BY                                                                                         \
    { "by", GD(OBJECT), 0, "BulletweaveTarget#D" }

const gd_method change_methods[] = {
    {"change_bullets",
     change_bullets,
     GD(INT),
     {BULLETS, CHANGES},
     "Changes these bullets, passes over dead ones, and returns how many it changed. The keys act "
     "in this order:\n"
     "[code]position[/code], [code]velocity[/code], and a [code]target[/code] to home on.\n"
     "[code]aim[/code]: a list of groups, at whose nearest target it heads.\n"
     "[code]turn[/code], in radians as a node turns, and [code]speed[/code]. With "
     "[code]over[/code], they are reached evenly in so many seconds.\n"
     "[code]fire[/code]: a pattern, which drifts at the share [code]inherit[/code] of the "
     "bullet's velocity. Its [code]heading[/code] is the bullet's [code]\"velocity\"[/code], the "
     "[code]\"world\"[/code]'s forward, or the nearest [code]\"target\"[/code] in a list of "
     "[code]groups[/code].\n"
     "[code]become[/code]: another type, whose lifetime and timers start now.\n"
     "[code]end[/code]: if true, it is as if its lifetime had ended, so its fuse goes off.\n"
     "A change of place, motion or target takes a bullet out of its pattern."},
    {"change_all",
     change_all,
     GD(INT),
     {CHANGES, FILTER},
     "As [method change_bullets], for all that [method find_bullets] would find. "
     "[code]change_all({speed = 0, become = \"ice\"})[/code] freezes the screen."},
    {"parry_bullets",
     parry_bullets,
     GD(INT),
     {BULLETS, BY},
     "Makes these bullets shots of the target [param by] and of its team, passes over dead ones, "
     "and returns how many it parried. They forget what they have hit or grazed, and those that "
     "home turn on their old shooter. The others fly on, until [method change_bullets] turns them. "
     "To hit the other side, their type must hurt it."},
    {"parry_all",
     parry_all,
     GD(INT),
     {BY, CHANGES, FILTER},
     "As [method parry_bullets], for all that [method find_bullets] would find. Then it makes the "
     "[param changes], which are those of [method change_bullets] from [code]aim[/code] on. "
     "[code]parry_all(player, {turn = PI}, {except_team = player.team})[/code] sends back every "
     "bullet of the other teams."},
    {"set_velocities",
     set_velocities,
     GD(NIL),
     {BULLETS, {"velocities", GD_VECTORS}},
     "Gives each bullet a velocity of its own, as [method change_bullets] would."},
    {0},
};
