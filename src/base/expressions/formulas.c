// Compiles a def's formulas and variations, and applies them.
#include "base/expressions/formulas.h"

#include "base/expressions/parser.h"
#include "base/maths.h"

#include <bulletweave/emitters.h>
#include <stdio.h>

#define SPACES " \t\r\n"
#define DEGREES "degrees"
#define LONGEST_NAME 63

/// The number that each field of a variation is, in a layer and in an emitter.
static const struct {
    size_t layer, emitter;
} fields[] = {
    [BW_FIELD_COUNT] = {offsetof(bw_layer, count), offsetof(bw_emitter_def, count)},
    [BW_FIELD_START] = {offsetof(bw_layer, amount.start), offsetof(bw_emitter_def, angle)},
    [BW_FIELD_SPEED] = {offsetof(bw_layer, amount.speed), offsetof(bw_emitter_def, speed)},
    [BW_FIELD_ACCEL] = {offsetof(bw_layer, amount.accel), 0},
    [BW_FIELD_SPREAD] = {offsetof(bw_layer, spread), 0},
    [BW_FIELD_EVERY] = {0, offsetof(bw_emitter_def, every)},
    [BW_FIELD_TURN] = {0, offsetof(bw_emitter_def, turn)},
    [BW_FIELD_BURST] = {0, offsetof(bw_emitter_def, burst)},
};

bool bw_check_variation(const bw_parameters *parameters, bw_errors *errors,
                        const bw_variation *variation, uint32_t allowed) {
    if (variation->field >= 32 || (allowed >> variation->field & 1u) == 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "variation.field is %u, which cannot vary here",
                  variation->field);
        return false;
    }
    return bw_check_number(errors, "variation.per_volley", variation->per_volley) &&
           bw_check_size(errors, "variation.random", variation->random) &&
           bw_check_number(errors, "variation.per_parameter", variation->per_parameter) &&
           (variation->parameter.generation == 0 ||
            bw_check_parameter(parameters, errors, "variation.parameter", variation->parameter)) &&
           bw_check_reserved(errors, "variation", variation->reserved, sizeof variation->reserved);
}

/// A formula that is being written.
typedef struct draft {
    bw_formula_writer *writer;
    const bw_formula_source *source;
    uint32_t row, element, uses;
    uint64_t start;
} draft;

static void put(draft *formula, bw_term term) {
    bw_formula_writer *const writer = formula->writer;
    if (term.kind == BW_TERM_PARAMETER) {
        const uint8_t *const known = memchr(writer->named, (int)term.index, writer->named_count);
        const uint32_t place =
            known != NULL ? (uint32_t)(known - writer->named) : writer->named_count++;
        writer->named[place] = (uint8_t)term.index;
        term.index = writer->renumbers ? place : term.index;
    }
    formula->uses |= 1u << term.kind & BW_USES_NAMES;
    if (writer->bytes != NULL) {
        memcpy(writer->bytes + writer->at, &term, sizeof term);
    }
    writer->at += sizeof term;
}

/// Does an operation on the last value and a number.
static void put_with(draft *formula, bw_term_kind kind, double number) {
    put(formula, (bw_term){.kind = BW_TERM_NUMBER, .number = number});
    put(formula, (bw_term){.kind = kind});
}

/// Adds the last value, times a factor, to the one before.
static void put_addend(draft *formula, double factor) {
    put_with(formula, BW_TERM_MULTIPLY, factor);
    put(formula, (bw_term){.kind = BW_TERM_ADD});
}

static void put_variation(draft *formula, const bw_variation *variation, uint32_t draw) {
    if (variation->per_volley != 0.0) {
        put(formula, (bw_term){.kind = BW_TERM_VOLLEY});
        if (variation->cycle > 0) {
            put_with(formula, BW_TERM_MOD, variation->cycle);
        }
        put_addend(formula, variation->per_volley);
    }
    if (variation->parameter.generation != 0) {
        put(formula, (bw_term){.kind = BW_TERM_PARAMETER, .index = variation->parameter.index});
        put_addend(formula, variation->per_parameter);
    }
    if (variation->random != 0.0) {
        put(formula, (bw_term){.kind = BW_TERM_RANDOM, .index = draw});
        put_with(formula, BW_TERM_SUBTRACT, 0.5);
        put_addend(formula, 2.0 * variation->random);
    }
}

static uint32_t row_of(const bw_formula_source *source, const bw_variation *variation) {
    return bw_live_number_find(source->holder, source->holder == BW_IN_LAYER
                                                   ? fields[variation->field].layer
                                                   : fields[variation->field].emitter);
}

static void begin(draft *formula) {
    formula->start = formula->writer->at;
    formula->writer->at += sizeof(bw_formula);
}

/// Adds the variations of a formula's number, and ends it.
static void finish(draft *formula) {
    bw_formula_writer *const writer = formula->writer;
    for (uint32_t i = 0; i < formula->source->variation_count; i++) {
        if (row_of(formula->source, &formula->source->variations[i]) == formula->row) {
            put_variation(formula, &formula->source->variations[i], writer->variations + i);
        }
    }
    put(formula, (bw_term){.kind = BW_TERM_END});
    writer->uses[formula->row] |= (uint8_t)(formula->uses | BW_USES(END));
    if (writer->bytes != NULL) {
        const uint32_t head[] = {formula->row, formula->element, formula->uses,
                                 (uint32_t)(writer->at - formula->start)};
        memcpy(writer->bytes + formula->start, head, sizeof head);
    }
}

/// Gives a number that varies, and has no formula, one that starts from its plain value.
static void write_varied(bw_formula_writer *writer, const bw_formula_source *source, uint32_t row) {
    const bw_live_number *const member = bw_live_number_at(row);
    const void *const plain = (const unsigned char *)source->def + member->offset;
    const bool is_count = member->type == BW_AS_COUNT;
    if (writer->uses[row] == 0 && !(is_count && *(const uint32_t *)plain == BW_UNLIMITED)) {
        draft formula = {.writer = writer, .source = source, .row = row};
        begin(&formula);
        put(&formula, (bw_term){.kind = BW_TERM_NUMBER,
                                .number = is_count ? (double)*(const uint32_t *)plain
                                                   : *(const double *)plain});
        finish(&formula);
    }
}

static bool is_space(char c) {
    return c != '\0' && strchr(SPACES, c) != NULL;
}

/// Whether `text` is a member's `name`, with an index for its [], which goes to `element`.
static bool spells(const char *text, const char *name, uint32_t *element) {
    *element = 0;
    for (; *name != '\0' && *name == *text; name++) {
        text++;
        if (name[0] == '[' && name[1] == ']' && *text == ']') {
            return false;
        }
        for (; name[0] == '[' && name[1] == ']' && *text >= '0' && *text <= '9'; text++) {
            *element = bw_min_u32(*element * 10 + (uint32_t)(*text - '0'), UINT16_MAX);
        }
    }
    return *name == '\0' && *text == '\0';
}

/// Finds the number called `name`.
static bool find_member(draft *formula, const char *name) {
    const bw_formula_source *const source = formula->source;
    for (formula->row = 0; bw_live_number_at(formula->row) != NULL; formula->row++) {
        const bw_live_number *const member = bw_live_number_at(formula->row);
        const bool is_own = member->holder == source->holder;
        if (spells(name, member->name, &formula->element) &&
            formula->element < (is_own ? 1 : source->counts[member->holder])) {
            if (is_own && formula->writer->uses[formula->row] != 0) {
                bw_refuse(formula->writer->errors, BW_ERROR_ARGUMENT, "formulas sets %s twice",
                          name);
                return false;
            }
            return true;
        }
    }
    bw_refuse(formula->writer->errors, BW_ERROR_ARGUMENT,
              "formulas sets \"%s\", but the def has no such number that a formula can set", name);
    return false;
}

static uint32_t find_parameter(const void *context, const char *name, size_t length) {
    char text[BW_MAX_NAME + 2];
    (void)snprintf(text, sizeof text, "%.*s", (int)length, name);
    return bw_names_find(context, text);
}

/// The end of the text from `start` to `end` without its last spaces.
static const char *trimmed(const char *start, const char *end) {
    while (end > start && is_space(end[-1])) {
        end--;
    }
    return end;
}

/// Copies the name that a formula sets, and returns its '=', or null.
static const char *read_name(bw_formula_text text, char name[LONGEST_NAME + 1]) {
    const char *const equals = memchr(text.start, '=', (size_t)(text.end - text.start));
    const size_t length =
        (size_t)(trimmed(text.start, equals != NULL ? equals : text.end) - text.start);
    (void)snprintf(name, LONGEST_NAME + 1, "%.*s",
                   length < LONGEST_NAME ? (int)length : LONGEST_NAME, text.start);
    return equals;
}

static bool sets_look(bw_formula_text text) {
    char name[LONGEST_NAME + 1];
    (void)read_name(text, name);
    for (uint32_t row = 0; bw_live_number_at(row) != NULL; row++) {
        if (bw_live_number_at(row)->is_look && strcmp(bw_live_number_at(row)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool bw_formula_text_next(bw_formula_text *formula, bool of_look) {
    do {
        const char *start = formula->end;
        while (is_space(*start) || *start == ';') {
            start++;
        }
        const char *const semicolon = strchr(start, ';');
        *formula = (bw_formula_text){
            start, trimmed(start, semicolon != NULL ? semicolon : start + strlen(start))};
    } while (formula->start < formula->end && sets_look(*formula) != of_look);
    return formula->start < formula->end;
}

static bool write_formula(bw_formula_writer *writer, const bw_formula_source *source,
                          bw_formula_text text) {
    char name[LONGEST_NAME + 1];
    const char *const equals = read_name(text, name);
    const char *const end = text.end;
    if (equals == NULL) {
        bw_refuse(writer->errors, BW_ERROR_ARGUMENT, "formulas has no '=' in \"%s\"", name);
        return false;
    }
    draft formula = {.writer = writer, .source = source};
    if (!find_member(&formula, name)) {
        return false;
    }
    const char *const unit = (size_t)(end - equals) > sizeof DEGREES ? end - strlen(DEGREES) : NULL;
    bw_term terms[BW_MAX_TERMS];
    bw_parser parser = {.next = equals + 1,
                        .end = end,
                        .terms = terms,
                        .allowed = bw_live_number_at(formula.row)->names & ~source->barred,
                        .find_parameter = find_parameter,
                        .context = &writer->parameters->names,
                        .draws = BW_MAX_VARIATIONS + writer->randoms};
    while (parser.next < end && is_space(*parser.next)) {
        parser.next++;
    }
    // After an operator, the word is a parameter's name.
    const char *const before = unit != NULL ? trimmed(equals, unit) : NULL;
    const bool is_degrees = unit != NULL && memcmp(unit, DEGREES, strlen(DEGREES)) == 0 &&
                            before < unit && strchr("=+-*/^", before[-1]) == NULL;
    parser.end = is_degrees ? before : end;
    if (!bw_parse(&parser)) {
        bw_refuse(writer->errors, BW_ERROR_ARGUMENT, "formulas, at byte %.0f, in that of %s: %s",
                  (double)(parser.next - source->text) + 1.0, name, parser.problem);
        return false;
    }
    writer->randoms = parser.draws - BW_MAX_VARIATIONS;
    begin(&formula);
    for (uint32_t i = 0; i + 1 < parser.count; i++) {
        put(&formula, terms[i]);
    }
    if (is_degrees) {
        put_with(&formula, BW_TERM_MULTIPLY, BW_PI / 180.0);
    }
    finish(&formula);
    return true;
}

static bool write_some(bw_formula_writer *writer, const bw_formula_source *source, bool of_looks) {
    bool good = true;
    for (bw_formula_text text = {.end = source->text};
         good && bw_formula_text_next(&text, of_looks);) {
        good = write_formula(writer, source, text);
    }
    return good;
}

/// Looks go last, so that they do not change the places of the other formulas' parameters.
static bool write_text(bw_formula_writer *writer, const bw_formula_source *source) {
    if (!bw_check_count(writer->errors, "the length of formulas", strlen(source->text), 0,
                        BW_MAX_FORMULA_BYTES) ||
        !write_some(writer, source, false)) {
        return false;
    }
    writer->simulated_count = writer->named_count;
    return write_some(writer, source, true);
}

bool bw_formulas_write(bw_formula_writer *writer, const bw_formula_source *source,
                       bw_formula_list *list) {
    memset(writer->uses, 0, sizeof writer->uses);
    list->start = (uint32_t)writer->at;
    if (source->text != NULL && !write_text(writer, source)) {
        return false;
    }
    for (uint32_t i = 0; i < source->variation_count; i++) {
        write_varied(writer, source, row_of(source, &source->variations[i]));
    }
    writer->variations += source->variation_count;
    list->end = (uint32_t)writer->at;
    return true;
}

uint32_t bw_formulas_written(const bw_formula_writer *writer, bw_holder holder, size_t offset,
                             size_t size) {
    uint32_t uses = 0;
    for (uint32_t row = 0; bw_live_number_at(row) != NULL; row++) {
        const bw_live_number *const member = bw_live_number_at(row);
        uses |= member->holder == holder && member->offset - offset < size ? writer->uses[row] : 0u;
    }
    return uses;
}

double bw_formula_value(const bw_formula *formula, const bw_inputs *inputs) {
    const bw_live_number *const member = bw_live_number_at(formula->row);
    return bw_clamp(bw_terms_value(formula->terms, inputs), member->low, member->high);
}

void bw_formulas_apply(const void *data, bw_formula_list list, const bw_inputs *inputs,
                       bw_holder holder, uint32_t element, void *object) {
    BW_FOR_FORMULAS (formula, data, list) {
        const bw_live_number *const member = bw_live_number_at(formula->row);
        if (member->holder == holder && formula->element == element) {
            bw_number_store((unsigned char *)object + member->offset, member->type,
                            bw_formula_value(formula, inputs));
        }
    }
}

const bw_formula *bw_formulas_find(const void *data, bw_formula_list list, bw_holder holder,
                                   size_t offset) {
    BW_FOR_FORMULAS (formula, data, list) {
        const bw_live_number *const member = bw_live_number_at(formula->row);
        if (member->holder == holder && member->offset == offset) {
            return formula;
        }
    }
    return NULL;
}
