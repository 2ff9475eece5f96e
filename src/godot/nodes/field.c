// BulletweaveField2D and BulletweaveField3D: a region that bends, slows or changes bullets.
#include "field.h"
#include "change.h"
#include "member.h"

#include <string.h>

typedef struct field {
    member member;
    gd_value shape, enabled, acceleration, pull, drag, time_scale, change;
    gd_value types, team, except_team;
    bw_field_id id;      ///< Null while it is not in the simulation.
    uint64_t refused_at; ///< The revision that was last refused, so that it is reported once.
    bool should_jump;    ///< Whether its next move acts on nothing on the way.
} field;

static void withdraw(member *node) {
    field *self = (field *)node;
    if (self->id.generation != 0) {
        bw_field_remove(node->world->sim.world, self->id);
    }
    self->id = (bw_field_id){0};
}

/// Changes whenever a property or the world's files do, and is never 0.
static uint64_t revision_of(const field *self) {
    return 1 + self->member.base.revision + self->member.world->sim.revision +
           (uint64_t)gd_to_int(gd_call(self->change, "hash"));
}

static bool read_types(const field *self, bw_field_def *def) {
    def->type_count = (uint32_t)gd_size(self->types);
    bw_bullet_type_id *types = gd_scratch(def->type_count, sizeof *types);
    def->types = types;
    for (size_t i = 0; i < def->type_count; i++) {
        types[i] = simulation_find_type(&self->member.world->sim, gd_at(self->types, i));
        if (types[i].generation == 0) {
            return false;
        }
    }
    return true;
}

static bool has_good_shape(const field *self) {
    const bw_shape shape = read_outline(self->shape, GLMS_MAT4_IDENTITY).shape;
    return !gd_true(self->shape) || shape.kind == BW_SHAPE_SPHERE || shape.kind == BW_SHAPE_BOX;
}

#define SHAPE_RULE "shape must be a circle, a sphere, a rectangle or a box"

/// Reports a mistake. What the def points to is temporary.
static bool describe(const field *self, bw_field_def *def) {
    world_node *world = self->member.world;
    const placement place = member_placement(&self->member);
    bw_effects *effects = gd_scratch(1, sizeof *effects);
    *def = bw_field_def_default();
    def->shape = read_outline(self->shape, place.stretch).shape;
    def->transform = place.pose;
    def->acceleration = vector_in(&world->space, self->acceleration);
    def->pull = (float)gd_to_float(self->pull) / world->space.scale;
    def->drag = (float)gd_to_float(self->drag);
    def->time_scale = (float)gd_to_float(self->time_scale);
    def->team = to_count(self->team);
    def->except_team = to_count(self->except_team);
    def->change = gd_true(self->change) ? effects : NULL;
    return (has_good_shape(self) || gd_error("a field's " SHAPE_RULE)) && read_types(self, def) &&
           (!def->change || read_effects(world, self->change, effects));
}

static bool is_same_vector(bw_vec3 a, bw_vec3 b) {
    return glms_vec3_eqv(from_bw(a), from_bw(b));
}

static bool is_same_change(const bw_effects *a, const bw_effects *b) {
    if (!a || !b) {
        return a == b;
    }
    return a->aim == b->aim && a->turn == b->turn && a->speed == b->speed && a->over == b->over &&
           PACK_ID(a->fire) == PACK_ID(b->fire) && a->heading == b->heading &&
           a->groups == b->groups && a->inherit == b->inherit &&
           PACK_ID(a->become) == PACK_ID(b->become) && a->end == b->end;
}

/// Whether two defs differ in no more than their places.
static bool acts_alike(const bw_field_def *a, const bw_field_def *b) {
    return a->shape.kind == b->shape.kind && a->shape.radius == b->shape.radius &&
           is_same_vector(a->shape.size, b->shape.size) &&
           is_same_vector(a->acceleration, b->acceleration) && a->pull == b->pull &&
           a->drag == b->drag && a->time_scale == b->time_scale && a->team == b->team &&
           a->except_team == b->except_team && is_same_change(a->change, b->change) &&
           a->type_count == b->type_count &&
           (a->type_count == 0 ||
            memcmp(a->types, b->types, a->type_count * sizeof *a->types) == 0);
}

/// Setting a field has its bullets work out their forces again. So it is set only where the
/// simulation differs from the node, which makes a restored world repeat the first run.
static bool write_field(field *self, bw_field_def def) {
    bw_world *world = self->member.world->sim.world;
    if (self->id.generation == 0) {
        self->id = bw_field_create(world, &def);
        return self->id.generation != 0;
    }
    const bw_transform goal = def.transform;
    bw_field_def old;
    bw_field_get(world, self->id, &old);
    def.transform = self->should_jump ? goal : old.transform;
    return ((!self->should_jump && acts_alike(&def, &old)) ||
            bw_field_set(world, self->id, &def) == BW_OK) &&
           bw_field_move(world, self->id, goal) == BW_OK;
}

static void follow_node(member *node) {
    field *self = (field *)node;
    const uint64_t revision = revision_of(self);
    bw_field_def def;
    if (!gd_true(self->enabled) || revision == self->refused_at) {
        withdraw(node);
    } else if (!describe(self, &def) || !write_field(self, def)) {
        withdraw(node);
        self->refused_at = revision;
    }
    self->should_jump = false;
}

enum { SAVED_ID, SAVED_ENABLED };

static gd_value save(const member *node) {
    const field *self = (const field *)node;
    return GD_ARRAY(gd_int(PACK_ID(self->id)), self->enabled);
}

/// Null unless the field is in the simulation.
static bw_field_id saved_id(const simulation *sim, gd_value saved) {
    const bw_field_id id = UNPACK_ID(bw_field_id, gd_to_int(gd_at(saved, SAVED_ID)));
    return bw_field_is_alive(sim->world, id) ? id : (bw_field_id){0};
}

static void restore(member *node, gd_value saved) {
    field *self = (field *)node;
    self->id = saved_id(&node->world->sim, saved);
    self->should_jump = false;
    self->refused_at = 0;
    if (!gd_is_null(saved)) {
        self->enabled = gd_bool(gd_true(gd_at(saved, SAVED_ENABLED)));
    }
}

void field_discard(simulation *sim, gd_value saved) {
    const bw_field_id id = saved_id(sim, saved);
    if (id.generation != 0) {
        bw_field_remove(sim->world, id);
    }
}

static const member_kind kind = {ROLE_FIELD, follow_node, NULL, withdraw, save, restore};

static void notified(void *instance, int32_t what) {
    field *self = instance;
    if (member_notified(&self->member, &kind, what)) {
        self->refused_at = 0;
    }
    self->should_jump = self->should_jump || what == GD_RESET_INTERPOLATION;
}

static void review_shape(void *self) {
    member_review(self);
    if (!((field *)self)->member.base.is_2d) {
        gd_call(gd_self(self), "update_gizmos");
    }
}

static gd_value teleport(void *self, const gd_value *arguments) {
    ((field *)self)->should_jump = true;
    return GD_NULL;
}

static gd_value warnings(void *self, const gd_value *arguments) {
    return has_good_shape(self) ? GD_NULL : GD_ARRAY(gd_string("Its " SHAPE_RULE "."));
}

static const gd_property properties[] = {
    {{"shape", GD(OBJECT), GD_HINT_RESOURCE, "Shape#D"},
     offsetof(field, shape),
     "A circle, a sphere, a rectangle or a box. Without one the field is everywhere.",
     .changed = review_shape,
     .is_watched = true},
    {{"enabled", GD(BOOL)}, offsetof(field, enabled), "While false it does nothing.", {true}},
    {{"acceleration", GD_VECTOR},
     offsetof(field, acceleration),
     "Wind or gravity, along the global axes however the node is turned. In pixels in 2D."},
    {{"pull", GD(FLOAT)},
     offsetof(field, pull),
     "An acceleration toward its centre, or away if negative. In pixels in 2D."},
    {{"drag", GD(FLOAT), GD_HINT_RANGE, "0,10,0.01,or_greater"},
     offsetof(field, drag),
     "Is added to a bullet's own."},
    {{"time_scale", GD(FLOAT), GD_HINT_RANGE, "0,4,0.01,or_greater"},
     offsetof(field, time_scale),
     "How fast a bullet's motion, timers and lifetime run.",
     {1}},
    {{"change", GD(DICTIONARY)},
     offsetof(field, change),
     "What happens to a bullet each time that it enters: the keys of [method "
     "BulletweaveWorld#D.change_bullets] from [code]aim[/code] on."},

    {{"types", GD(PACKED_STRING_ARRAY)},
     offsetof(field, types),
     "If there are any, it acts on bullets of these names alone.",
     .group = "Filter"},
    {{"team", GD(INT), GD_HINT_RANGE, "0,65535"},
     offsetof(field, team),
     "It acts on bullets of this team alone. 0 is any."},
    {{"except_team", GD(INT), GD_HINT_RANGE, "0,65535"},
     offsetof(field, except_team),
     "It spares bullets of this team. 0 is none."},
    {{0}},
};

static const gd_method methods[] = {
    {"teleport", teleport,
     .help = "Makes its next move a jump, which acts on no bullets on the way."},
    {"_get_configuration_warnings", warnings, GD(PACKED_STRING_ARRAY)},
    {0},
};

const gd_class field_class = {
    .name = "BulletweaveField#D",
    .parent = "Node#D",
    .brief = "A region that bends, slows or changes bullets.",
    .help = "It follows its node, and acts on the bullets of the nearest [BulletweaveWorld#D] "
            "whose centres are inside it. Its [member change] acts on any bullet, and the rest "
            "only on free ones, so give a pattern a [code]release[/code]. A world holds 64 fields, "
            "of which 32 may have a change.",
    .size = sizeof(field),
    .properties = properties,
    .methods = {methods},
    .notified = notified,
    .resource_changed = review_shape,
};
