// Looks up the functions of Godot's extension interface.
#include "engine.h"

gd_engine gd;

bool gd_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool is_whole = true;
#define GD_FIND(type, name)                                                                        \
    gd.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                             \
    is_whole = is_whole && gd.name;
    GD_FUNCTIONS(GD_FIND)
    gd.find = find;
    gd.library = library;
    return is_whole;
}
