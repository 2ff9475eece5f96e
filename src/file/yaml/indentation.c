// Finds the line whose indentation is behind a mistake, by trying shifts of the lines around it.
#include "file/yaml/indentation.h"

#include "file/yaml/source.h"

#include <stdlib.h>

enum {
    NEARBY_LINES = 6,         ///< Tried on each side of the mistake.
    ODD_LINES = 8,            ///< Tried further off, because their blocks are oddly indented.
    MAX_SHIFT = 8,            ///< In spaces, either way.
    MAX_FILE_BYTES = 1 << 18, ///< Larger files are not searched.
    MAX_TRIED_BYTES = 1 << 21 ///< Of all the shifted copies that are read.
};

/// A line that is neither blank nor a comment.
typedef struct content_line {
    size_t start; ///< Its first unit.
    uint32_t number;
    int indent;
    bool is_item;     ///< It starts with a dash.
    bool opens_block; ///< It ends in a colon.
} content_line;

/// The lines from `first` up to `end`, moved right by `spaces`, which may be negative.
typedef struct shift {
    size_t first, end;
    int spaces;
    int oddness; ///< Lower is likelier to be what the author meant.
    size_t order;
} shift;

typedef struct layout {
    bw_yaml_source source;
    const content_line *lines;
    size_t count;
    int usual_steps[2]; ///< By which most maps, and most lists, are indented.
} layout;

static bool list_lines(const bw_yaml_source *source, bw_array *lines) {
    for (size_t at = 0, number = 1; at < source->count; at++, number++) {
        content_line line = {.start = at, .number = (uint32_t)number};
        for (; bw_yaml_unit(source, at) == ' '; at++) {
            line.indent++;
        }
        line.is_item = bw_yaml_unit(source, at) == '-';
        uint32_t last = 0;
        bool is_comment = false;
        for (uint32_t unit, previous = ' ';
             (unit = bw_yaml_unit(source, at)) != 0 && unit != '\n' && unit != '\r'; at++) {
            is_comment = is_comment || (unit == '#' && previous == ' ');
            last = is_comment || unit == ' ' ? last : unit;
            previous = unit;
        }
        at += bw_yaml_unit(source, at) == '\r' && bw_yaml_unit(source, at + 1) == '\n';
        line.opens_block = last == ':';
        if (last != 0 && !bw_array_add(lines, &line, 1, sizeof line)) {
            return false;
        }
    }
    return true;
}

static int shifted_indent(const layout *file, shift moved, size_t line) {
    return file->lines[line].indent + (line >= moved.first && line < moved.end ? moved.spaces : 0);
}

/// How much further in than the key on line `opener` its block starts, after a shift.
static int block_step(const layout *file, shift moved, size_t opener) {
    return shifted_indent(file, moved, opener + 1) - shifted_indent(file, moved, opener) -
           2 * file->lines[opener].is_item;
}

static void find_usual_steps(layout *file) {
    size_t counts[2][MAX_SHIFT + 1] = {{0}};
    for (size_t i = 0; i + 1 < file->count; i++) {
        const int step = block_step(file, (shift){0}, i);
        const bool is_list = file->lines[i + 1].is_item;
        if (file->lines[i].opens_block && step >= !is_list && step <= MAX_SHIFT &&
            ++counts[is_list][step] > counts[is_list][file->usual_steps[is_list]]) {
            file->usual_steps[is_list] = step;
        }
    }
}

/// Whether a line opens a block that, after a shift, is not indented as most of the file's are.
static bool opens_odd_block(const layout *file, shift moved, size_t line) {
    return line + 1 < file->count && file->lines[line].opens_block &&
           block_step(file, moved, line) != file->usual_steps[file->lines[line + 1].is_item];
}

static int count_odd_blocks(const layout *file, shift moved) {
    int count = 0;
    for (size_t i = 0; i < file->count; i++) {
        count += opens_odd_block(file, moved, i);
    }
    return count;
}

/// The end of the lines after `first` that are indented by at least `indent`.
static size_t block_end(const layout *file, size_t first, int indent) {
    size_t end = first + 1;
    while (end < file->count && file->lines[end].indent >= indent) {
        end++;
    }
    return end;
}

/// Whether a line could belong at `indent`: some line starts there, or a step of two before it.
static bool is_level(const layout *file, size_t line, int indent) {
    for (size_t i = 0; i < file->count; i++) {
        const int step = indent - file->lines[i].indent;
        if (i != line && (step == 0 || step == 2)) {
            return indent >= 0;
        }
    }
    return false;
}

/// Lists the shifts of a line: alone, with its children, and with its later siblings too.
static bool list_shifts(const layout *file, size_t line, bw_array *shifts) {
    const int indent = file->lines[line].indent;
    const size_t ends[] = {line + 1, block_end(file, line, indent + 1),
                           block_end(file, line, indent)};
    for (int i = 2; i < 2 * MAX_SHIFT + 2; i++) {
        const int spaces = i % 2 ? i / 2 : -i / 2;
        for (size_t k = 0; k < 3 && is_level(file, line, indent + spaces); k++) {
            shift moved = {line, ends[k], spaces, .order = shifts->count};
            moved.oddness = 2 * count_odd_blocks(file, moved) + (k > 0);
            const bool is_new = k == 0 || ends[k] > ends[k - 1];
            if (is_new && !bw_array_add(shifts, &moved, 1, sizeof moved)) {
                return false;
            }
        }
    }
    return true;
}

static int compare_shifts(const void *left, const void *right) {
    const shift *a = left;
    const shift *b = right;
    return a->oddness != b->oddness ? a->oddness - b->oddness
                                    : (a->order > b->order) - (a->order < b->order);
}

static bool write_shifted(const layout *file, size_t size, shift moved, bw_array *copy) {
    const bw_yaml_source *source = &file->source;
    unsigned char space[2] = {0};
    space[source->low] = ' ';
    size_t copied = 0;
    bool fits = true;
    copy->count = 0;
    for (size_t i = moved.first; fits && i < moved.end; i++) {
        const size_t start = source->first + file->lines[i].start * source->width;
        fits = bw_array_add(copy, source->bytes + copied, start - copied, 1);
        for (int k = 0; fits && k < shifted_indent(file, moved, i); k++) {
            fits = bw_array_add(copy, space, source->width, 1);
        }
        copied = start + (size_t)file->lines[i].indent * source->width;
    }
    return fits && bw_array_add(copy, source->bytes + copied, size - copied, 1);
}

/// Lists the shifts that might mend a mistake on line `number`, the likeliest first.
static bool list_likely_shifts(const layout *file, uint32_t number, bw_array *shifts) {
    size_t center = 0;
    while (center + 1 < file->count && file->lines[center].number < number) {
        center++;
    }
    for (size_t i = 0; i <= 2 * NEARBY_LINES; i++) {
        // Alternately before and after it. Before the first line, this wraps out of range.
        const size_t line = i % 2 ? center - (i + 1) / 2 : center + i / 2;
        if (line < file->count && !list_shifts(file, line, shifts)) {
            return false;
        }
    }
    for (size_t line = 0, odd = 0; line < file->count && odd < ODD_LINES; line++) {
        const bool is_far = line + NEARBY_LINES < center || line > center + NEARBY_LINES;
        if (is_far && opens_odd_block(file, (shift){0}, line)) {
            odd++;
            if (!list_shifts(file, line, shifts)) {
                return false;
            }
        }
    }
    if (shifts->count > 0) {
        qsort(shifts->items, shifts->count, sizeof(shift), compare_shifts);
    }
    return true;
}

bw_yaml_misindent bw_yaml_find_misindent(const void *bytes, size_t size, uint32_t line,
                                         bool (*is_valid)(const void *bytes, size_t size)) {
    bw_yaml_misindent found = {0};
    bw_array lines = {0};
    bw_array shifts = {0};
    bw_array copy = {0};
    layout file = {.source = bw_yaml_source_of(bytes, size)};
    bool goes_on = size <= MAX_FILE_BYTES && list_lines(&file.source, &lines) && lines.items;
    file.lines = lines.items;
    file.count = lines.count;
    find_usual_steps(&file);
    goes_on = goes_on && list_likely_shifts(&file, line, &shifts);
    for (size_t i = 0, tried = 0; goes_on && i < shifts.count; i++) {
        const shift moved = ((const shift *)shifts.items)[i];
        goes_on = write_shifted(&file, size, moved, &copy);
        if (goes_on && is_valid(copy.items, copy.count)) {
            const content_line *wrong = &file.lines[moved.first];
            found = (bw_yaml_misindent){wrong->number, (uint32_t)wrong->indent,
                                        (uint32_t)(wrong->indent + moved.spaces)};
            break;
        }
        tried += copy.count;
        goes_on = goes_on && tried < MAX_TRIED_BYTES;
    }
    free(lines.items);
    free(shifts.items);
    free(copy.items);
    return found;
}
