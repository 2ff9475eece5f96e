// A player's route as CSV, in rows of time,x,y,z.
#include "path_file.h"

#include "base/expressions/number.h"
#include "options.h"
#include "text/disk.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MIB = 256, MAX_ROW = 256 };

/// Copies a line in lower case, without the spaces and quotes round its fields. False if too long.
static bool tidy_row(const char *line, size_t length, char row[MAX_ROW]) {
    size_t used = 0;
    bool has_gap = false;
    for (size_t i = 0; i < length && used + 2 < MAX_ROW; i++) {
        if (line[i] == ' ' || line[i] == '\t' || line[i] == '"') {
            has_gap = used > 0 && row[used - 1] != ',';
            continue;
        }
        if (has_gap && line[i] != ',') {
            row[used++] = ' ';
        }
        row[used++] = (char)tolower((unsigned char)line[i]);
        has_gap = false;
    }
    row[used] = '\0';
    return used + 2 < MAX_ROW;
}

/// Adds a row's waypoint to the route. Returns what is wrong with it, or null.
static const char *read_row(const char *row, route *way) {
    double numbers[4] = {0};
    size_t count = 0;
    do {
        const size_t length = strcspn(row, ",");
        if (count == 4 || !bw_number_parse(row, length, &numbers[count])) {
            return "expected the numbers time,x,y,z with commas between them";
        }
        if (fabs(numbers[count++]) > BW_MAX_MAGNITUDE) {
            return "a number is beyond the limit of 1e9";
        }
        row += length;
    } while (*row++ == ',');
    if (count < 3) {
        return "expected at least the numbers time,x,y";
    }
    if (numbers[0] < 0.0 || (way->count > 0 && numbers[0] <= way->points[way->count - 1].time)) {
        return "times must rise from row to row, from 0 up";
    }
    const bw_vec3 position = {(float)numbers[1], (float)numbers[2], (float)numbers[3]};
    return route_add(way, numbers[0], position) ? NULL : "out of memory";
}

static bool read_rows(const char *path, const char *text, size_t size, route *way) {
    if (memchr(text, '\0', size)) {
        return complain("%s: this is not UTF-8 text; save it as CSV in UTF-8", path);
    }
    size_t at = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (unsigned line = 1; at < size; line++) {
        size_t end = at;
        while (end < size && text[end] != '\n' && text[end] != '\r') {
            end++;
        }
        char row[MAX_ROW];
        const char *mistake = tidy_row(text + at, end - at, row) ? NULL : "the row is too long";
        const bool is_header = strcmp(row, "time,x,y,z") == 0 || strcmp(row, "time,x,y") == 0;
        if (!mistake && !is_header && row[strspn(row, ",")] != '\0') {
            mistake = read_row(row, way);
        }
        if (mistake) {
            return complain("%s:%u: %s", path, line, mistake);
        }
        at = end + (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
    }
    return way->count > 0 || complain("%s: there are no rows of time,x,y,z", path);
}

bool path_file_read(const char *path, route *way) {
    if (!path) {
        return true;
    }
    void *text = NULL;
    size_t size = 0;
    const int problem = bw_disk_read(path, (size_t)MAX_MIB << 20, &text, &size);
    bool is_read = false;
    if (problem == EFBIG) {
        complain("%s is too large: the limit is %d MiB", path, MAX_MIB);
    } else if (problem != 0) {
        complain("cannot read '%s': %s", path, strerror(problem));
    } else {
        is_read = read_rows(path, size > 0 ? text : "", size, way);
    }
    free(text);
    return is_read;
}

void path_file_write(FILE *stream, const route *way) {
    (void)fputs("time,x,y,z\n", stream);
    for (size_t i = 0; i < way->count; i++) {
        const bw_vec3 at = way->points[i].position;
        (void)fprintf(stream, "%.13g,%.9g,%.9g,%.9g\n", way->points[i].time, (double)at.x,
                      (double)at.y, (double)at.z);
    }
}
