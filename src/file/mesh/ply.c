// Checks that a PLY model is whole, and steers assimp round a fault in reading its header.
#include "file/mesh/ply.h"

#include "base/expressions/number.h"

#include <string.h>

typedef struct line {
    const char *text;
    size_t length; ///< Without the line break.
} line;

/// The line at `*at`, which moves past it. CRLF counts as a line and then an empty one.
static line take_line(const char *bytes, size_t size, size_t *at) {
    line taken = {bytes + *at, 0};
    for (; *at < size && bytes[*at] != '\n' && bytes[*at] != '\r'; (*at)++) {
        taken.length++;
    }
    *at += *at < size;
    return taken;
}

static bool starts_with(line found, const char *words) {
    return found.length >= strlen(words) && memcmp(found.text, words, strlen(words)) == 0;
}

/// The count in a line such as "element vertex 8".
static double count_in(line element) {
    size_t end = element.length;
    while (element.text[end - 1] == ' ') {
        end--;
    }
    size_t start = end;
    while (start > 0 && element.text[start - 1] != ' ') {
        start--;
    }
    double count = 0.0;
    (void)bw_number_scan(element.text + start, end - start, &count);
    return count;
}

bool bw_ply_prepare(bw_array *copy, const char *bytes, size_t size, bw_surface *surface) {
    size_t at = 0;
    double elements = 0.0;
    bool is_text = false;
    line header = {0};
    while (at < size && !starts_with(header, "end_header")) {
        header = take_line(bytes, size, &at);
        is_text = is_text || starts_with(header, "format ascii");
        elements += starts_with(header, "element ") ? count_in(header) : 0.0;
    }
    // Each element is a line of text, or at least one byte.
    size_t found = is_text ? 0 : size - at;
    for (size_t next = at; is_text && next < size;) {
        found += take_line(bytes, size, &next).length > 0;
    }
    if (at == size || (double)found < elements) {
        return bw_surface_fail(surface, "the file is cut short, or is not PLY");
    }
    // assimp skips a byte of 10 that follows the header, as if it were the LF of a CRLF.
    if (!is_text && bytes[at - 1] == '\n' && bytes[at] == '\n') {
        return (bw_array_add(copy, bytes, at - 1, 1) && bw_array_add(copy, "\r\n", 2, 1) &&
                bw_array_add(copy, bytes + at, size - at, 1)) ||
               bw_surface_fail(surface, "out of memory");
    }
    return true;
}
