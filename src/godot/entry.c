// Where Godot enters the add-on: registers its classes, its loader and its editor plugin.
#include "drawing/looks.h"
#include "loader.h"
#include "nodes/emitter.h"
#include "nodes/field.h"
#include "nodes/target.h"
#include "nodes/world.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

static gd_value loader;

/// The editor's side is GDScript. Starting it from here spares users from enabling a plugin.
static void start_editor_script(void *self, int32_t what) {
    if (what != GD_ENTER_TREE) {
        return;
    }
    const gd_value manager = gd_singleton("GDExtensionManager");
    const gd_value paths = gd_call(manager, "get_loaded_extensions");
    for (size_t i = 0; i < gd_size(paths); i++) {
        const gd_value path = gd_at(paths, i);
        if (gd_true(GD_CALL(path, "ends_with", gd_string("/bulletweave.gdextension")))) {
            const gd_value script =
                GD_CALL(gd_call(path, "get_base_dir"), "path_join", gd_string("editor/plugin.gd"));
            GD_CALL(gd_self(self), "add_child",
                    gd_call(GD_CALL(gd_singleton("ResourceLoader"), "load", script), "new"));
        }
    }
}

static const gd_class plugin_class = {.name = "BulletweaveEditorPlugin",
                                      .parent = "EditorPlugin",
                                      .size = sizeof(gd_instance),
                                      .notified = start_editor_script};

static const gd_class *const classes[] = {&attack_file_class, &loader_class, &look_class,
                                          &trail_look_class,  &target_class, &emitter_class,
                                          &field_class,       &world_class};

static void start(void *data, GDExtensionInitializationLevel level) {
    const gd_scope scope = gd_open();
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        for (size_t i = 0; i < GD_COUNT(classes); i++) {
            gd_register(classes[i]);
        }
        gd_keep(&loader, gd_new(loader_class.name));
        GD_CALL(gd_singleton("ResourceLoader"), "add_resource_format_loader", loader);
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR && gd_is_editor()) {
        gd_publish_all_help();
        gd_register(&plugin_class);
        gd_value name = gd_name(plugin_class.name);
        gd.editor_add_plugin(gd_native(&name));
    }
    gd_close(scope);
}

static void stop(void *data, GDExtensionInitializationLevel level) {
    const gd_scope scope = gd_open();
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        GD_CALL(gd_singleton("ResourceLoader"), "remove_resource_format_loader", loader);
        gd_keep(&loader, GD_NULL);
        gd_unregister_to(classes[0]);
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR && gd_is_editor()) {
        gd_value name = gd_name(plugin_class.name);
        gd.editor_remove_plugin(gd_native(&name));
        gd_unregister_to(&plugin_class);
    }
    gd_close(scope);
}

EXPORT GDExtensionBool bulletweave_enter(GDExtensionInterfaceGetProcAddress find,
                                         GDExtensionClassLibraryPtr library,
                                         GDExtensionInitialization *initialization);

GDExtensionBool bulletweave_enter(GDExtensionInterfaceGetProcAddress find,
                                  GDExtensionClassLibraryPtr library,
                                  GDExtensionInitialization *initialization) {
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, start, stop};
    return gd_connect(find, library);
}
