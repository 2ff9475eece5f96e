// Links and calls bulletweave::file.
#include <bulletweave/file.h>

int main(void) {
    static const char text[] = "{bulletweave: 1, bullets: {orb: {radius: 0.2}}}";
    bw_file *file = bw_file_parse("orb.yaml", text, sizeof text - 1, NULL, NULL);
    const size_t bullets = bw_file_count(file, BW_FILE_BULLETS);
    bw_file_free(file);
    return bullets == 1 ? 0 : 1;
}
