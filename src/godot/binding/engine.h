// The functions of Godot's extension interface that the add-on uses.
#ifndef BW_GODOT_ENGINE_H
#define BW_GODOT_ENGINE_H

#include <gdextension_interface.h>
#include <stdbool.h>

#define GD_FUNCTIONS(X)                                                                            \
    X(ArraySetTyped, array_set_typed)                                                              \
    X(CallableCustomCreate2, callable_custom_create2)                                              \
    X(ClassdbConstructObject2, classdb_construct_object2)                                          \
    X(ClassdbGetMethodBind, classdb_get_method_bind)                                               \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)                           \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                \
    X(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)            \
    X(ClassdbRegisterExtensionClassPropertyGroup, classdb_register_extension_class_property_group) \
    X(ClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal)                \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                         \
    X(EditorAddPlugin, editor_add_plugin)                                                          \
    X(EditorRemovePlugin, editor_remove_plugin)                                                    \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                            \
    X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                               \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                \
    X(GlobalGetSingleton, global_get_singleton)                                                    \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                                       \
    X(ObjectGetInstanceFromId, object_get_instance_from_id)                                        \
    X(ObjectGetInstanceId, object_get_instance_id)                                                 \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                                         \
    X(ObjectSetInstance, object_set_instance)                                                      \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                                       \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)                              \
    X(PackedColorArrayOperatorIndex, packed_color_array_operator_index)                            \
    X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)                        \
    X(PackedInt32ArrayOperatorIndex, packed_int32_array_operator_index)                            \
    X(PackedInt64ArrayOperatorIndex, packed_int64_array_operator_index)                            \
    X(PackedVector2ArrayOperatorIndex, packed_vector2_array_operator_index)                        \
    X(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index)                        \
    X(PrintError, print_error)                                                                     \
    X(PrintWarning, print_warning)                                                                 \
    X(RefSetObject, ref_set_object)                                                                \
    X(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars)                             \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                          \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                     \
    X(VariantBooleanize, variant_booleanize)                                                       \
    X(VariantCall, variant_call)                                                                   \
    X(VariantCanConvertStrict, variant_can_convert_strict)                                         \
    X(VariantConstruct, variant_construct)                                                         \
    X(VariantDestroy, variant_destroy)                                                             \
    X(VariantGet, variant_get)                                                                     \
    X(VariantGetObjectInstanceId, variant_get_object_instance_id)                                  \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                         \
    X(VariantGetType, variant_get_type)                                                            \
    X(VariantGetTypeName, variant_get_type_name)                                                   \
    X(VariantNewCopy, variant_new_copy)                                                            \
    X(VariantSet, variant_set)

/// Each function has its name in the interface.
typedef struct gd_engine {
#define GD_DECLARE(type, name) GDExtensionInterface##type name;
    GD_FUNCTIONS(GD_DECLARE)
#undef GD_DECLARE
    GDExtensionInterfaceGetProcAddress find;
    GDExtensionClassLibraryPtr library;
} gd_engine;

extern gd_engine gd;

/// Fills in `gd`. Returns false if the engine lacks a function.
bool gd_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

#endif
