// Describes a Godot class in tables, from which come its registration, its argument checks and its
// page in the editor's help. One description of a node serves both its 2D and its 3D class.
#ifndef BW_GODOT_CLASS_H
#define BW_GODOT_CLASS_H

#include "value.h"

/// Types beside Godot's own. The last four are the 2D or the 3D type, as the class is.
enum { GD_ANY = GD(VARIANT_MAX), GD_OBJECT_OR_ID, GD_VECTOR, GD_VECTORS, GD_TRANSFORM, GD_BOUNDS };

/// Godot's PropertyHint.
enum {
    GD_HINT_RANGE = 1,
    GD_HINT_SUGGESTIONS = 3,
    GD_HINT_LAYERS = 8, ///< Of 2D physics; it becomes 3D's in a 3D class.
    GD_HINT_FILE = 13,
    GD_HINT_RESOURCE = 17,
    GD_HINT_ARRAY = 31,
    GD_HINT_NODE = 34,
};

/// Godot's notifications.
enum {
    GD_POSTINITIALIZE = 0,
    GD_PREDELETE = 1,
    GD_ENTER_TREE = 10,
    GD_EXIT_TREE = 11,
    GD_INTERNAL_PROCESS = 25,
    GD_INTERNAL_PHYSICS_PROCESS = 26,
    GD_POST_ENTER_TREE = 27,
    GD_RESET_INTERPOLATION = 2001,
};

// In names, details and help, `#D` stands for 2D or 3D. Every table ends with a zeroed entry.

/// A named value: an argument, a property, or an entry of a dictionary of options.
typedef struct gd_field {
    const char *name;
    int type; ///< A gd_type, or one of those above.
    uint32_t hint;
    const char *detail; ///< The hint's string: for an object or an array, the class.
} gd_field;

typedef struct gd_property {
    gd_field field;
    size_t offset; ///< Of the gd_value that holds it.
    const char *help;
    double initial[4];               ///< Its number, or its components.
    const char *group;               ///< Starts a section of the inspector.
    void (*changed)(void *self);     ///< Optional: it has been set.
    void (*refresh)(void *self);     ///< Optional: it is about to be read.
    gd_value (*choices)(void *self); ///< Optional: the strings that the inspector suggests.
    bool is_2d_only;
    bool is_watched; ///< Whether `gd_class.resource_changed` hears of its resource.
} gd_property;

/// A name that starts with `_` overrides a virtual method. A last argument that is a dictionary
/// may be left out.
typedef struct gd_method {
    const char *name;
    gd_value (*call)(void *self, const gd_value *arguments);
    int result; ///< The type that it returns; null's for none. A null result is its empty value.
    gd_field arguments[GD_MAX_ARGUMENTS];
    const char *help;
} gd_method;

typedef struct gd_signal {
    const char *name;
    bool has_event; ///< Whether it passes a dictionary.
    const char *help;
} gd_signal;

/// Only `name`, `parent` and `size` are required.
typedef struct gd_class {
    const char *name, *parent;
    const char *brief, *help;
    size_t size; ///< Of its struct, which starts with a gd_instance and is zeroed.
    const gd_property *properties;
    const gd_method *methods[8]; ///< Several tables, so that each can lie beside its code.
    const gd_signal *signals;
    void (*notified)(void *self, int32_t what);
    void (*resource_changed)(void *self);
    void (*destroy)(void *self); ///< The engine's object is already gone.
} gd_class;

typedef struct gd_instance {
    const gd_class *class;
    GDExtensionObjectPtr object;
    uint64_t revision; ///< Counts the properties that have been set.
    bool is_2d;
} gd_instance;

/// The object of an instance of any class.
static inline gd_value gd_self(const void *instance) {
    return gd_object(((const gd_instance *)instance)->object);
}

/// The instance that `object` is, or null if it is not a living one of `class`. Null is any class.
static inline void *gd_instance_of(gd_value object, const gd_class *class) {
    GDExtensionObjectPtr pointer = gd_to_object(object);
    gd_instance *found = pointer ? gd.object_get_instance_binding(pointer, gd.library, NULL) : NULL;
    return found && (!class || found->class == class) ? found : NULL;
}

/// Registers a class; if its name has `#D`, one for each dimension.
void gd_register(const gd_class *class);

/// Gives the editor, once it has started, a page for each class that has a `brief`.
void gd_publish_all_help(void);

/// Unregisters the classes that have been registered, back to and including `class`.
void gd_unregister_to(const gd_class *class);

#endif
