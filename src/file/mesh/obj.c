// Reads the vertices, normals and faces of a Wavefront OBJ file, and skips the rest.
#include "base/expressions/number.h"
#include "file/mesh/surface.h"
#include "text/characters.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Some Windows tools still end a file with it.
enum { CTRL_Z = 0x1A };

typedef struct word {
    const char *text;
    size_t length; ///< 0 at the end of a statement.
} word;

/// The largest index of one kind so far. Faces may come before the vertices that they name.
typedef struct reach {
    size_t index;
    unsigned line;
} reach;

/// A vertex with a coordinate that is not finite. It is a mistake only if something uses it.
typedef struct broken_vertex {
    size_t index;
    unsigned line;
    word number;
} broken_vertex;

typedef struct obj_reader {
    bw_surface *surface;
    const char *at, *end;
    unsigned line;
    reach position_reach, normal_reach;
    bw_array broken; ///< Of broken_vertex.
} obj_reader;

static bool fail_at(obj_reader *obj, const char *problem, word culprit) {
    const int shown = culprit.length < 40 ? (int)culprit.length : 40;
    (void)snprintf(obj->surface->problem, sizeof obj->surface->problem, "line %u: %s '%.*s'",
                   obj->line, problem, shown, culprit.text);
    return false;
}

static bool is_line_end(const obj_reader *obj, const char *at) {
    return at == obj->end || *at == '\n' || *at == '\r';
}

static void next_line(obj_reader *obj) {
    while (!is_line_end(obj, obj->at)) {
        obj->at++;
    }
    obj->at += obj->at < obj->end && *obj->at == '\r';
    obj->at += obj->at < obj->end && *obj->at == '\n';
    obj->line++;
}

/// A backslash at the end of a line carries the statement on to the next.
static bool at_continuation(const obj_reader *obj) {
    if (*obj->at != '\\') {
        return false;
    }
    const char *after = obj->at + 1;
    while (after < obj->end && (*after == ' ' || *after == '\t')) {
        after++;
    }
    return is_line_end(obj, after);
}

static bool at_gap(const obj_reader *obj) {
    return *obj->at == ' ' || *obj->at == '\t' || at_continuation(obj);
}

/// Old Windows programs print NaN and infinity as 1.#QNAN, 1.#IND and 1.#INF.
static bool at_comment(const obj_reader *obj, const char *word_start) {
    const char *at = obj->at;
    return *at == '#' && !(at > word_start && at[-1] == '.' && obj->end - at > 1 &&
                           (at[1] == 'Q' || at[1] == 'I'));
}

static word next_word(obj_reader *obj) {
    while (obj->at < obj->end && at_gap(obj)) {
        if (at_continuation(obj)) {
            next_line(obj);
        } else {
            obj->at++;
        }
    }
    const char *start = obj->at;
    while (!is_line_end(obj, obj->at) && !at_gap(obj) && !at_comment(obj, start)) {
        obj->at++;
    }
    return (word){start, (size_t)(obj->at - start)};
}

static bool is_keyword(word found, const char *keyword) {
    return found.length == strlen(keyword) && memcmp(found.text, keyword, found.length) == 0;
}

/// Whether a word is how some C library prints NaN or infinity.
static bool is_not_finite(word number) {
    const size_t sign = number.text[0] == '-' || number.text[0] == '+';
    char start[4] = {0};
    memcpy(start, number.text + sign, number.length - sign < 3 ? number.length - sign : 3);
    return bw_text_is_word(start, "nan") || bw_text_is_word(start, "inf") ||
           bw_text_is_word(start, "1.#");
}

/// Reads three numbers. A weight or a colour may follow them. If one is not finite, it is written
/// to `broken` and the vector is zero, which as a normal means that there is none.
static bool read_vector(obj_reader *obj, word keyword, bw_array *list, word *broken) {
    double numbers[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        const word number = next_word(obj);
        if (number.length == 0) {
            return fail_at(obj, "expected three numbers after", keyword);
        }
        const bool is_number = bw_number_parse(number.text, number.length, &numbers[i]);
        if (!is_number && !is_not_finite(number)) {
            return fail_at(obj, "expected a finite number, not", number);
        }
        *broken = is_number && fabs(numbers[i]) <= 1e30 ? *broken : number;
    }
    bw_vec3 vector = {0};
    if (broken->length == 0) {
        vector = bw_vec3_from(bw_vec_of(numbers[0], numbers[1], numbers[2]));
    }
    return bw_surface_add(obj->surface, list, &vector, sizeof vector);
}

static bool read_position(obj_reader *obj, word keyword) {
    broken_vertex vertex = {.index = obj->surface->positions.count, .line = obj->line};
    return read_vector(obj, keyword, &obj->surface->positions, &vertex.number) &&
           (vertex.number.length == 0 ||
            bw_surface_add(obj->surface, &obj->broken, &vertex, sizeof vertex));
}

/// The field of `v/vt/vn` that has this number, which may be empty.
static word corner_field(word corner, size_t number) {
    const char *end = corner.text + corner.length;
    const char *start = corner.text;
    for (; start < end && number > 0; start++) {
        number -= *start == '/';
    }
    const char *slash = memchr(start, '/', (size_t)(end - start));
    return (word){start, (size_t)((slash ? slash : end) - start)};
}

/// Indices count from 1, or back from the `count` that have been read.
static bool read_index(obj_reader *obj, word field, size_t count, reach *largest, uint32_t *index) {
    const bool is_relative = field.length > 0 && field.text[0] == '-';
    size_t at = is_relative || (field.length > 0 && field.text[0] == '+');
    uint64_t value = 0;
    for (; at < field.length && field.text[at] >= '0' && field.text[at] <= '9'; at++) {
        value = value < UINT32_MAX ? value * 10 + (uint64_t)(field.text[at] - '0') : value;
    }
    if (at < field.length || field.length == 0) {
        return fail_at(obj, "expected an index, not", field);
    }
    if (value == 0 || value >= UINT32_MAX || (is_relative && value > count)) {
        return fail_at(obj, "no vertex or normal has the index", field);
    }
    *index = (uint32_t)(is_relative ? count - value : value - 1);
    if (*index >= largest->index) {
        *largest = (reach){(size_t)*index + 1, obj->line};
    }
    return true;
}

static bool read_corner(obj_reader *obj, word text) {
    bw_surface *surface = obj->surface;
    bw_corner corner = {0, BW_NOT_FOUND};
    const word normal = corner_field(text, 2);
    return read_index(obj, corner_field(text, 0), surface->positions.count, &obj->position_reach,
                      &corner.position) &&
           (normal.length == 0 ||
            read_index(obj, normal, surface->normals.count, &obj->normal_reach, &corner.normal)) &&
           bw_surface_add(surface, &surface->corners, &corner, sizeof corner);
}

static bool end_face(obj_reader *obj, uint32_t size) {
    return bw_surface_add(obj->surface, &obj->surface->face_sizes, &size, sizeof size);
}

/// The corners of a line or of a list of points each become a face of their own.
static bool read_element(obj_reader *obj, word keyword) {
    const bool is_face = is_keyword(keyword, "f");
    uint32_t size = 0;
    for (word corner = next_word(obj); corner.length > 0; corner = next_word(obj)) {
        if (!read_corner(obj, corner) || (!is_face && !end_face(obj, 1))) {
            return false;
        }
        size++;
    }
    if (is_face && size < 3) {
        return fail_at(obj, "expected at least three vertices after", keyword);
    }
    return !is_face || end_face(obj, size);
}

static bool read_statement(obj_reader *obj) {
    const word keyword = next_word(obj);
    if (is_keyword(keyword, "v")) {
        return read_position(obj, keyword);
    }
    if (is_keyword(keyword, "vn")) {
        return read_vector(obj, keyword, &obj->surface->normals, &(word){0});
    }
    if (is_keyword(keyword, "f") || is_keyword(keyword, "l") || is_keyword(keyword, "p")) {
        return read_element(obj, keyword);
    }
    return true;
}

static bool check_reach(bw_surface *surface, reach largest, size_t count, const char *kind) {
    if (largest.index <= count) {
        return true;
    }
    (void)snprintf(surface->problem, sizeof surface->problem,
                   "line %u: the %s index %lu is out of range; the file has %lu", largest.line,
                   kind, (unsigned long)largest.index, (unsigned long)count);
    return false;
}

/// In a file with no faces every vertex counts, with its normal if there is one for each.
static bool add_point_cloud(obj_reader *obj) {
    bw_surface *surface = obj->surface;
    const bool has_normals = surface->normals.count == surface->positions.count;
    for (uint32_t i = 0; i < surface->positions.count; i++) {
        const bw_corner corner = {i, has_normals ? i : BW_NOT_FOUND};
        if (!bw_surface_add(surface, &surface->corners, &corner, sizeof corner) ||
            !end_face(obj, 1)) {
            return false;
        }
    }
    return true;
}

/// Refuses a mesh that is plainly too large, far sooner than reading its numbers would.
static bool check_size(const obj_reader *obj) {
    size_t positions = 0;
    size_t normals = 0;
    size_t corners = 0;
    bw_surface *surface = obj->surface;
    const char *end = obj->end;
    for (const char *line = obj->at; line && end - line > 2;) {
        positions += line[0] == 'v' && line[1] == ' ';
        normals += line[0] == 'v' && line[1] == 'n' && line[2] == ' ';
        corners += line[0] == 'f' && line[1] == ' ' ? 3 : 0;
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        line = line_end ? line_end + 1 : NULL;
    }
    return bw_surface_check_count(surface, positions) && bw_surface_check_count(surface, normals) &&
           bw_surface_check_count(surface, corners);
}

static int compare_vertices(const void *left, const void *right) {
    const broken_vertex *a = left;
    const broken_vertex *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static bool check_used_vertices(obj_reader *obj) {
    const bw_corner *corners = obj->surface->corners.items;
    for (size_t i = 0; obj->broken.count > 0 && i < obj->surface->corners.count; i++) {
        const broken_vertex used = {.index = corners[i].position};
        const broken_vertex *found =
            bsearch(&used, obj->broken.items, obj->broken.count, sizeof used, compare_vertices);
        if (found) {
            obj->line = found->line;
            return fail_at(obj, "expected a finite number, not", found->number);
        }
    }
    return true;
}

static bool read_statements(obj_reader *obj) {
    bw_surface *surface = obj->surface;
    for (; obj->at < obj->end; next_line(obj)) {
        if (!read_statement(obj)) {
            return false;
        }
        while (next_word(obj).length > 0) {
            // What is skipped may be continued on further lines too.
        }
    }
    return check_reach(surface, obj->position_reach, surface->positions.count, "vertex") &&
           check_reach(surface, obj->normal_reach, surface->normals.count, "normal") &&
           (surface->corners.count > 0 || add_point_cloud(obj)) && check_used_vertices(obj);
}

bool bw_surface_read_obj(bw_surface *surface, const void *bytes, size_t size) {
    // Keywords and numbers are ASCII. In any encoding they are what is left without the zero bytes
    // and the byte-order mark.
    char *text = malloc(size + 1);
    if (!text) {
        return bw_surface_fail(surface, "out of memory");
    }
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        const unsigned char byte = ((const unsigned char *)bytes)[i];
        text[length] = (char)byte;
        length += byte != 0 && byte != CTRL_Z && (length > 0 || byte < 0x80);
    }
    obj_reader obj = {.surface = surface, .at = text, .end = text + length, .line = 1};
    const bool is_good = check_size(&obj) && read_statements(&obj);
    free(obj.broken.items);
    free(text);
    return is_good;
}
