// BulletweaveFile, an attack file as a resource.
#ifndef BW_GODOT_ATTACK_FILE_H
#define BW_GODOT_ATTACK_FILE_H

#include "binding/class.h"

#include <bulletweave/file.h>

/// One reading of a file. A world holds on to the one that it installed, whose BulletML it runs.
typedef struct file_edition {
    bw_file *file;
    size_t users;
} file_edition;

typedef struct attack_file {
    gd_instance base;
    gd_value source_path;
    file_edition *latest; ///< The last that had no mistake, or null.
    gd_value error;       ///< The mistake in the last reading, or null.
    /// The path of each file that the last reading asked for, with the MD5 of what it got.
    gd_value sources;
    int64_t checked_at; ///< When those were last compared with the disk, in Unix seconds.
    int64_t polled_at;  ///< In the engine's milliseconds.
} attack_file;

extern const gd_class attack_file_class;

/// Calls a static method of FileAccess.
gd_value file_access(const char *method, gd_value path);

/// The lists whose names can be fired, in the order in which a name is looked up.
enum { ATTACK_LIST_COUNT = 3 };
extern const bw_file_list attack_lists[ATTACK_LIST_COUNT];

/// The names in those lists, as a PackedStringArray. `self` may be null.
gd_value attack_file_attacks(const attack_file *self);

/// Reads the file again if it or one of its assets has been saved. Cheap enough for every frame.
void attack_file_poll(attack_file *self);

/// Shows a mistake in the debugger, at its line.
void report_mistake(const bw_file_error *mistake);

/// Frees an edition, which may be null, if this was its last user.
void edition_release(file_edition *edition);

#endif
