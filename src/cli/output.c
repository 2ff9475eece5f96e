// A file that takes its name only once it is whole, so that a failure leaves the old one.
#include "output.h"

#include "options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool output_open(output_file *output, const char *path) {
    const size_t size = strlen(path) + sizeof ".unfinished";
    *output = (output_file){.path = path, .draft_path = malloc(size)};
    if (output->draft_path) {
        (void)snprintf(output->draft_path, size, "%s.unfinished", path);
        output->stream = fopen(output->draft_path, "wb");
    }
    if (!output->stream) {
        complain("cannot write '%s': %s", path, strerror(errno));
        free(output->draft_path);
    }
    return output->stream != NULL;
}

static bool put_in_place(const output_file *output) {
#ifdef _WIN32
    (void)remove(output->path); // There, rename does not replace.
#endif
    return rename(output->draft_path, output->path) == 0;
}

bool output_close(output_file *output, bool is_complete) {
    bool is_good = !ferror(output->stream);
    is_good = fclose(output->stream) == 0 && is_good && is_complete && put_in_place(output);
    if (!is_good && is_complete) {
        complain("cannot write '%s': %s", output->path, strerror(errno));
    }
    if (!is_good) {
        (void)remove(output->draft_path);
    }
    free(output->draft_path);
    return is_good;
}
