// Links and calls bulletweave::bulletml.
#include <bulletweave/bulletml.h>

int main(void) {
    static const char text[] =
        "<bulletml><action label='top'><fire><bullet/></fire></action></bulletml>";
    bw_bulletml *file = bw_bulletml_parse("shot.xml", text, sizeof text - 1, NULL);
    const int status = file != NULL ? 0 : 1;
    bw_bulletml_free(file);
    return status;
}
