// Walks a pattern's layers recursively, as layers.h defines them, with libm's trigonometry.
#include "pattern_reference.h"

typedef struct matrix {
    dvec3 x, y, z;
} matrix;

// The product of the layers down to a node, and of their rotations alone.
typedef struct node {
    matrix linear, rotation;
    reference_leaf leaf;
} node;

// One layer's matrix for one child: it moves by `offset`, then turns.
typedef struct placement {
    dvec3 offset;
    matrix rotation;
} placement;

typedef struct walk {
    const bw_pattern_def *pattern;
    const bw_pattern_def *branch; // The list whose leaves are wanted now.
    reference_firing firing;
    reference_leaf *leaves;
    size_t capacity, count;
} walk;

static const matrix identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static dvec3 apply(matrix m, dvec3 v) {
    return d3_add(d3_add(d3_scale(m.x, v.x), d3_scale(m.y, v.y)), d3_scale(m.z, v.z));
}

static matrix multiply(matrix a, matrix b) {
    return (matrix){apply(a, b.x), apply(a, b.y), apply(a, b.z)};
}

// Rodrigues: v cos + (k x v) sin + k (k . v) (1 - cos)
static dvec3 turn(dvec3 axis, double angle, dvec3 v) {
    const dvec3 flat = d3_add(d3_scale(v, cos(angle)), d3_scale(d3_cross(axis, v), sin(angle)));
    return d3_add(flat, d3_scale(axis, d3_dot(axis, v) * (1 - cos(angle))));
}

static matrix rotation(dvec3 axis, double angle) {
    return (matrix){turn(axis, angle, identity.x), turn(axis, angle, identity.y),
                    turn(axis, angle, identity.z)};
}

static double ease(uint32_t kind, double u) {
    const double eased[] = {u, u * u, 1 - (1 - u) * (1 - u), 3 * u * u - 2 * u * u * u, 0};
    return eased[kind];
}

static double keyed_value(const bw_amount *amount, double t) {
    if (amount->key_count == 0) {
        return 0;
    }
    const bw_key *keys = amount->keys;
    if (t < keys[0].time) {
        return keys[0].value;
    }
    for (uint32_t i = 1; i < amount->key_count; i++) {
        if (t < keys[i].time) {
            const double u = (t - keys[i - 1].time) / (keys[i].time - keys[i - 1].time);
            return keys[i - 1].value + (keys[i].value - keys[i - 1].value) * ease(keys[i].ease, u);
        }
    }
    return keys[amount->key_count - 1].value;
}

static double local_time(const bw_amount *amount, double age) {
    const double t = fmax(age - amount->wait, 0);
    return amount->loop > 0 ? fmod(t, amount->loop) : t;
}

static double amount_value(const bw_amount *amount, double t) {
    double value = amount->start + amount->speed * t + amount->accel * t * t / 2;
    if (amount->ease_time > 0) {
        const double easing = fmin(t, amount->ease_time);
        const double weight = easing * easing / (2 * amount->ease_time) + (t - easing);
        value += (amount->final_speed - amount->speed) * weight;
    }
    if (amount->wave_period > 0) {
        value +=
            amount->wave_amplitude * sin(2 * PI * t / amount->wave_period + amount->wave_phase);
    }
    return value + keyed_value(amount, t);
}

static bw_layer varied(bw_layer layer, reference_firing firing) {
    double count = layer.count;
    double *const fields[] = {&count, &layer.amount.start, &layer.amount.speed, &layer.amount.accel,
                              &layer.spread};
    for (uint32_t i = 0; i < layer.variation_count; i++) {
        const bw_variation *variation = &layer.variations[i];
        const uint32_t volley = variation->cycle ? firing.volley % variation->cycle : firing.volley;
        *fields[variation->field] +=
            variation->per_volley * volley + variation->per_parameter * firing.parameter;
    }
    layer.count = (uint32_t)fmax(round(count), 1);
    return layer;
}

// From 0 for the first child to 1 for the last, or `alone` if there is only one.
static double share(uint32_t k, uint32_t count, double alone) {
    return count > 1 ? (double)k / (count - 1) : alone;
}

static placement outward(matrix turned_by, double distance) {
    return (placement){d3_scale(turned_by.x, distance), turned_by};
}

static dvec3 triple(const float *first, uint32_t stride, uint32_t k) {
    const float *xyz = first + (size_t)k * (stride ? stride / sizeof(float) : 3);
    return d3((double)xyz[0], (double)xyz[1], (double)xyz[2]);
}

static dvec3 path_offset(const bw_layer *layer, uint32_t k, double amount) {
    const dvec3 start = triple(layer->starts, layer->stride, k);
    if (layer->directions == NULL) {
        return d3_add(start, d3_scale(d3_unit(start), amount));
    }
    const dvec3 direction = triple(layer->directions, layer->stride, k);
    const bool unit = layer->kind == BW_LAYER_MESH;
    return d3_add(start, d3_scale(unit ? d3_unit(direction) : direction, amount));
}

static dvec3 grid_cell(const uint32_t cells[3], uint32_t k) {
    const uint32_t row = k / cells[0];
    const uint32_t sheet = row / cells[1];
    return d3(k % cells[0] - (cells[0] - 1) / 2.0, row % cells[1] - (cells[1] - 1) / 2.0,
              sheet - (cells[2] - 1) / 2.0);
}

static dvec3 polygon_point(uint32_t sides, double way_round) {
    const double side = floor(way_round * sides);
    const dvec3 from = rotation(identity.z, 2 * PI * side / sides).x;
    const dvec3 to = rotation(identity.z, 2 * PI * (side + 1) / sides).x;
    return d3_lerp(from, to, way_round * sides - side);
}

static matrix lattice_rotation(uint32_t k, uint32_t count) {
    const double latitude = asin(1 - (2.0 * k + 1) / count);
    return multiply(rotation(identity.z, k * PI * (3 - sqrt(5))), rotation(identity.y, -latitude));
}

static placement place(const bw_layer *layer, uint32_t k, double amount) {
    const uint32_t count = layer->count;
    const double round_angle = 2 * PI * k / count;
    const double centred = share(k, count, 0.5) - 0.5;
    switch (layer->kind) {
    case BW_LAYER_ROTATE:
        return outward(rotation(d3_unit(widen(layer->axis)), amount), 0);
    case BW_LAYER_LINEAR:
    case BW_LAYER_MESH:
        return (placement){path_offset(layer, k, amount), identity};
    case BW_LAYER_RING:
        return outward(rotation(identity.z, round_angle), amount);
    case BW_LAYER_ARC:
        return outward(rotation(identity.z, layer->spread * centred), amount);
    case BW_LAYER_SPIRAL:
        return outward(rotation(identity.z, layer->spread * share(k, count, 0)),
                       amount * (k + 1) / count);
    case BW_LAYER_CONE:
        return outward(
            multiply(rotation(identity.x, round_angle), rotation(identity.z, layer->spread / 2)),
            amount);
    case BW_LAYER_SPHERE:
        return outward(lattice_rotation(k, count), amount);
    case BW_LAYER_LINE:
        return (placement){d3_scale(d3_unit(widen(layer->axis)), amount * centred), identity};
    case BW_LAYER_GRID:
        return (placement){d3_scale(grid_cell(layer->cells, k), amount), identity};
    case BW_LAYER_POLYGON:
        return (placement){d3_scale(polygon_point(layer->sides, (double)k / count), amount),
                           rotation(identity.z, round_angle)};
    default:
        return outward(identity, 0);
    }
}

static node scaled(node child, const bw_layer *layer, double amount, double t) {
    dvec3 factors = d3_add(d3(amount, amount, amount), widen(layer->stretch));
    factors = d3_add(factors, d3_scale(widen(layer->stretch_speed), t));
    factors = d3_add(factors, d3_scale(widen(layer->stretch_accel), t * t / 2));
    child.linear =
        (matrix){d3_scale(child.linear.x, factors.x), d3_scale(child.linear.y, factors.y),
                 d3_scale(child.linear.z, factors.z)};
    child.leaf.resize *= layer->resize ? fabs(amount) : 1;
    return child;
}

static node child_of(node parent, const bw_layer *layer, uint32_t k, double age) {
    const double t = local_time(&layer->amount, age);
    const double ramp = (double)layer->ramp_first +
                        (double)(layer->ramp_last - layer->ramp_first) * share(k, layer->count, 0);
    const double amount = amount_value(&layer->amount, t) * ramp;
    const placement placed = place(layer, k, amount);
    const double gain =
        d3_length(parent.linear.x) + d3_length(parent.linear.y) + d3_length(parent.linear.z);

    node child = parent;
    child.linear = multiply(parent.linear, placed.rotation);
    child.rotation = multiply(parent.rotation, placed.rotation);
    child.leaf.position = d3_add(parent.leaf.position, apply(parent.linear, placed.offset));
    child.leaf.reach += gain * (1 + d3_length(placed.offset));
    child.leaf.active = parent.leaf.active && age >= layer->active_from && age < layer->active_to;
    if (layer->bullet_count > 0) {
        child.leaf.type = layer->bullets[k % layer->bullet_count];
    }
    return layer->kind == BW_LAYER_SCALE ? scaled(child, layer, amount, t) : child;
}

static void add_leaf(walk *self, node at_leaf, bw_bullet_type_id type) {
    if (self->count < self->capacity) {
        reference_leaf *leaf = &self->leaves[self->count];
        *leaf = at_leaf.leaf;
        leaf->axes[0] = at_leaf.rotation.x;
        leaf->axes[1] = at_leaf.rotation.y;
        leaf->axes[2] = at_leaf.rotation.z;
        leaf->type = leaf->type.generation != 0 ? leaf->type : type;
    }
    self->count++;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the pattern has layers and forks.
static void descend(walk *self, const bw_pattern_def *list, uint32_t depth, node parent,
                    bw_bullet_type_id type) {
    type = list->bullet.generation != 0 ? list->bullet : type;
    if (depth < list->layer_count) {
        const bw_layer layer = varied(list->layers[depth], self->firing);
        for (uint32_t k = 0; k < layer.count; k++) {
            descend(self, list, depth + 1, child_of(parent, &layer, k, self->firing.age), type);
        }
        return;
    }
    for (uint32_t arm = 0; arm < list->fork_count; arm++) {
        descend(self, &list->fork[arm], 0, parent, type);
    }
    if (list == self->branch) {
        add_leaf(self, parent, type);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the pattern has forks.
static void add_branches(walk *self, const bw_pattern_def *list) {
    for (uint32_t arm = 0; arm < list->fork_count; arm++) {
        add_branches(self, &list->fork[arm]);
    }
    if (list->fork_count == 0) {
        const node root = {identity, identity, {.resize = 1, .active = true}};
        self->branch = list;
        descend(self, self->pattern, 0, root, self->pattern->bullet);
    }
}

size_t reference_leaves(const bw_pattern_def *pattern, reference_firing firing,
                        reference_leaf *leaves, size_t capacity) {
    walk self = {.pattern = pattern, .firing = firing, .leaves = leaves, .capacity = capacity};
    add_branches(&self, pattern);
    return self.count;
}
