// Where Debian's packages put their BulletML files.
#include "games.h"

#include <stddef.h>

const char *list_game_patterns(glob_t *files) {
    static const struct {
        const char *name, *files;
    } packages[] = {
        {"rrootage-data", "/usr/share/games/rrootage/*/*.xml"},
        {"noiz2sa-data", "/usr/share/games/noiz2sa/*/*.xml"},
        {"parsec47-data", "/usr/share/games/parsec47/*/*.xml"},
        {"libbulletml-dev", "/usr/share/doc/libbulletml-dev/doc/sample/*.xml"},
    };
    const char *missing = NULL;
    for (size_t i = 0; i < sizeof packages / sizeof packages[0]; i++) {
        if (glob(packages[i].files, i > 0 ? GLOB_APPEND : 0, NULL, files) != 0) {
            missing = packages[i].name;
        }
    }
    return missing;
}
