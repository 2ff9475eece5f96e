// How a target, a field or an emitter finds its world, and leaves it.
#include "member.h"

/// A notification of our own, far from the engine's.
enum { WORLD_ARRIVED = 0x62770001 };

static gd_value worlds_group(bool is_2d) {
    return gd_name(is_2d ? "_bulletweave_worlds_2d" : "_bulletweave_worlds_3d");
}

static gd_value members_group(void) {
    return gd_name("_bulletweave_members");
}

/// In the editor only an ancestor counts, which keeps the scene's nodes out of the preview's world.
static bool has_world(gd_value branch, gd_value node) {
    return gd_to_object(branch) == gd_to_object(node) ||
           (gd_true(GD_CALL(branch, "is_ancestor_of", node)) && !gd_is_editor());
}

/// The world in the smallest branch of the tree that holds the node too.
static world_node *nearest_world(const member *self) {
    const gd_value worlds = GD_CALL(gd_call(gd_self(self), "get_tree"), "get_nodes_in_group",
                                    worlds_group(self->base.is_2d));
    const size_t count = gd_size(worlds);
    for (gd_value branch = gd_self(self); count > 0 && gd_true(branch);
         branch = gd_call(branch, "get_parent")) {
        for (size_t i = 0; i < count; i++) {
            const gd_value node = gd_at(worlds, i);
            if (has_world(branch, node) &&
                gd_is_a(node, self->base.is_2d ? "BulletweaveWorld2D" : "BulletweaveWorld3D")) {
                return gd_instance_of(node, NULL);
            }
        }
    }
    return NULL;
}

static void join(member *self, world_node *world) {
    member **last = &world->members[self->kind->role].last;
    self->world = world;
    self->previous = *last;
    self->next = NULL;
    *(*last ? &(*last)->next : &world->members[self->kind->role].first) = self;
    *last = self;
}

static void leave(member *self, world_node *world) {
    if (world->sim.world) {
        self->kind->withdraw(self);
    }
    const member_role role = self->kind->role;
    *(self->previous ? &self->previous->next : &world->members[role].first) = self->next;
    *(self->next ? &self->next->previous : &world->members[role].last) = self->previous;
    self->world = NULL;
}

bool member_notified(member *self, const member_kind *kind, int32_t what) {
    self->kind = kind;
    if (what == GD_ENTER_TREE) {
        GD_CALL(gd_self(self), "add_to_group", members_group());
    } else if ((what == GD_EXIT_TREE || what == GD_PREDELETE) && self->world) {
        leave(self, self->world);
    }
    // By now the whole scene that it came with is in the tree.
    const bool is_looking = (what == GD_POST_ENTER_TREE || what == WORLD_ARRIVED) && !self->world;
    world_node *found = is_looking ? nearest_world(self) : NULL;
    if (found) {
        join(self, found);
    }
    return found != NULL;
}

void members_notified(world_node *self, int32_t what) {
    if (what == GD_ENTER_TREE) {
        GD_CALL(gd_self(self), "add_to_group", worlds_group(self->base.is_2d));
    } else if (what == GD_POST_ENTER_TREE) {
        GD_CALL(gd_call(gd_self(self), "get_tree"), "notify_group", members_group(),
                gd_int(WORLD_ARRIVED));
    } else if (what == GD_EXIT_TREE || what == GD_PREDELETE) {
        for (int role = 0; role < ROLE_COUNT; role++) {
            while (self->members[role].first) {
                leave(self->members[role].first, self);
            }
        }
    }
}

void member_review(void *self) {
    gd_call(gd_self(self), "update_configuration_warnings");
}

placement member_placement(const member *self) {
    return space_place(&self->world->space, gd_call(gd_self(self), "get_global_transform"));
}
