// The plain baseline.
#include "plain.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

struct plain_node {
    plain_node *children, *next;
    plain_node **handle;
    const bw_layer *layer; ///< Null for a free bullet.
    uint32_t index;        ///< Among the layer's children.
    bool is_bullet, killed;
    bw_vec3 position;
};

typedef struct plain_attack {
    struct plain_attack *next;
    plain_node *nodes;
    bw_transform transform;
    bw_vec3 velocity;
    double age, lifetime;
} plain_attack;

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (memory == NULL) {
        bench_fail("no memory for the plain baseline");
    }
    return memory;
}

static void free_nodes(plain_node *node) {
    while (node != NULL) {
        plain_node *next = node->next;
        free_nodes(node->children);
        if (node->handle != NULL) {
            *node->handle = NULL;
        }
        free(node);
        node = next;
    }
}

static void root_matrix(const plain_attack *attack, mat4 matrix) {
    const bw_quat rotation = attack->transform.rotation;
    const bw_vec3 origin = attack->transform.position;
    glm_quat_mat4((versor){rotation.x, rotation.y, rotation.z, rotation.w}, matrix);
    glm_vec3_copy((vec3){origin.x, origin.y, origin.z}, matrix[3]);
}

static void node_matrix(const plain_attack *attack, const plain_node *node, mat4 parent,
                        mat4 matrix) {
    const bw_layer *layer = node->layer;
    const float age = (float)attack->age;
    mat4 local = GLM_MAT4_IDENTITY_INIT;
    if (layer == NULL) {
        const bw_vec3 velocity = attack->velocity;
        glm_vec3_scale((vec3){velocity.x, velocity.y, velocity.z}, age, local[3]);
    } else {
        const float amount = (float)layer->amount.start + (float)layer->amount.speed * age;
        const bool is_ring = layer->kind == BW_LAYER_RING;
        const float angle =
            is_ring ? 2 * GLM_PIf * (float)node->index / (float)layer->count : amount;
        local[0][0] = local[1][1] = cosf(angle);
        local[0][1] = sinf(angle);
        local[1][0] = -local[0][1];
        glm_vec3_scale(local[0], is_ring ? amount : 0, local[3]);
    }
    glm_mat4_mul(parent, local, matrix);
}

static bool hits_a_sphere(const field *scene, bw_vec3 from, bw_vec3 to) {
    const float reach = scene->sphere_radius + BULLET_RADIUS;
    float first = 2;
    for (uint32_t i = 0; i < scene->spheres.count; i++) {
        const bw_vec3 start = difference(from, scene->sphere_starts[i]);
        const bw_vec3 end = difference(to, scene->spheres.positions[i]);
        const float fraction = sweep_sphere(start, difference(end, start), reach);
        first = fraction < first ? fraction : first;
    }
    return first <= 1;
}

/// Moves a bullet to `matrix`, and says whether it lives on.
static bool move_bullet(plain_world *world, const plain_attack *attack, plain_node *bullet,
                        mat4 matrix) {
    const bw_vec3 from = bullet->position;
    bullet->position = (bw_vec3){matrix[3][0], matrix[3][1], matrix[3][2]};
    if (bullet->killed) {
        return false;
    }
    if (hits_a_sphere(&world->field, from, bullet->position)) {
        world->hits++;
        return false;
    }
    if (attack->age > attack->lifetime - 1e-9) {
        return false;
    }
    glm_scale_uni(matrix, BULLET_RADIUS);
    memcpy(world->matrices + 16 * world->drawn++, matrix, sizeof(mat4));
    return true;
}

/// Moves a list of siblings, and unlinks those that have no bullet left.
static void move_nodes(plain_world *world, const plain_attack *attack, plain_node **link,
                       mat4 parent) {
    while (*link != NULL) {
        plain_node *node = *link;
        mat4 matrix;
        node_matrix(attack, node, parent, matrix);
        move_nodes(world, attack, &node->children, matrix);
        if (node->is_bullet ? move_bullet(world, attack, node, matrix) : node->children != NULL) {
            link = &node->next;
        } else {
            *link = node->next;
            node->next = NULL;
            free_nodes(node);
        }
    }
}

void plain_frame(void *context) {
    plain_world *world = context;
    field_move_spheres(&world->field);
    world->drawn = 0;
    for (plain_attack **link = &world->attacks; *link != NULL;) {
        plain_attack *attack = *link;
        attack->age += BENCH_DT;
        mat4 root;
        root_matrix(attack, root);
        move_nodes(world, attack, &attack->nodes, root);
        if (attack->nodes != NULL) {
            link = &attack->next;
        } else {
            *link = attack->next;
            free(attack);
        }
    }
}

/// Makes the nodes of `layer` and of the `below` layers after it. A null layer is a free bullet.
static plain_node *expand(const plain_attack *attack, const bw_layer *layer, uint32_t below,
                          mat4 parent, plain_node ***handles) {
    const uint32_t count = layer != NULL && layer->kind == BW_LAYER_RING ? layer->count : 1;
    plain_node *first = NULL;
    plain_node **link = &first;
    for (uint32_t i = 0; i < count; i++) {
        plain_node *node = allocate(sizeof *node);
        *node = (plain_node){.layer = layer, .index = i, .is_bullet = below == 0};
        mat4 matrix;
        node_matrix(attack, node, parent, matrix);
        node->position = (bw_vec3){matrix[3][0], matrix[3][1], matrix[3][2]};
        if (below > 0) {
            node->children = expand(attack, layer + 1, below - 1, matrix, handles);
        } else if (*handles != NULL) {
            node->handle = (*handles)++;
            *node->handle = node;
        }
        *link = node;
        link = &node->next;
    }
    return first;
}

static void add_attack(plain_world *world, plain_attack settings, const bw_layer *layers,
                       uint32_t below, plain_node **handles) {
    plain_attack *attack = allocate(sizeof *attack);
    *attack = settings;
    mat4 root;
    root_matrix(attack, root);
    attack->nodes = expand(attack, layers, below, root, &handles);
    attack->next = world->attacks;
    world->attacks = attack;
}

void plain_shoot(plain_world *world, const bw_shot *shot, double age, double lifetime,
                 plain_node **handles) {
    const plain_attack settings = {.transform = {shot->position, {0, 0, 0, 1}},
                                   .velocity = shot->velocity,
                                   .age = age,
                                   .lifetime = lifetime};
    add_attack(world, settings, NULL, 0, handles);
}

void plain_fire(plain_world *world, const pattern_layers *pattern, const bw_fire_def *def,
                double lifetime, plain_node **handles) {
    const plain_attack settings = {
        .transform = def->transform, .age = def->age, .lifetime = lifetime};
    add_attack(world, settings, pattern->layers, pattern->count - 1, handles);
}

void plain_kill(plain_node *bullet) {
    if (bullet != NULL) {
        bullet->killed = true;
    }
}

plain_world plain_open(field scene, size_t capacity) {
    plain_world world = {.field = scene, .matrices = bench_allocate(capacity, sizeof(mat4))};
    for (uint32_t i = 0; i < scene.bullets.count; i++) {
        const bw_shot shot = {.position = scene.bullets.positions[i],
                              .velocity = scene.bullets.velocities[i]};
        plain_shoot(&world, &shot, 0, BW_FOREVER, NULL);
    }
    return world;
}

void plain_close(plain_world *world) {
    while (world->attacks != NULL) {
        plain_attack *attack = world->attacks;
        world->attacks = attack->next;
        free_nodes(attack->nodes);
        free(attack);
    }
    field_free(&world->field);
    free(world->matrices);
}

void stage_against_plain(stage *ours, plain_world *theirs, bench_match match) {
    ours->hits = 0;
    match.baseline = "plain";
    if (match.theirs.frame == NULL) {
        match.theirs = (bench_side){.frame = plain_frame, .context = theirs};
    }
    bench_measure(&match);
    if (ours->hits + theirs->hits > 0) {
        bench_same_work("hits", ours->hits, theirs->hits, 0.01);
    }
    bench_same_work("bullets left", ours->drawn, theirs->drawn, 0.00001);
}
