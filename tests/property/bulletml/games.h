// Lists the BulletML files that Debian's packages install.
#ifndef BW_TESTS_BULLETML_GAMES_H
#define BW_TESTS_BULLETML_GAMES_H

#include <glob.h>

/// Lists the patterns of libbulletml-dev, rrootage-data, noiz2sa-data and parsec47-data, for
/// globfree. Returns the name of a package that is not installed, or null.
const char *list_game_patterns(glob_t *files);

#endif
