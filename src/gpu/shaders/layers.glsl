// Places a leaf of an attack at any age, as src/attacks does. Amounts are pairs of floats, so that
// an old attack is as exact as a young one.
#include "formulas.glsl"
#include "pairs.glsl"

// The share of its last rate that a stage keeps once it has stopped, to give its leaves a heading.
#define KEPT_RATE 1e-12
#define LONG_AGO 1e28

// A stage at one moment.
struct Amount {
    vec2 value;
    float rate;
    vec3 stretch, stretch_rate; // What a scale adds on each axis.
    vec2 past;                  // The seconds since it stopped, or LONG_AGO; and its rate before.
};

// A bullet at one moment.
struct Place {
    vec3 position;
    vec3 velocity;
    vec4 rotation;
    float scale;
};

// A child is turned about `axis` after `tilt`, and then moved by start + direction * amount.
struct Child {
    vec3 axis;
    float turns;
    float spin; // Radians for each unit of the amount.
    vec4 tilt;
    vec3 start;
    vec3 direction;
    bool faces_out; // Its direction is its own +X.
};

// An ease is a u + b u^2 + c u^3.
vec3 ease_terms(uint ease) {
    return ease == BW_EASE_LINEAR   ? vec3(1, 0, 0)
           : ease == BW_EASE_IN     ? vec3(0, 1, 0)
           : ease == BW_EASE_OUT    ? vec3(2, -1, 0)
           : ease == BW_EASE_IN_OUT ? vec3(0, 3, -2)
                                    : vec3(0);
}

// The value and the rate of some keyframes. Each is six words, with its time and its value as
// floats in the first two, and its ease in the fifth. `past` is as in an Amount.
vec2 keyed(uint keys, uint count, float t, inout vec2 past) {
    // At a key that is no jump it looks back, so a bullet that leaves then has the speed that it
    // had.
    vec2 from = vec2(0);
    vec2 to = vec2(0);
    uint ease = BW_EASE_STEP;
    bool has_passed = true;
    for (uint i = 0u; i < count && has_passed; i++) {
        from = to;
        to = vec2(table_float(keys + 6u * i), table_float(keys + 6u * i + 1u));
        ease = i > 0u ? table_word(keys + 6u * i + 4u) : BW_EASE_STEP;
        from = i > 0u ? from : to;
        has_passed = to.x <= t * (ease == BW_EASE_STEP ? 1.0000002 : 0.9999998);
        bool has_moved = all(bvec3(has_passed, ease != BW_EASE_STEP, to.y != from.y));
        past = has_moved ? vec2(t - to.x, (to.y - from.y) / max(to.x - from.x, 1e-3)) : past;
    }
    float duration = max(to.x - from.x, 1e-20);
    float u = clamp((t - from.x) / duration, 0.0, 1.0);
    vec3 terms = ease_terms(ease) * (to.y - from.y);
    return has_passed ? vec2(to.y, 0.0)
                      : vec2(from.y + dot(terms, vec3(u, u * u, u * u * u)),
                             dot(terms, vec3(1.0, 2.0 * u, 3.0 * u * u)) / duration);
}

// Adds what the easing, the keyframes, the wave and the formulas do at the curve's own time.
void add_extras(inout Amount amount, bw_gpu_stage stage, vec2 t) {
    vec2 past = stage.gain.x != 0.0 ? vec2(t.x - stage.ease_time, -stage.gain.x) : amount.past;
    vec2 extra = stage.key_count > 0u ? keyed(stage.keys, stage.key_count, t.x, past) : vec2(0);
    vec2 wave =
        stage.wave_amplitude *
        unit_circle(fraction_of_pair(multiply_pairs(t, stage.wave_frequency)) + stage.wave_phase);
    extra += vec2(wave.y, wave.x * TAU * stage.wave_frequency.x);
    if (stage.terms != 0u) {
        mat2x4 timed = evaluate(stage.terms, t.x);
        extra += vec2(timed[0].x, timed[1].x);
        amount.stretch = timed[0].yzw;
        amount.stretch_rate = timed[1].yzw;
    }
    float share = t.x < stage.ease_time ? t.x / stage.ease_time : 1.0;
    vec2 eased = share < 1.0 ? vec2(0.5 * t.x * share, 0.0)
                             : add_pairs(t, vec2(-0.5 * stage.ease_time, 0.0));
    amount.value =
        add_pairs(add_pairs(amount.value, multiply_pairs(stage.gain, eased)), vec2(extra.x, 0.0));
    // What is left of a speed that has been eased to nothing is only rounding, and has no heading.
    float rate = amount.rate + stage.gain.x * share;
    amount.rate = (abs(rate) > 1e-6 * abs(amount.rate) ? rate : 0.0) + extra.y;
    amount.past = both(amount.rate == 0.0, past.x >= 0.0) ? past : amount.past;
}

Amount amount_at(bw_gpu_stage stage, bw_ticks age) {
    bool waits = false;
    if (stage.is_parabola == 0u) {
        waits = is_before(age, stage.wait);
        age = waits ? bw_ticks(0) : subtract_ticks(age, stage.wait);
        divide_ticks(age, stage.loop != bw_ticks(0) ? stage.loop : NEVER);
    }
    vec2 t = seconds_of(age);
    vec2 mean_speed = add_pairs(stage.speed, multiply_pairs(t, stage.half_accel));
    Amount amount = Amount(add_pairs(stage.start, multiply_pairs(t, mean_speed)),
                           stage.speed.x + 2.0 * t.x * stage.half_accel.x, vec3(0), vec3(0),
                           vec2(LONG_AGO, 0));
    if (stage.is_parabola == 0u) {
        add_extras(amount, stage, t);
    }
    if (stage.kind == BW_LAYER_SCALE) {
        vec3 gain = t.x * stage.stretch_accel;
        amount.stretch += stage.stretch + t.x * (stage.stretch_speed + 0.5 * gain);
        amount.stretch_rate += stage.stretch_speed + gain;
    }
    return waits ? Amount(amount.value, 0.0, amount.stretch, vec3(0), vec2(LONG_AGO, 0)) : amount;
}

vec3 path_column(uint word, uint count) {
    return vec3(table_float(word), table_float(word + count), table_float(word + 2u * count));
}

// From 0 for the first of `count` to 1 for the last; `alone` if there is only one.
float along(uint k, uint count, float alone) {
    return count > 1u ? float(k) / float(count - 1u) : alone;
}

float node_draw(uint seed, uint node, uint draw) {
    return random(mix_seed(seed, draw), node);
}

vec3 polygon_point(uint sides, uint k, uint count) {
    float place = float(k) / float(count) * float(sides);
    float side = floor(place);
    vec2 from = unit_circle(side / float(sides));
    return vec3(from + (unit_circle((side + 1.0) / float(sides)) - from) * (place - side), 0.0);
}

// Child `k` of a stage, which is number `node` among all of the stage's nodes.
Child child_of(bw_gpu_stage stage, uint k, uint seed, uint node) {
    uint kind = stage.kind;
    uint count = stage.count;
    Child child = Child(vec3(0, 0, 1), 0.0, 0.0, NO_ROTATION, vec3(0), vec3(0), false);
    vec3 axis = stage.axis;
    float first = stage.first;
    float turns = float(k) * stage.step;
    if (kind == BW_LAYER_RING || kind == BW_LAYER_ARC || kind == BW_LAYER_SPIRAL) {
        child.turns = first + turns;
        child.faces_out = true;
    } else if (kind == BW_LAYER_ROTATE) {
        child.axis = axis;
        child.spin = 1.0;
    } else if (kind == BW_LAYER_CONE) {
        child = Child(vec3(1, 0, 0), turns, 0.0, rotation_about(vec3(0, 0, 1), first), vec3(0),
                      vec3(0), true);
    } else if (kind == BW_LAYER_SPHERE) {
        float u = (float(k) + 0.5) / float(count);
        float a = sqrt(0.5 * max(1.0 - u, 0.0));
        float b = sqrt(0.5 * u);
        child.turns = float((k * 0x61C88647u) >> 8) / 16777216.0;
        child.tilt = vec4(0.0, b - a, 0.0, a + b);
        child.faces_out = true;
    } else if (kind == BW_LAYER_LINE) {
        child.direction = axis * (along(k, count, 0.5) - 0.5);
    } else if (kind == BW_LAYER_GRID) {
        uvec3 cells = uvec3(stage.columns, stage.rows, stage.layers);
        uvec3 cell = uvec3(k, k / cells.x, k / (cells.x * cells.y)) % cells;
        child.direction = vec3(cell) - 0.5 * vec3(cells - 1u);
    } else if (kind == BW_LAYER_POLYGON) {
        child.turns = turns;
        child.direction = polygon_point(stage.sides, k, count);
    } else if (kind == BW_LAYER_JITTER) {
        child.direction = axis * vec3(node_draw(seed, node, 1u), node_draw(seed, node, 2u),
                                      node_draw(seed, node, 3u));
        child.spin = TAU * first * node_draw(seed, node, 4u);
    } else {
        uint paths = stage.paths + k;
        child.start = path_column(paths, count);
        child.direction = path_column(paths + 3u * count, count);
    }
    return child;
}

// Takes a place from below a stage that is no scale to above it.
void carry(inout Place place, bw_gpu_stage stage, Amount amount, uint attack_seed, uint node) {
    uint count = stage.count;
    uint k = node % count;
    uint seed = mix_seed(attack_seed, stage.ordinal);
    float ramp = stage.ramp_first;
    float factor = (ramp + (stage.ramp_last - ramp) * along(k, count, 0.0)) *
                   (1.0 + stage.scatter * node_draw(seed, node, 0u)) *
                   (stage.kind == BW_LAYER_SPIRAL ? float(k + 1u) / float(count) : 1.0);
    Child child = child_of(stage, k, seed, node);
    vec2 spun = multiply_pairs(multiply_pairs(amount.value, TURNS_PER_RADIAN),
                               vec2(child.spin * factor, 0.0));
    vec4 rotation =
        compose(rotation_about(child.axis, child.turns + fraction_of_pair(spun)), child.tilt);
    vec3 direction = factor * (child.faces_out ? rotate(rotation, vec3(1, 0, 0)) : child.direction);
    vec3 turned = rotate(rotation, place.position);
    place.velocity = rotate(rotation, place.velocity) +
                     amount.rate * (direction + cross(child.axis * (child.spin * factor), turned));
    place.position = turned + child.start + direction * amount.value.x;
    place.rotation = compose(rotation, place.rotation);
}

void stretch(inout Place place, bw_gpu_stage stage, Amount amount) {
    vec3 scale = amount.value.x + amount.stretch;
    place.velocity = place.velocity * scale + place.position * (amount.rate + amount.stretch_rate);
    place.position *= scale;
    if (stage.resize != 0u) {
        place.scale = min(place.scale * abs(amount.value.x), 1e9);
    }
}

// A leaf in its attack's frame, from the innermost layer outward.
Place place_leaf(bw_gpu_arm arm, uint leaf, bw_ticks age) {
    Place place = Place(vec3(0), vec3(0), NO_ROTATION, 1.0);
    uint node = leaf;
    float least_idle = 0.5 * LONG_AGO;
    for (uint i = arm.stage_count; i-- > 0u;) {
        bw_gpu_stage stage = load_stage(arm.stages + i * STAGE_QUADS);
        Amount amount = amount_at(stage, age);
        // A leaf at rest heads as the last of its stages to stop was moving it.
        if (amount.past.x < least_idle + 1e-5) {
            bool is_stale = both(amount.past.x < least_idle - 1e-5, largest(place.velocity) < 1e-7);
            place.velocity = is_stale ? vec3(0) : place.velocity;
            amount.rate = KEPT_RATE * amount.past.y;
            least_idle = amount.past.x;
        }
        if (stage.kind == BW_LAYER_SCALE) {
            stretch(place, stage, amount);
        } else {
            carry(place, stage, amount, arm.seed, node);
        }
        node /= stage.count;
    }
    return place;
}
