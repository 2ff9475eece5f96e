// The groups and the definitions of the scene that uses every feature, for its own two files.
#ifndef BW_TESTS_EVERYTHING_NAMES_H
#define BW_TESTS_EVERYTHING_NAMES_H

enum { SHIPS = 1, WALLS = 2 };
enum {
    PLAIN,
    RAY,
    SLUG,
    BALL,
    GRENADE,
    DART,
    MISSILE,
    CURL,
    SHELL,
    SPARK,
    KNIFE,
    ICE,
    FUSE,
    BOOMERANG
};
enum { FLOWER, COMET, CLOUD, SPARKS };
enum { TURRET, LASERS, BOSS };

#endif
