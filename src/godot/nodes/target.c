// BulletweaveTarget2D and BulletweaveTarget3D: what bullets hit.
#include "target.h"
#include "member.h"

/// A shape is made again when its node's proportions have changed by more than this share.
#define RESHAPE_SHARE 0.01f
/// A scale is rounded to this many bits, so that a node which only turns keeps it.
#define SCALE_BITS 15

typedef struct target {
    member member;
    gd_value shape, hollow, hit_groups, team, graze_radius, enabled, breakable, health, recovery;
    double good_recovery; ///< The last that was accepted.
    bw_target_id id;      ///< Null while it is not in the simulation.
    uint64_t mesh;
    bw_mesh_id mesh_id;
    mat4s stretch; ///< That the shape was made with.
    vec3s offset;
    bool is_symmetric;
    bool is_shaped;   ///< Whether the simulation has seen its present shape...
    bool is_made;     ///< ...and its groups, team, graze radius and recovery.
    bool should_jump; ///< Whether its next move meets nothing on the way.
} target;

/// The simulation that it is in, or null.
static bw_world *simulated(const target *self) {
    return self->id.generation != 0 ? self->member.world->sim.world : NULL;
}

static void read_health(void *instance) {
    target *self = instance;
    bw_target_state state;
    if (simulated(self) && bw_target_get(simulated(self), self->id, &state) == BW_OK &&
        state.health < BW_UNBREAKABLE) {
        self->health = gd_float((double)state.health);
    }
}

static void write_health(void *instance) {
    const target *self = instance;
    if (simulated(self)) {
        bw_target_set_health(simulated(self), self->id,
                             gd_true(self->breakable) ? (float)gd_to_float(self->health)
                                                      : BW_UNBREAKABLE);
    }
}

static void change_breakable(void *self) {
    read_health(self);
    write_health(self);
}

static void write_enabled(void *instance) {
    const target *self = instance;
    if (simulated(self)) {
        bw_target_set_enabled(simulated(self), self->id, gd_true(self->enabled));
    }
}

static void write_recovery(const target *self) {
    if (simulated(self)) {
        bw_target_set_recovery(simulated(self), self->id, (float)self->good_recovery);
    }
}

static void withdraw(member *node) {
    target *self = (target *)node;
    if (simulated(self)) {
        read_health(self);
        bw_target_remove(simulated(self), self->id);
        node->world->owners[self->id.index] = NULL;
    }
    simulation_remove_mesh(&node->world->sim, self->mesh);
    self->id = (bw_target_id){0};
    self->mesh = 0;
    self->is_made = false;
}

/// Adds it with no shape yet.
static void join(target *self, bw_transform pose) {
    world_node *world = self->member.world;
    bw_target_def def = bw_target_def_default();
    def.transform = pose;
    self->id = bw_target_create(world->sim.world, &def);
    self->is_shaped = self->is_made = false;
    if (simulated(self)) {
        world->owners[self->id.index] = &self->member;
        write_health(self);
        write_enabled(self);
    }
}

static void write_shape(target *self, mat4s stretch) {
    simulation *sim = &self->member.world->sim;
    const uint64_t old_mesh = self->mesh;
    shape_outline outline = read_outline(self->shape, stretch);
    self->mesh = simulation_add_mesh(sim, &outline);
    self->mesh_id = outline.shape.mesh;
    self->stretch = stretch;
    self->offset = outline.offset;
    self->is_symmetric =
        outline.shape.kind != BW_SHAPE_MESH && outline.shape.kind != BW_SHAPE_PLANE;
    self->is_shaped = true;
    outline.shape.hollow =
        gd_true(self->hollow) && self->is_symmetric && outline.shape.kind != BW_SHAPE_NONE;
    bw_target_set_shape(sim->world, self->id, &outline.shape);
    simulation_remove_mesh(sim, old_mesh);
}

static void write_properties(target *self) {
    world_node *world = self->member.world;
    bw_target_set_groups(world->sim.world, self->id,
                         simulation_groups(&world->sim, self->hit_groups, BW_GROUP_DEFAULT));
    bw_target_set_team(world->sim.world, self->id, to_count(self->team));
    bw_target_set_graze_radius(world->sim.world, self->id,
                               (float)gd_to_float(self->graze_radius) / world->space.scale);
    write_recovery(self);
    self->is_made = true;
}

/// Takes the scale along X out of a node's stretch, and returns it. The library sweeps that, so
/// only a change of proportions needs another shape.
static float take_scale(const target *self, mat4s *stretch) {
    const float exact = glms_vec4_norm(stretch->col[0]) * self->member.world->space.scale;
    if (!(exact > 2 * BW_MIN_SCALE && exact < BW_MAX_SCALE / 2)) {
        return 1.0f;
    }
    int exponent = 0;
    const float digits = roundf(ldexpf(frexpf(exact, &exponent), SCALE_BITS));
    const float scale = ldexpf(digits, exponent - SCALE_BITS);
    for (int axis = 0; axis < (self->member.base.is_2d ? 2 : 3); axis++) {
        stretch->col[axis] = glms_vec4_divs(stretch->col[axis], scale);
    }
    return scale;
}

/// Mirroring a node, as sprites are turned round, changes only a mesh or a plane.
static bool is_restretched(const target *self, mat4s now) {
    for (int axis = 0; axis < 3; axis++) {
        const vec4s old = self->stretch.col[axis];
        const float change = self->is_symmetric
                                 ? fabsf(glms_vec4_norm(old) - glms_vec4_norm(now.col[axis]))
                                 : glms_vec4_distance(old, now.col[axis]);
        if (change > RESHAPE_SHARE * glms_vec4_norm(old)) {
            return true;
        }
    }
    return false;
}

static void follow_node(member *node) {
    target *self = (target *)node;
    placement place = member_placement(node);
    const float scale = take_scale(self, &place.stretch);
    const bool is_new = !simulated(self);
    if (is_new && self->is_made) {
        return; // It was refused, and tries again when it is changed.
    }
    if (is_new) {
        join(self, place.pose);
    }
    if (!simulated(self)) {
        self->is_made = true;
        return;
    }
    if (!self->is_shaped || is_restretched(self, place.stretch)) {
        write_shape(self, place.stretch);
    }
    if (!self->is_made) {
        write_properties(self);
    }
    bw_target_set_scale(simulated(self), self->id, scale);
    (is_new || self->should_jump ? bw_target_teleport : bw_target_move)(
        simulated(self), self->id, offset_pose(place.pose, glms_vec3_scale(self->offset, scale)));
    self->should_jump = false;
}

static gd_value save(const member *node) {
    const target *self = (const target *)node;
    return gd_int(PACK_ID(self->id));
}

static void restore(member *node, gd_value saved) {
    target *self = (target *)node;
    bw_world *world = node->world->sim.world;
    bw_target_state state;
    self->id = UNPACK_ID(bw_target_id, gd_to_int(saved));
    self->should_jump = false;
    self->is_made = false; // The snapshot may be older than its properties.
    if (!bw_target_is_alive(world, self->id) || bw_target_get(world, self->id, &state) != BW_OK) {
        self->id = (bw_target_id){0};
        return;
    }
    self->is_shaped =
        self->is_shaped && self->mesh != 0 && PACK_ID(state.shape.mesh) == PACK_ID(self->mesh_id);
    node->world->owners[self->id.index] = node;
    self->enabled = gd_bool(state.enabled);
    self->breakable = gd_bool(state.health < BW_UNBREAKABLE);
}

static const member_kind kind = {ROLE_TARGET, follow_node, NULL, withdraw, save, restore};

static void notified(void *instance, int32_t what) {
    target *self = instance;
    if (member_notified(&self->member, &kind, what) && !gd_is_editor() &&
        world_ready(self->member.world)) {
        follow_node(&self->member); // So that casts and emitters find it at once.
        self->should_jump = true;   // A node is often placed after it is added.
    }
    self->should_jump = self->should_jump || what == GD_RESET_INTERPOLATION;
}

static void remake(void *self) {
    ((target *)self)->is_made = false;
    member_review(self);
    if (!((target *)self)->member.base.is_2d) {
        gd_call(gd_self(self), "update_gizmos");
    }
}

static void reshape(void *self) {
    ((target *)self)->is_shaped = false;
    remake(self);
}

static double invulnerable_time(const target *self) {
    bw_target_state state;
    if (!simulated(self) || bw_target_get(simulated(self), self->id, &state) != BW_OK) {
        return 0.0;
    }
    return (double)state.invulnerable > BW_FOREVER / 2 ? HUGE_VAL : (double)state.invulnerable;
}

static void change_recovery(void *instance) {
    target *self = instance;
    const double seconds = gd_to_float(self->recovery);
    if (!(seconds >= 0.0 && seconds <= BW_MAX_MAGNITUDE)) {
        GD_ERROR("recovery is %g, but must be from 0 to %g", seconds, BW_MAX_MAGNITUDE);
        self->recovery = gd_float(self->good_recovery);
        return;
    }
    self->good_recovery = seconds;
    write_recovery(self);
}

bw_target_id target_id_now(const world_node *world, gd_value node) {
    target *self = gd_instance_of(node, &target_class);
    if (!self || !world || self->member.world != world) {
        gd_error("the target must be a node that has joined the world: add both to the scene tree");
        return (bw_target_id){0};
    }
    if (!simulated(self)) {
        follow_node(&self->member); // After a reset it would wait for the next step.
    }
    if (!simulated(self)) {
        gd_error("the world has refused the target: it may need a greater max_targets");
    }
    return self->id;
}

bw_target_id target_id_of(const world_node *world, gd_value node_or_id) {
    const target *node = gd_instance_of(node_or_id, &target_class);
    if (node && node->member.world == world) {
        return node->id;
    }
    return UNPACK_ID(bw_target_id, gd_type_of(node_or_id) == GD(INT) ? gd_to_int(node_or_id) : 0);
}

static gd_value teleport(void *self, const gd_value *arguments) {
    ((target *)self)->should_jump = true;
    return GD_NULL;
}

static gd_value set_invulnerable(void *instance, const gd_value *arguments) {
    const target *self = instance;
    const world_node *world = self->member.world ? world_ready(self->member.world) : NULL;
    const bw_target_id id = target_id_now(world, gd_self(self));
    if (world && id.generation != 0) {
        bw_target_set_invulnerable(world->sim.world, id, gd_to_float(arguments[0]));
    }
    return GD_NULL;
}

static gd_value get_invulnerable_time(void *self, const gd_value *arguments) {
    return gd_float(invulnerable_time(self));
}

static gd_value get_id(void *self, const gd_value *arguments) {
    return save(self);
}

static gd_value warnings(void *self, const gd_value *arguments) {
    return gd_true(((target *)self)->shape) ? GD_NULL
                                            : GD_ARRAY(gd_string("Give it a shape to be hit."));
}

static const gd_property properties[] = {
    {{"shape", GD(OBJECT), GD_HINT_RESOURCE, "Shape#D"},
     offsetof(target, shape),
     "Circles, spheres, rectangles, boxes, capsules and boundaries are solid. Any other shape is "
     "its surface alone.",
     .changed = reshape,
     .is_watched = true},
    {{"hollow", GD(BOOL)},
     offsetof(target, hollow),
     "Only the skin of a solid shape is hit, from either side, as a dome's is.",
     .changed = reshape},
    {{"hit_groups", GD(PACKED_STRING_ARRAY)},
     offsetof(target, hit_groups),
     "The groups that bullets name in [code]hurts[/code] and [code]stopped_by[/code]. If empty, it "
     "is in [code]default[/code].",
     .changed = remake},
    {{"team", GD(INT), GD_HINT_RANGE, "0,65535"},
     offsetof(target, team),
     "Bullets of this team pass through it. 0 is none.",
     .changed = remake},
    {{"graze_radius", GD(FLOAT), GD_HINT_RANGE, "0,100,0.01,or_greater"},
     offsetof(target, graze_radius),
     "A bullet that comes this near and misses is [signal grazed]. In pixels in 2D.",
     .changed = remake},
    {{"enabled", GD(BOOL)},
     offsetof(target, enabled),
     "While false it is not hit, grazed or homed on.",
     {true},
     .changed = write_enabled},
    {{"breakable", GD(BOOL)},
     offsetof(target, breakable),
     "Whether hits take from its [member health].",
     .changed = change_breakable},
    {{"health", GD(FLOAT), GD_HINT_RANGE, "0,100,0.01,or_greater"},
     offsetof(target, health),
     "At zero it emits [signal broke] and collides no more, until it is given health again.",
     {1},
     .changed = write_health,
     .refresh = read_health},
    {{"recovery", GD(FLOAT), GD_HINT_RANGE, "0,5,0.01,or_greater,suffix:s"},
     offsetof(target, recovery),
     "After each bullet or blast that does it damage, it is invulnerable for so many seconds, from "
     "that very moment of the step. See [method set_invulnerable].",
     .changed = change_recovery},
    {{0}},
};

static const gd_method methods[] = {
    {"teleport", teleport,
     .help =
         "Makes its next move a jump, which meets no bullets on the way. "
         "With physics interpolation on, [method Node.reset_physics_interpolation] does so too."},
    {"set_invulnerable",
     set_invulnerable,
     GD(NIL),
     {{"seconds", GD(FLOAT)}},
     "Lets bullets, blasts and beams pass through it for [param seconds] of the world's time, "
     "which may be [code]INF[/code]; 0 ends that. They still aim at it, home on it and graze it, "
     "and a bullet that overlaps it as the time runs out hits then."},
    {"get_invulnerable_time", get_invulnerable_time, GD(FLOAT),
     .help = "The seconds that are left of [method set_invulnerable] or [member recovery], or 0."},
    {"get_id", get_id, GD(INT),
     .help = "The number that events give as [code]target[/code], or 0 while it has no world."},
    {"_get_configuration_warnings", warnings, GD(PACKED_STRING_ARRAY)},
    {0},
};

static const gd_signal signals[] = {
    {"hit", true,
     "A bullet, a blast or a beam touched it. See [method BulletweaveWorld#D.get_hits]."},
    {"grazed", true,
     "A bullet passed within [member graze_radius] and missed. See "
     "[method BulletweaveWorld#D.get_grazes]."},
    {"broke", true, "Its [member health] ran out. See [method BulletweaveWorld#D.get_breaks]."},
    {0},
};

const gd_class target_class = {
    .name = "BulletweaveTarget#D",
    .parent = "Node#D",
    .brief = "A shape that bullets hit.",
    .help = "It follows its node, and is swept from step to step, so that nothing passes through "
            "it. It joins the nearest [BulletweaveWorld#D] in the scene tree.",
    .size = sizeof(target),
    .properties = properties,
    .methods = {methods},
    .signals = signals,
    .notified = notified,
    .resource_changed = reshape,
};
