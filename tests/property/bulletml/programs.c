// Writes random programs. Definitions are numbered, and call only higher numbers unless they wait.
#include "programs.h"

#include "random.h"

#define DEFINITIONS 4
#define MAX_DEPTH 4

typedef struct writer {
    FILE *out;
    rng random;
    uint32_t first_callee;
    uint32_t depth;
} writer;

typedef void part(writer *w);

static void write_command(writer *w);

static bool chance(writer *w, double probability) {
    return random_chance(&w->random, probability);
}

static uint32_t below(writer *w, uint32_t limit) {
    return random_below(&w->random, limit);
}

/// A value of about 1. A sign never meets another through brackets, which the reference misreads.
static void write_factor(writer *w, uint32_t depth) {
    const uint32_t kind = below(w, depth < 2 ? 8 : 6);
    if (kind < 3) {
        const double number = random_between(&w->random, 0.1, 1.5);
        fprintf(w->out, "%s%.4f", kind == 0 ? "-" : "", number);
    } else if (kind < 5) {
        fputs(kind == 3 ? "$rank" : "$rand", w->out);
    } else if (kind == 5) {
        fprintf(w->out, "$%u", 1 + below(w, 3));
    } else {
        fputs(chance(w, 0.2) ? "-(" : "(", w->out);
        write_factor(w, depth + 1);
        fputc("+-*"[below(w, 3)], w -> out);
        write_factor(w, depth + 1);
        fputs(chance(w, 0.3) ? " / 1.7)" : ")", w->out);
    }
}

static void write_value(writer *w, const char *tag, const char *type, double size, double middle) {
    fprintf(w->out, type != NULL ? "<%s type=\"%s\">" : "<%s>", tag, type);
    write_factor(w, 0);
    const double offset = random_between(&w->random, 0.0, 2.0 * middle);
    fprintf(w->out, "*%g + %.3f</%s>", size, offset, tag);
}

static const char *random_type(writer *w) {
    static const char *const types[] = {NULL, "aim", "absolute", "relative", "sequence"};
    return types[below(w, 5)];
}

static void write_direction(writer *w) {
    const char *const type = random_type(w);
    write_value(w, "direction", type, chance(w, 0.2) ? 700.0 : 70.0, 5.0);
}

static void write_speed(writer *w) {
    write_value(w, "speed", random_type(w), 0.4, 0.3);
}

static void write_horizontal(writer *w) {
    write_value(w, "horizontal", random_type(w), 0.5, 0.1);
}

static void write_vertical(writer *w) {
    write_value(w, "vertical", random_type(w), 0.5, 0.1);
}

static void write_term(writer *w) {
    write_value(w, "term", NULL, 4.0, 4.0);
}

static void write_wait(writer *w) {
    write_value(w, "wait", NULL, 2.0, chance(w, 0.1) ? 30.0 : 3.0);
}

/// Writes each of `count` parts with `probability`, in any order, and now and then twice.
static void write_shuffled(writer *w, part **parts, uint32_t count, double probability) {
    for (uint32_t left = count; left > 0; left--) {
        const uint32_t pick = below(w, left);
        for (double p = probability; chance(w, p); p = 0.03) {
            parts[pick](w);
        }
        parts[pick] = parts[left - 1];
    }
}

static bool can_call(const writer *w) {
    return w->first_callee < DEFINITIONS;
}

static void write_reference(writer *w, const char *kind) {
    const uint32_t callee = w->first_callee + below(w, DEFINITIONS - w->first_callee);
    fprintf(w->out, "<%sRef label=\"d%u\">", kind, callee);
    for (uint32_t count = below(w, 5); count > 0; count--) {
        write_value(w, "param", NULL, 0.5, 0.3);
    }
    fprintf(w->out, "</%sRef>", kind);
}

static void write_commands(writer *w, uint32_t count) {
    w->depth++;
    for (; count > 0; count--) {
        write_command(w);
    }
    w->depth--;
}

static void write_action(writer *w) {
    if (can_call(w) && chance(w, 0.35)) {
        write_reference(w, "action");
        return;
    }
    fputs("<action>", w->out);
    write_commands(w, w->depth < MAX_DEPTH ? below(w, 5) : 0);
    fputs("</action>", w->out);
}

/// Commands where the DTD allows none. Some of them run, and some don't.
static void write_strays(writer *w) {
    write_commands(w, w->depth < MAX_DEPTH && chance(w, 0.08));
}

static void write_bullet_body(writer *w) {
    part *parts[] = {write_direction, write_speed, write_action, write_action, write_strays};
    write_shuffled(w, parts, 5, 0.45);
}

static void write_bullet(writer *w) {
    if (can_call(w) && chance(w, 0.4)) {
        write_reference(w, "bullet");
        return;
    }
    fputs("<bullet>", w->out);
    write_bullet_body(w);
    fputs("</bullet>", w->out);
}

static void write_fire_body(writer *w) {
    part *parts[] = {write_direction, write_speed};
    write_shuffled(w, parts, 2, 0.7);
    write_strays(w);
    write_bullet(w);
    write_strays(w);
}

static void write_repeat(writer *w) {
    fputs("<repeat>", w->out);
    write_value(w, "times", NULL, 1.0, 2.0);
    write_strays(w);
    write_action(w);
    write_strays(w);
    fputs("</repeat>", w->out);
}

static void write_change(writer *w, const char *tag, part *value) {
    part *parts[] = {value, write_term};
    fprintf(w->out, "<%s>", tag);
    write_shuffled(w, parts, 2, 1.0);
    fprintf(w->out, "</%s>", tag);
}

static void write_axes(writer *w) {
    part *parts[] = {write_horizontal, write_vertical};
    write_shuffled(w, parts, 2, 0.7);
}

static void write_command(writer *w) {
    const uint32_t kind = below(w, 40);
    if (kind < 9) {
        fputs("<fire>", w->out);
        write_fire_body(w);
        fputs("</fire>", w->out);
    } else if (kind < 11 && can_call(w)) {
        write_reference(w, "fire");
    } else if (kind < 20) {
        write_wait(w);
    } else if (kind < 24) {
        write_repeat(w);
    } else if (kind < 27) {
        write_action(w);
    } else if (kind < 31) {
        write_change(w, "changeDirection", write_direction);
    } else if (kind < 35) {
        write_change(w, "changeSpeed", write_speed);
    } else if (kind < 38) {
        write_change(w, "accel", write_axes);
    } else if (kind < 39) {
        write_bullet(w);
    } else {
        fputs("<vanish/>", w->out);
    }
    fputc('\n', w->out);
}

/// The labelled action may lie inside another, or call itself.
static void write_labelled_action(writer *w, uint32_t number) {
    const bool is_nested = chance(w, 0.15);
    fprintf(w->out, "%s<action label=\"d%u\">", is_nested ? "<action>" : "", number);
    write_commands(w, below(w, 6));
    if (!is_nested && chance(w, 0.1)) {
        fprintf(w->out, "<wait>19</wait><actionRef label=\"d%u\"><param>$1*0.9</param></actionRef>",
                number);
    }
    if (is_nested) {
        fputs("</action>", w->out);
        write_commands(w, below(w, 3));
    }
    fputs("</action>\n", w->out);
}

static void write_definitions(writer *w, uint32_t number) {
    w->first_callee = number + 1;
    write_labelled_action(w, number);
    fprintf(w->out, "<fire label=\"d%u\">", number);
    write_fire_body(w);
    fprintf(w->out, "</fire>\n<bullet label=\"d%u\">", number);
    write_bullet_body(w);
    fputs("</bullet>\n", w->out);
}

void write_random_program(FILE *out, uint64_t seed) {
    writer w = {.out = out, .random = {seed}};
    fprintf(out, "<?xml version=\"1.0\"?>\n<bulletml type=\"%s\">\n",
            chance(&w, 0.3) ? "horizontal" : "vertical");
    for (uint32_t top = below(&w, 3) + 1; top > 0; top--) {
        fprintf(out, "<action label=\"top%u\">", top);
        write_commands(&w, 3 + below(&w, 6));
        fputs("</action>\n", out);
    }
    for (uint32_t number = 0; number < DEFINITIONS; number++) {
        write_definitions(&w, number);
        if (chance(&w, 0.05)) {
            write_definitions(&w, number);
        }
    }
    fputs("</bulletml>\n", out);
}
