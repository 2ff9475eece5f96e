// Places a leaf of an attack at any age, as src/attacks does. Amounts are doubles, so that an old
// attack is as exact as a young one.

#define SECONDS_PER_TICK (1.0lf / 705600000.0lf)
#define STAGE stages[stage]

struct Amount {
    double value;
    float rate;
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

// A bw_key is six words: its time, its value and its ease.
double key_number(uint word) {
    return packDouble2x32(uvec2(pattern_words[word], pattern_words[word + 1u]));
}

// An ease is a u + b u^2 + c u^3.
vec3 ease_terms(uint ease) {
    return ease == BW_EASE_LINEAR   ? vec3(1, 0, 0)
           : ease == BW_EASE_IN     ? vec3(0, 1, 0)
           : ease == BW_EASE_OUT    ? vec3(2, -1, 0)
           : ease == BW_EASE_IN_OUT ? vec3(0, 3, -2)
                                    : vec3(0);
}

Amount keyed(uint keys, uint count, double t) {
    uint next = 0u;
    while (next < count && key_number(keys + 6u * next) <= t + 0.5lf * SECONDS_PER_TICK) {
        next++;
    }
    uint from = keys + 6u * (max(next, 1u) - 1u);
    uint to = keys + 6u * min(next, count - 1u);
    double start = key_number(from);
    double value = key_number(from + 2u);
    float duration = max(float(key_number(to) - start), 1e-20);
    float rise = float(key_number(to + 2u) - value);
    float u = clamp(float(t - start) / duration, 0.0, 1.0);
    vec3 terms = ease_terms(pattern_words[to + 4u]) * rise;
    return Amount(value + dot(terms, vec3(u, u * u, u * u * u)),
                  dot(terms, vec3(1.0, 2.0 * u, 3.0 * u * u)) / duration);
}

// What the easing, the keyframes and the wave add at the curve's own time.
Amount extras(uint stage, double t) {
    Amount sum = Amount(0.0lf, 0.0);
    if (STAGE.key_count > 0u) {
        sum = keyed(STAGE.keys, STAGE.key_count, t);
    }
    double ease_time = STAGE.ease_time;
    if (ease_time > 0.0lf) {
        double ramp = min(t, ease_time);
        double gain = STAGE.final_speed - STAGE.speed;
        sum.value += gain * (0.5lf * ramp * (ramp / ease_time) + (t - ramp));
        sum.rate += float(gain * (ramp / ease_time));
    }
    float amplitude = STAGE.wave_amplitude;
    if (amplitude != 0.0) {
        double period = STAGE.wave_period;
        vec2 wave = amplitude * unit_circle(float(fract(t / period)) + STAGE.wave_phase);
        sum.value += wave.y;
        sum.rate += wave.x * TAU / float(period);
    }
    return sum;
}

// A stage's amount at an age in ticks, and its own time then.
Amount amount_at(uint stage, double age, out float time) {
    double t = age * SECONDS_PER_TICK;
    Amount amount = Amount(0.0lf, 0.0);
    bool waits = false;
    if (STAGE.is_parabola == 0u) {
        double since = age - STAGE.wait;
        double loop = STAGE.loop;
        waits = since < 0.0lf;
        since = max(since, 0.0lf);
        t = SECONDS_PER_TICK * (loop > 0.0lf ? since - loop * floor((since + 0.5lf) / loop) : since);
        amount = extras(stage, t);
    }
    double speed = STAGE.speed;
    double gain = t * STAGE.accel;
    time = waits ? -1.0 : float(t);
    return Amount(amount.value + STAGE.start + t * (speed + 0.5lf * gain),
                  waits ? 0.0 : amount.rate + float(speed + gain));
}

vec3 path_column(uint word, uint count) {
    return uintBitsToFloat(
        uvec3(pattern_words[word], pattern_words[word + count], pattern_words[word + 2u * count]));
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
Child child_of(uint stage, uint kind, uint k, uint count, uint seed, uint node) {
    Child child = Child(vec3(0, 0, 1), 0.0, 0.0, NO_ROTATION, vec3(0), vec3(0), false);
    vec3 axis = STAGE.axis;
    float first = STAGE.first;
    float turns = float(k) * STAGE.step;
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
        uvec3 cells = uvec3(STAGE.cells[0], STAGE.cells[1], STAGE.cells[2]);
        uvec3 cell = uvec3(k, k / cells.x, k / (cells.x * cells.y)) % cells;
        child.direction = vec3(cell) - 0.5 * vec3(cells - 1u);
    } else if (kind == BW_LAYER_POLYGON) {
        child.turns = turns;
        child.direction = polygon_point(STAGE.sides, k, count);
    } else if (kind == BW_LAYER_JITTER) {
        child.direction = axis * vec3(node_draw(seed, node, 1u), node_draw(seed, node, 2u),
                                      node_draw(seed, node, 3u));
        child.spin = TAU * first * node_draw(seed, node, 4u);
    } else {
        uint paths = STAGE.paths + k;
        child.start = path_column(paths, count);
        child.direction = path_column(paths + 3u * count, count);
    }
    return child;
}

// Takes a place from below a stage that is no scale to above it.
void carry(inout Place place, uint stage, uint kind, Amount amount, uint attack_seed, uint node) {
    uint count = STAGE.count;
    uint k = node % count;
    uint seed = mix_seed(attack_seed, STAGE.ordinal);
    float ramp = STAGE.ramp_first;
    float factor = (ramp + (STAGE.ramp_last - ramp) * along(k, count, 0.0)) *
                   (1.0 + STAGE.scatter * node_draw(seed, node, 0u)) *
                   (kind == BW_LAYER_SPIRAL ? float(k + 1u) / float(count) : 1.0);
    Child child = child_of(stage, kind, k, count, seed, node);
    double spun = amount.value * (child.spin * factor) * (1.0lf / 6.283185307179586lf);
    vec4 rotation =
        compose(rotation_about(child.axis, child.turns + float(fract(spun))), child.tilt);
    vec3 direction = factor * (child.faces_out ? rotate(rotation, vec3(1, 0, 0)) : child.direction);
    vec3 turned = rotate(rotation, place.position);
    place.velocity = rotate(rotation, place.velocity) +
                     amount.rate * (direction + cross(child.axis * (child.spin * factor), turned));
    place.position = turned + child.start + direction * float(amount.value);
    place.rotation = compose(rotation, place.rotation);
}

void stretch(inout Place place, uint stage, Amount amount, float time) {
    float t = max(time, 0.0);
    vec3 speed = STAGE.stretch_speed;
    vec3 gain = t * STAGE.stretch_accel;
    vec3 scale = float(amount.value) + STAGE.stretch + t * (speed + 0.5 * gain);
    vec3 rate = time < 0.0 ? vec3(0) : amount.rate + speed + gain;
    place.velocity = place.velocity * scale + place.position * rate;
    place.position *= scale;
    if (STAGE.resize != 0u) {
        place.scale = min(place.scale * abs(float(amount.value)), 1e9);
    }
}

// A leaf in its attack's frame, from the innermost layer outward.
Place place_leaf(uint arm, uint leaf, double age) {
    Place place = Place(vec3(0), vec3(0), NO_ROTATION, 1.0);
    uint first = arms[arm].stages;
    uint seed = arms[arm].seed;
    uint node = leaf;
    for (uint stage = first + arms[arm].stage_count; stage-- > first;) {
        float time;
        Amount amount = amount_at(stage, age, time);
        uint kind = STAGE.kind;
        if (kind == BW_LAYER_SCALE) {
            stretch(place, stage, amount, time);
        } else {
            carry(place, stage, kind, amount, seed, node);
        }
        node /= STAGE.count;
    }
    return place;
}
