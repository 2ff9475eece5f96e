// Compiles what a file's top actions can reach into routines.
//
// libbulletml runs an element and then whatever follows it in the file, wherever it came from. That
// decides what happens in files that the DTD forbids, and this does the same.
#include "bulletml/compile.h"

#include "bulletml/labels.h"

#include <stdlib.h>
#include <string.h>

/// A label inside another element is compiled with what surrounds it, once for each such label.
/// This many bytes may be compiled again, so that the work stays in proportion to the file.
#define MAX_REPEATED_BYTES BW_BULLETML_MAX_BYTES

/// What is known of an element.
typedef struct usage {
    uint32_t called; ///< The routine that a reference to it calls, or BW_NONE.
    uint32_t script; ///< The routine of a bullet's actions, or BW_NONE.
    bool used;
} usage;

typedef struct compiler {
    const bw_ml_document *document;
    const bw_bulletml *file;
    bw_ml_report *report;
    bw_ml_definitions definitions;
    usage *usages;
    bw_ml_array instructions, terms, routines;
    bw_ml_array sources; ///< The element of each routine.
    uint32_t routine;    ///< The one being compiled.
    uint32_t cells;      ///< Of its frame, in use here.
    uint32_t repeated_bytes;
} compiler;

static bool compile_command(compiler *c, uint32_t index);

static const bw_ml_element *element(const compiler *c, uint32_t index) {
    return bw_ml_element_at(c->document, index);
}

static const char *name_of(const compiler *c, uint32_t index) {
    return bw_ml_tag_name(element(c, index)->tag);
}

static bw_ml_routine *routine_at(const compiler *c, uint32_t index) {
    return (bw_ml_routine *)c->routines.items + index;
}

/// The first element with `tag` among `index` and the siblings after it, or BW_NONE.
static uint32_t find_from(const compiler *c, uint32_t index, bw_ml_tag tag) {
    while (index != BW_NONE && element(c, index)->tag != tag) {
        index = element(c, index)->next_sibling;
    }
    return index;
}

static uint32_t find_child(const compiler *c, uint32_t parent, bw_ml_tag tag) {
    return find_from(c, element(c, parent)->first_child, tag);
}

static uint32_t find_next(const compiler *c, uint32_t index) {
    return find_from(c, element(c, index)->next_sibling, element(c, index)->tag);
}

/// The first child with `tag`, or else the first with the tag `reference`, or BW_NONE.
static uint32_t find_either(const compiler *c, uint32_t parent, bw_ml_tag tag,
                            bw_ml_tag reference) {
    const uint32_t child = find_child(c, parent, tag);
    return child != BW_NONE ? child : find_child(c, parent, reference);
}

static bool is_top_action(const compiler *c, uint32_t index) {
    const char *const label = bw_ml_label_of(c->document, index);
    return element(c, index)->tag == BW_ML_TAG_ACTION && label != NULL &&
           strncmp(label, "top", 3) == 0;
}

static bool refuse_missing(const compiler *c, uint32_t parent, const char *what) {
    return bw_ml_fail(c->report, element(c, parent)->place, "<%s> needs <%s>", name_of(c, parent),
                      what);
}

/// Queues a routine. Its cells are counted when it is compiled.
static bool add_routine(compiler *c, uint32_t source, uint32_t parameters, uint32_t *routine) {
    const bw_ml_routine added = {.parameters = parameters};
    *routine = c->routines.count;
    return bw_ml_append(c->report, &c->routines, &added, 1) &&
           bw_ml_append(c->report, &c->sources, &source, 1);
}

/// Queues the routine that runs an element, unless it has one. It may run on into all that
/// surrounds the element, so it takes the parameters of that.
static bool add_called(compiler *c, uint32_t index) {
    if (c->usages[index].called != BW_NONE) {
        return true;
    }
    uint32_t outermost = index;
    while (element(c, outermost)->parent != 0) {
        outermost = element(c, outermost)->parent;
    }
    c->repeated_bytes += outermost != index ? element(c, outermost)->bytes : 0;
    if (c->repeated_bytes > MAX_REPEATED_BYTES) {
        return bw_ml_fail(c->report, element(c, index)->place,
                          "too many labels are used inside other elements; make them children "
                          "of <bulletml>");
    }
    return add_routine(c, index, element(c, outermost)->parameters, &c->usages[index].called);
}

/// An instruction for an element, whose expressions are those copied from now until `finish`.
static bw_ml_instruction begin(compiler *c, bw_ml_op op, uint32_t index) {
    c->usages[index].used = true;
    return (bw_ml_instruction){.op = (uint8_t)op,
                               .type = (uint8_t)element(c, index)->type,
                               .cells = (uint16_t)c->cells,
                               .expression = c->terms.count,
                               .target = BW_NONE,
                               .label = BW_NONE,
                               .routine = c->routine,
                               .line = element(c, index)->place.line,
                               .column = element(c, index)->place.column};
}

static bool finish(compiler *c, bw_ml_instruction *instruction) {
    bw_ml_routine *const routine = routine_at(c, c->routine);
    routine->cells = bw_max_u32(routine->cells, c->cells);
    instruction->cost = 1 + c->terms.count - instruction->expression;
    return bw_ml_append(c->report, &c->instructions, instruction, 1);
}

static bool copy_expression(compiler *c, uint32_t index) {
    const bw_term *const terms =
        (const bw_term *)c->document->terms.items + element(c, index)->expression;
    size_t count = 1;
    while (terms[count - 1].kind != BW_TERM_END) {
        count++;
    }
    c->usages[index].used = true;
    return bw_ml_append(c->report, &c->terms, terms, count);
}

static bool emit(compiler *c, bw_ml_op op, uint32_t index) {
    bw_ml_instruction instruction = begin(c, op, index);
    return finish(c, &instruction);
}

static bool emit_value(compiler *c, bw_ml_op op, uint32_t index) {
    bw_ml_instruction instruction = begin(c, op, index);
    return copy_expression(c, index) && finish(c, &instruction);
}

static bool emit_optional(compiler *c, bw_ml_op op, uint32_t parent, bw_ml_tag tag) {
    const uint32_t child = find_child(c, parent, tag);
    return child == BW_NONE || emit_value(c, op, child);
}

static bool emit_required(compiler *c, bw_ml_op op, uint32_t parent, bw_ml_tag tag) {
    const uint32_t child = find_child(c, parent, tag);
    return child != BW_NONE ? emit_value(c, op, child)
                            : refuse_missing(c, parent, bw_ml_tag_name(tag));
}

/// Compiles the commands among `index` and the siblings after it.
static bool compile_from(compiler *c, uint32_t index) {
    for (; index != BW_NONE; index = element(c, index)->next_sibling) {
        if (bw_ml_is_command(element(c, index)->tag) && !compile_command(c, index)) {
            return false;
        }
    }
    return true;
}

static bool compile_action(compiler *c, uint32_t index) {
    const uint32_t before = c->instructions.count;
    if (!compile_from(c, element(c, index)->first_child)) {
        return false;
    }
    if (is_top_action(c, index)) { // It ends the script, even one that called it.
        return emit(c, BW_ML_END, index);
    }
    return c->instructions.count > before || emit(c, BW_ML_NOTHING, index);
}

static bool compile_aiming(compiler *c, uint32_t index) {
    return emit_optional(c, BW_ML_SPEED, index, BW_ML_TAG_SPEED) &&
           emit_optional(c, BW_ML_DIRECTION, index, BW_ML_TAG_DIRECTION);
}

static bool compile_bullet(compiler *c, uint32_t index) {
    usage *const bullet = &c->usages[index];
    const bool has_actions =
        find_either(c, index, BW_ML_TAG_ACTION, BW_ML_TAG_ACTION_REF) != BW_NONE;
    if (has_actions && bullet->script == BW_NONE &&
        !add_routine(c, index, element(c, index)->parameters, &bullet->script)) {
        return false;
    }
    if (!compile_aiming(c, index)) {
        return false;
    }
    const char *const label = bw_ml_label_of(c->document, index);
    bw_ml_instruction shoot = begin(c, BW_ML_SHOOT, index);
    shoot.target = bullet->script;
    shoot.label = label != NULL ? bw_ml_find_label(c->file, label) : BW_NONE;
    return finish(c, &shoot);
}

static bool compile_fire(compiler *c, uint32_t index) {
    const uint32_t bullet = find_either(c, index, BW_ML_TAG_BULLET, BW_ML_TAG_BULLET_REF);
    if (bullet == BW_NONE) {
        return refuse_missing(c, index, "bullet> or <bulletRef");
    }
    return emit(c, BW_ML_FIRE, index) && compile_aiming(c, index) && compile_from(c, bullet);
}

static bool compile_repeat(compiler *c, uint32_t index) {
    const uint32_t body = find_either(c, index, BW_ML_TAG_ACTION, BW_ML_TAG_ACTION_REF);
    if (body == BW_NONE) {
        return refuse_missing(c, index, "action> or <actionRef");
    }
    if (!emit_required(c, BW_ML_REPEAT, index, BW_ML_TAG_TIMES)) {
        return false;
    }
    const uint32_t first = c->instructions.count;
    c->cells++;
    if (!compile_from(c, body)) {
        return false;
    }
    bw_ml_instruction loop = begin(c, BW_ML_LOOP, index);
    loop.target = first;
    const bool finished = finish(c, &loop);
    c->cells--;
    return finished;
}

/// The element that a reference names, or BW_NONE.
static uint32_t resolve(const compiler *c, uint32_t index) {
    const char *const label = bw_ml_label_of(c->document, index);
    const bw_ml_tag tag = bw_ml_referred_tag(element(c, index)->tag);
    return label != NULL ? bw_ml_find_definition(&c->definitions, tag, label) : BW_NONE;
}

static bool refuse_reference(const compiler *c, uint32_t index) {
    const char *const label = bw_ml_label_of(c->document, index);
    const bw_ml_element *const reference = element(c, index);
    if (label == NULL) {
        return bw_ml_fail(c->report, reference->place, "<%s> needs a label", name_of(c, index));
    }
    return bw_ml_fail(c->report, reference->place, "unknown label \"%.100s\": no <%s> has it",
                      label, bw_ml_tag_name(bw_ml_referred_tag(reference->tag)));
}

/// Copies an expression for each of `count` parameters. A missing one is 1.
static bool copy_arguments(compiler *c, uint32_t index, uint32_t count) {
    static const bw_term one[] = {{BW_TERM_NUMBER, 0, 1.0}, {BW_TERM_END, 0, 0.0}};
    uint32_t given = 0;
    bool copied = true;
    for (uint32_t param = find_child(c, index, BW_ML_TAG_PARAM); param != BW_NONE;
         param = find_next(c, param)) {
        c->usages[param].used = true;
        copied = copied && (given++ >= count || copy_expression(c, param));
    }
    for (; given < count && copied; given++) {
        copied = bw_ml_append(c->report, &c->terms, one, BW_COUNT_OF(one));
    }
    return copied;
}

static bool compile_reference(compiler *c, uint32_t index) {
    const uint32_t callee = resolve(c, index);
    if (callee == BW_NONE) {
        return refuse_reference(c, index);
    }
    if (element(c, callee)->parent != 0 || is_top_action(c, callee)) {
        bw_ml_warn(c->report, element(c, index)->place,
                   is_top_action(c, callee)
                       ? "\"%.100s\" is a top action, so the script that calls it ends with it"
                       : "\"%.100s\" is not a child of <bulletml>, so what follows it runs too",
                   bw_ml_label_of(c->document, index));
    }
    if (!add_called(c, callee)) {
        return false;
    }
    bw_ml_instruction call = begin(c, BW_ML_CALL, index);
    call.target = c->usages[callee].called;
    return copy_arguments(c, index, routine_at(c, call.target)->parameters) && finish(c, &call);
}

/// A horizontal game is a vertical one turned: its vertical is x, and its horizontal is -y.
static bool compile_accel(compiler *c, uint32_t index) {
    const bool turned = c->document->horizontal;
    return emit_required(c, BW_ML_DURATION, index, BW_ML_TAG_TERM) &&
           emit_optional(c, turned ? BW_ML_ACCEL_Y : BW_ML_ACCEL_X, index, BW_ML_TAG_HORIZONTAL) &&
           emit_optional(c, turned ? BW_ML_ACCEL_X : BW_ML_ACCEL_Y, index, BW_ML_TAG_VERTICAL);
}

static bool compile_change(compiler *c, uint32_t index, bw_ml_op op, bw_ml_tag value) {
    return emit_required(c, BW_ML_DURATION, index, BW_ML_TAG_TERM) &&
           emit_required(c, op, index, value);
}

static bool compile_command(compiler *c, uint32_t index) {
    c->usages[index].used = true;
    switch (element(c, index)->tag) {
    case BW_ML_TAG_ACTION:
        return compile_action(c, index);
    case BW_ML_TAG_BULLET:
        return compile_bullet(c, index);
    case BW_ML_TAG_FIRE:
        return compile_fire(c, index);
    case BW_ML_TAG_REPEAT:
        return compile_repeat(c, index);
    case BW_ML_TAG_CHANGE_DIRECTION:
        return compile_change(c, index, BW_ML_CHANGE_DIRECTION, BW_ML_TAG_DIRECTION);
    case BW_ML_TAG_CHANGE_SPEED:
        return compile_change(c, index, BW_ML_CHANGE_SPEED, BW_ML_TAG_SPEED);
    case BW_ML_TAG_ACCEL:
        return compile_accel(c, index);
    case BW_ML_TAG_VANISH:
        return emit(c, BW_ML_VANISH, index);
    case BW_ML_TAG_WAIT:
        return emit_value(c, BW_ML_WAIT, index);
    default:
        return compile_reference(c, index);
    }
}

/// A bullet's own actions run first, and then its references.
static bool compile_script(compiler *c, uint32_t bullet) {
    static const bw_ml_tag order[] = {BW_ML_TAG_ACTION, BW_ML_TAG_ACTION_REF};
    for (size_t i = 0; i < BW_COUNT_OF(order); i++) {
        for (uint32_t action = find_child(c, bullet, order[i]); action != BW_NONE;
             action = find_next(c, action)) {
            const bool is_first = c->instructions.count == routine_at(c, c->routine)->first;
            if ((!is_first && !emit(c, BW_ML_NEXT_ACTION, action)) || !compile_command(c, action)) {
                return false;
            }
        }
    }
    return emit(c, BW_ML_END, bullet);
}

/// An element inside an action or a fire runs on to the end of that, and so outward.
static bool compile_called(compiler *c, uint32_t source) {
    if (!compile_command(c, source)) {
        return false;
    }
    uint32_t inner = source;
    while (!is_top_action(c, inner)) {
        const uint32_t outer = element(c, inner)->parent;
        const bw_ml_tag tag = element(c, outer)->tag;
        if (tag != BW_ML_TAG_ACTION && tag != BW_ML_TAG_FIRE) {
            return emit(c, BW_ML_RETURN, source);
        }
        if (!compile_from(c, element(c, inner)->next_sibling)) {
            return false;
        }
        inner = outer;
    }
    return inner == source || emit(c, BW_ML_END, inner);
}

/// Compiles every queued routine, and those that they queue.
static bool compile_routines(compiler *c) {
    for (c->routine = 0; c->routine < c->routines.count; c->routine++) {
        const uint32_t source = ((const uint32_t *)c->sources.items)[c->routine];
        const bool is_script = c->usages[source].script == c->routine;
        routine_at(c, c->routine)->first = c->instructions.count;
        c->cells = 1 + routine_at(c, c->routine)->parameters;
        if (!(is_script ? compile_script(c, source) : compile_called(c, source))) {
            return false;
        }
        routine_at(c, c->routine)->end = c->instructions.count;
    }
    return true;
}

/// Mistakes in what never runs are only warnings, since the reference plays such files.
static void warn_of_unused(const compiler *c) {
    for (uint32_t i = 1; i < c->document->elements.count; i++) {
        const bw_ml_element *const unused = element(c, i);
        const bool is_spare = unused->parent == 0 && bw_ml_is_definition(unused->tag);
        if (c->usages[i].used || is_spare) {
            continue;
        }
        if (c->usages[unused->parent].used) {
            bw_ml_warn(c->report, unused->place, "<%s> does nothing at this place in <%s>",
                       name_of(c, i), name_of(c, unused->parent));
        } else if (bw_ml_is_reference(unused->tag) && resolve(c, i) == BW_NONE) {
            const char *const label = bw_ml_label_of(c->document, i);
            bw_ml_warn(c->report, unused->place, "unknown label \"%.100s\", where nothing runs",
                       label != NULL ? label : "");
        }
    }
}

static bool add_top_actions(compiler *c) {
    for (uint32_t i = 0; i < c->document->elements.count; i++) {
        c->usages[i] = (usage){BW_NONE, BW_NONE, i == 0};
        if (is_top_action(c, i) && !add_called(c, i)) {
            return false;
        }
    }
    if (c->routines.count == 0) {
        bw_ml_warn(c->report, element(c, 0)->place,
                   "no action has a label that starts with \"top\", so nothing plays");
    }
    return true;
}

bool bw_ml_compile(bw_bulletml *file, const bw_ml_document *document, bw_ml_report *report) {
    compiler c = {.document = document,
                  .file = file,
                  .report = report,
                  .usages = bw_ml_allocate(report, document->elements.count, sizeof(usage)),
                  .instructions.item_size = sizeof(bw_ml_instruction),
                  .terms.item_size = sizeof(bw_term),
                  .routines.item_size = sizeof(bw_ml_routine),
                  .sources.item_size = sizeof(uint32_t)};
    // A call with no arguments points at the terms too, so there is always an array of them.
    const bw_term end = {.kind = BW_TERM_END};
    if (c.usages != NULL && bw_ml_append(report, &c.terms, &end, 1) &&
        bw_ml_collect_labels(&c.definitions, file, document, report) && add_top_actions(&c)) {
        file->top_count = c.routines.count;
        if (compile_routines(&c)) {
            warn_of_unused(&c);
        }
    }
    file->horizontal = document->horizontal;
    file->instructions = c.instructions.items;
    file->instruction_count = c.instructions.count;
    file->terms = c.terms.items;
    file->term_count = c.terms.count;
    file->routines = c.routines.items;
    file->routine_count = c.routines.count;
    free(c.sources.items);
    free(c.definitions.items);
    free(c.usages);
    return !bw_ml_failed(report);
}
