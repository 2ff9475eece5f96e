// Registers classes with the engine, and makes and frees their instances.
#include "dispatch.h"
#include "fields.h"
#include "help.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CLASSES = 16, MAX_ENTRIES = 80, USAGE_STORED_AND_SHOWN = 6, HINT_3D_LAYERS = 11 };

/// A class in one dimension.
typedef struct registered {
    const gd_class *class;
    bool is_2d;
    gd_value name, parent;
    gd_entry entries[MAX_ENTRIES];
    size_t entry_count;
} registered;

static registered classes[MAX_CLASSES];
static size_t class_count;

#define EACH_PROPERTY(property, class)                                                             \
    for (const gd_property *(property) = (class)->properties;                                      \
         (property) && (property)->field.name; (property)++)

static GDExtensionObjectPtr create(void *data, GDExtensionBool should_finish) {
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    registered *own = data;
    const gd_scope scope = gd_open();
    gd_instance *self = memset(gd_grow(NULL, 1, own->class->size), 0, own->class->size);
    GDExtensionObjectPtr object = gd.classdb_construct_object2(gd_native(&own->parent));
    *self = (gd_instance){.class = own->class, .object = object, .is_2d = own->is_2d};
    EACH_PROPERTY(property, own->class) {
        gd_keep(gd_property_slot(self, property), gd_initial_value(property, own->is_2d));
    }
    gd.object_set_instance(object, gd_native(&own->name), self);
    gd.object_set_instance_binding(object, gd.library, self, &no_callbacks);
    if (should_finish) {
        gd_finish_object(object);
    }
    gd_close(scope);
    return object;
}

static void destroy(void *data, GDExtensionClassInstancePtr instance) {
    const gd_class *class = ((const registered *)data)->class;
    const gd_scope scope = gd_open();
    if (class->destroy) {
        class->destroy(instance);
    }
    EACH_PROPERTY(property, class) {
        gd_keep(gd_property_slot(instance, property), GD_NULL);
    }
    gd_close(scope);
    free(instance);
}

static void notify(GDExtensionClassInstancePtr instance, int32_t what, GDExtensionBool reversed) {
    (void)reversed;
    const gd_scope scope = gd_open();
    ((gd_instance *)instance)->class->notified(instance, what);
    gd_close(scope);
}

static bool is_called(GDExtensionConstStringNamePtr name, const char *text) {
    const gd_scope scope = gd_open();
    const bool is_same = strcmp(gd_text(gd_from(GD(STRING_NAME), name)), text) == 0;
    gd_close(scope);
    return is_same;
}

static GDExtensionBool offer_choices(GDExtensionClassInstancePtr instance,
                                     GDExtensionPropertyInfo *info) {
    EACH_PROPERTY(property, ((gd_instance *)instance)->class) {
        if (property->choices && is_called(info->name, property->field.name)) {
            const gd_scope scope = gd_open();
            gd_value list = GD_CALL(gd_string(","), "join", property->choices(instance));
            gd.variant_get_ptr_destructor(GD(STRING))(info->hint_string);
            gd.get_variant_to_type_constructor(GD(STRING))(info->hint_string, &list);
            gd_close(scope);
            return true;
        }
    }
    return false;
}

static void *find_virtual(void *data, GDExtensionConstStringNamePtr name, uint32_t hash) {
    (void)hash;
    registered *own = data;
    for (size_t i = 0; i < own->entry_count; i++) {
        if (!own->entries[i].property && is_called(name, own->entries[i].method.name)) {
            return &own->entries[i];
        }
    }
    return NULL;
}

static void call_virtual(GDExtensionClassInstancePtr instance, GDExtensionConstStringNamePtr name,
                         void *entry, const GDExtensionConstTypePtr *given,
                         GDExtensionTypePtr result) {
    (void)name;
    gd_dispatch_native(entry, instance, given, result);
}

/// A pointer to a String or a StringName that lasts as long as the scope.
static void *pin(gd_value text) {
    gd_value *copy = gd_scratch(1, sizeof text);
    *copy = text;
    return gd_native(copy);
}

static GDExtensionPropertyInfo describe(const gd_field *field, bool is_2d) {
    const gd_value detail = gd_in_dimension(field->detail, is_2d);
    return (GDExtensionPropertyInfo){
        .type = gd_resolve(field->type, is_2d),
        .name = pin(gd_name(field->name ? field->name : "")),
        .class_name = pin(gd_name(field->type == GD(OBJECT) ? gd_text(detail) : "")),
        .hint = field->hint == GD_HINT_LAYERS && !is_2d ? HINT_3D_LAYERS : field->hint,
        .hint_string = pin(detail),
        .usage = USAGE_STORED_AND_SHOWN};
}

static void add_method(registered *own, gd_entry given, const char *name) {
    if (own->entry_count == MAX_ENTRIES) {
        GD_ERROR("%s has too many methods for %s", own->class->name, name);
        return;
    }
    gd_entry *entry = &own->entries[own->entry_count++];
    *entry = given;
    if (name[0] == '_') {
        return;
    }
    const gd_method *method = &entry->method;
    GDExtensionPropertyInfo result = describe(
        given.property ? &given.property->field : &(gd_field){.type = method->result}, own->is_2d);
    GDExtensionPropertyInfo arguments[GD_MAX_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata plain[GD_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < GD_MAX_ARGUMENTS; i++) {
        arguments[i] = describe(&method->arguments[i], own->is_2d);
    }
    gd_value no_options = gd_empty(GD(DICTIONARY));
    const GDExtensionClassMethodInfo info = {
        .name = pin(gd_name(name)),
        .method_userdata = entry,
        .call_func = gd_dispatch,
        .ptrcall_func = gd_dispatch_native,
        .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
        .has_return_value = method->result != GD(NIL),
        .return_value_info = &result,
        .argument_count = (uint32_t)gd_argument_count(method),
        .arguments_info = arguments,
        .arguments_metadata = plain,
        .default_argument_count = gd_has_optional_argument(method),
        .default_arguments = (GDExtensionVariantPtr[]){&no_options}};
    gd.classdb_register_extension_class_method(gd.library, gd_native(&own->name), &info);
}

static void add_property(registered *own, const gd_property *property) {
    const char *setter = gd_format("set_%s", property->field.name);
    const char *getter = gd_format("get_%s", property->field.name);
    add_method(own, (gd_entry){{.arguments = {property->field}}, property}, setter);
    add_method(own, (gd_entry){{.result = property->field.type}, property}, getter);
    if (property->group) {
        gd.classdb_register_extension_class_property_group(
            gd.library, gd_native(&own->name), pin(gd_string(property->group)), pin(gd_string("")));
    }
    const GDExtensionPropertyInfo info = describe(&property->field, own->is_2d);
    gd.classdb_register_extension_class_property(gd.library, gd_native(&own->name), &info,
                                                 pin(gd_name(setter)), pin(gd_name(getter)));
}

static void add_members(registered *own) {
    for (const gd_method *const *table = own->class->methods; *table; table++) {
        for (const gd_method *method = *table; method->name; method++) {
            add_method(own, (gd_entry){.method = *method}, method->name);
        }
    }
    EACH_PROPERTY(property, own->class) {
        if (own->is_2d || !property->is_2d_only) {
            add_property(own, property);
        }
    }
    const GDExtensionPropertyInfo event =
        describe(&(gd_field){.name = "event", .type = GD(DICTIONARY)}, own->is_2d);
    for (const gd_signal *signal = own->class->signals; signal && signal->name; signal++) {
        gd.classdb_register_extension_class_signal(gd.library, gd_native(&own->name),
                                                   pin(gd_name(signal->name)), &event,
                                                   signal->has_event);
    }
}

static void add_class(const gd_class *class, bool is_2d) {
    registered *own = &classes[class_count++];
    *own = (registered){.class = class, .is_2d = is_2d};
    gd_keep(&own->name, gd_as(gd_in_dimension(class->name, is_2d), GD(STRING_NAME)));
    gd_keep(&own->parent, gd_as(gd_in_dimension(class->parent, is_2d), GD(STRING_NAME)));
    const GDExtensionClassCreationInfo5 info = {.is_exposed = true,
                                                .validate_property_func = offer_choices,
                                                .notification_func =
                                                    class->notified ? notify : NULL,
                                                .create_instance_func = create,
                                                .free_instance_func = destroy,
                                                .get_virtual_call_data_func = find_virtual,
                                                .call_virtual_with_data_func = call_virtual,
                                                .class_userdata = own};
    gd.classdb_register_extension_class5(gd.library, gd_native(&own->name), gd_native(&own->parent),
                                         &info);
    add_members(own);
}

void gd_register(const gd_class *class) {
    if (strstr(class->name, "#D")) {
        add_class(class, true);
    }
    add_class(class, false);
}

void gd_publish_all_help(void) {
    for (size_t i = 0; i < class_count; i++) {
        if (classes[i].class->brief) {
            gd_publish_help(classes[i].class, classes[i].is_2d);
        }
    }
}

void gd_unregister_to(const gd_class *class) {
    size_t first = 0;
    while (first < class_count && classes[first].class != class) {
        first++;
    }
    while (class_count > first) {
        registered *own = &classes[--class_count];
        gd.classdb_unregister_extension_class(gd.library, gd_native(&own->name));
        gd_keep(&own->name, GD_NULL);
        gd_keep(&own->parent, GD_NULL);
    }
}
