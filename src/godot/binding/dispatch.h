// Takes the engine's calls of methods and properties to the functions in a class's tables.
#ifndef BW_GODOT_DISPATCH_H
#define BW_GODOT_DISPATCH_H

#include "class.h"

/// What the engine calls: a method of a table, or a property's getter or setter, which has no
/// `method.call`.
typedef struct gd_entry {
    gd_method method;
    const gd_property *property;
} gd_entry;

gd_value *gd_property_slot(gd_instance *self, const gd_property *property);

/// A call with Variants, whose number and types are checked here.
void gd_dispatch(void *entry, GDExtensionClassInstancePtr self,
                 const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                 GDExtensionVariantPtr result, GDExtensionCallError *error);

/// A call with bare values of the declared types, as typed scripts and virtual methods make.
void gd_dispatch_native(void *entry, GDExtensionClassInstancePtr self,
                        const GDExtensionConstTypePtr *given, GDExtensionTypePtr result);

#endif
