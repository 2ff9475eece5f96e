// Attack files: reading one, sizing a world for it and installing its definitions.
//
// This is bulletweave::file. Unlike the core it allocates, with malloc. A bw_file never changes
// once it is read and belongs to no world, so it can be read on a loading thread and installed in
// any number of worlds. Every `error` argument may be null. To play a file's scene, see scene.h.
#ifndef BULLETWEAVE_FILE_H
#define BULLETWEAVE_FILE_H

#include <bulletweave/base.h>
#include <bulletweave/world.h>

BW_BEGIN_DECLS

/// The newest format version that this library reads.
#define BW_FILE_VERSION 1
/// The largest attack file, in bytes.
#define BW_FILE_MAX_BYTES 16777216u
/// The largest asset that a file may name, in bytes.
#define BW_FILE_MAX_ASSET_BYTES 268435456u

/// An attack file that has been read and checked, with all the assets that it names.
typedef struct bw_file bw_file;

/// A mistake and where it is. The strings are terminated UTF-8 with no control characters.
typedef struct bw_file_error {
    uint32_t code;   ///< A bw_result.
    uint32_t line;   ///< From 1. A file that cannot be opened is wrong at 1:1.
    uint32_t column; ///< From 1, in characters.
    uint32_t reserved[5];
    char file[512];
    char message[512]; ///< The cause alone.
    char text[1088];   ///< "FILE:LINE:COLUMN: error: MESSAGE", ready to show.
} bw_file_error;

/// Where the assets that a file names come from, such as a game's archive.
typedef struct bw_assets {
    /// Returns the bytes of `path` and writes their number to `size`, or returns null if there is
    /// no such asset. `path` is the directory of the file's name, then the path that the file
    /// gives.
    const void *(*open)(void *context, const char *path, size_t *size);
    /// Optional. Hears when what `open` returned is no longer needed, before reading ends.
    void (*close)(void *context, const void *bytes);
    void *context;
    void *reserved[3];
} bw_assets;

/// An entry of a bullet's `user` map.
typedef struct bw_file_property {
    const char *key;
    const char *value; ///< A single value as it is written; a list or a map as JSON.
} bw_file_property;

/// What a file says about a bullet type for the host's sake.
typedef struct bw_file_bullet {
    const char *name;
    const bw_file_property *user;
    uint32_t user_count;
    uint32_t color; ///< 0xRRGGBBAA, as in the type and its instance ranges.
    uint32_t reserved[6];
} bw_file_bullet;

/// The lists of names in a file.
typedef enum bw_file_list {
    BW_FILE_BULLETS = 0,
    BW_FILE_PATTERNS = 1,
    BW_FILE_EMITTERS = 2,
    BW_FILE_PARAMETERS = 3,
    BW_FILE_ASSETS = 4, ///< Paths as they were opened, for a host that watches them for changes.
    BW_FILE_BULLETML = 5,
    BW_FILE_WARNINGS = 6, ///< What loads but looks wrong, as "FILE:LINE:COLUMN: warning: CAUSE".
} bw_file_list;

/// Reads the file at `path`, and its assets, from disk. Returns null on the first mistake.
/// A path that ends in .xml is BulletML, and gives a file whose scene plays it (see scene.h).
BW_API bw_file *bw_file_read(const char *path, bw_file_error *error);

/// Reads a file from `size` bytes of `text`, which are not kept. `name` stands for its path in
/// messages, asset paths and bw_file_install. The disk is never touched: with null `assets`, naming
/// an asset is a mistake.
BW_API bw_file *bw_file_parse(const char *name, const void *text, size_t size,
                              const bw_assets *assets, bw_file_error *error);

/// Frees a file, which may be null. What it installed stays in the world. Its scenes must be over.
BW_API void bw_file_free(bw_file *file);

/// Defines all that the file does as one set (see definitions.h), or changes nothing.
/// Other files keep their own definitions, even of the same names.
/// Installing a file of the same name again replaces its definitions and keeps their ids,
/// while what is in flight finishes as it was. Parameters that exist keep their values.
BW_API bw_result bw_file_install(const bw_file *file, bw_world *world, bw_file_error *error);

/// The name of the set that the file is installed as, for bw_set_find_pattern and its like. It is
/// the file's own name, unless that is too long. Null for a null file; it lasts as long as the
/// file.
BW_API const char *bw_file_set_name(const bw_file *file);

/// bw_file_read, bw_file_install and bw_file_free in one. Call it again to reload.
BW_API bw_result bw_file_load(bw_world *world, const char *path, bw_file_error *error);

/// Removes the definitions that the file called `name` installed, as bw_set_remove does, which also
/// leaves the message if it is refused. `name` is the path that it was read from.
BW_API bw_result bw_file_unload(bw_world *world, const char *name);

/// A def with the scene's axes and bounds, and capacities that hold the file's definitions, its
/// largest attack, and its scene for `seconds`, which may be BW_FOREVER. Bullets are assumed to
/// live out their lifetimes. A scene that grows without limit gets room for 2^20 bullets.
/// To reload in place, leave room for more versions of the definitions.
BW_API bw_world_def bw_file_world_def(const bw_file *file, double seconds);

/// As bw_file_world_def, which assumes the file's own `parameters` and a `longest_step` of 0.25 s.
/// `parameters` is null, or has a value for each name in BW_FILE_PARAMETERS.
BW_API bw_world_def bw_file_world_def_for(const bw_file *file, double seconds, double longest_step,
                                          const double *parameters);

/// How many names `list` has. Zero for a null file.
BW_API size_t bw_file_count(const bw_file *file, bw_file_list list);

/// A name from `list`, in the file's order, or null past its end. It lasts as long as the file.
BW_API const char *bw_file_name(const bw_file *file, bw_file_list list, size_t index);

/// The bullet called `name`, or null. It lasts as long as the file.
BW_API const bw_file_bullet *bw_file_find_bullet(const bw_file *file, const char *name);

/// The value of `key` in the `user` map of the bullet called `name`, or null.
BW_API const char *bw_file_user_value(const bw_file *file, const char *name, const char *key);

/// The value that the file gives the parameter called `name`, or 0 if it has none such.
BW_API double bw_file_parameter(const bw_file *file, const char *name);

BW_END_DECLS

#endif
