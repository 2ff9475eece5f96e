// Takes the engine's calls of methods and properties to the functions in a class's tables.
#include "dispatch.h"
#include "fields.h"

gd_value *gd_property_slot(gd_instance *self, const gd_property *property) {
    return (void *)((char *)self + property->offset);
}

static void on_resource_changed(void *instance, const GDExtensionConstVariantPtr *given,
                                GDExtensionInt count, GDExtensionVariantPtr result,
                                GDExtensionCallError *error) {
    (void)given, (void)count, (void)result;
    const gd_scope scope = gd_open();
    ((gd_instance *)instance)->class->resource_changed(instance);
    error->error = GDEXTENSION_CALL_OK;
    gd_close(scope);
}

/// The engine ends the connection by itself when either side is freed.
static void watch(gd_instance *self, gd_value old, gd_value resource) {
    GDExtensionCallableCustomInfo2 info = {.callable_userdata = self,
                                           .token = gd.library,
                                           .object_id = gd.object_get_instance_id(self->object),
                                           .call_func = on_resource_changed};
    uint64_t native[2];
    gd.callable_custom_create2(native, &info);
    const gd_value listener = gd_from(GD(CALLABLE), native);
    gd.variant_get_ptr_destructor(GD(CALLABLE))(native);
    GD_CALL(old, "disconnect", gd_name("changed"), listener);
    GD_CALL(resource, "connect", gd_name("changed"), listener);
}

static gd_value run(const gd_entry *entry, gd_instance *self, const gd_value *arguments) {
    const gd_property *property = entry->property;
    if (!property) {
        return entry->method.call(self, arguments);
    }
    gd_value *slot = gd_property_slot(self, property);
    if (entry->method.result != GD(NIL)) {
        if (property->refresh) {
            property->refresh(self);
        }
        return property->field.type == GD(OBJECT) && !gd_true(*slot) ? GD_NULL : *slot;
    }
    if (property->is_watched) {
        watch(self, *slot, arguments[0]);
    }
    gd_keep(slot, arguments[0]);
    self->revision++;
    if (property->changed) {
        property->changed(self);
    }
    return GD_NULL;
}

static GDExtensionCallError read_arguments(const gd_method *method, bool is_2d,
                                           const GDExtensionConstVariantPtr *given, size_t count,
                                           gd_value *arguments) {
    const size_t most = gd_argument_count(method);
    const size_t least = most - gd_has_optional_argument(method);
    if (count > most) {
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, (int32_t)most};
    }
    if (count < least) {
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, (int32_t)least};
    }
    for (size_t i = 0; i < count; i++) {
        arguments[i] = *(const gd_value *)given[i];
        if (!gd_accept(&method->arguments[i], is_2d, &arguments[i])) {
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                          (int32_t)gd_resolve(method->arguments[i].type, is_2d)};
        }
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

void gd_dispatch(void *entry, GDExtensionClassInstancePtr self,
                 const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                 GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const gd_scope scope = gd_open();
    gd_value arguments[GD_MAX_ARGUMENTS] = {0};
    const gd_method *method = &((const gd_entry *)entry)->method;
    const bool is_2d = ((gd_instance *)self)->is_2d;
    *error = read_arguments(method, is_2d, given, (size_t)count, arguments);
    if (error->error == GDEXTENSION_CALL_OK) {
        gd_keep(result, gd_as(run(entry, self, arguments), gd_resolve(method->result, is_2d)));
    }
    gd_close(scope);
}

/// `native` holds a value of `type` already.
static void assign_native(void *native, gd_type type, gd_value value) {
    if (type == GD(NIL)) {
        gd_keep(native, value);
    } else if (type == GD(OBJECT) && gd_is_a(value, "RefCounted")) {
        gd.ref_set_object(native, gd_to_object(value));
    } else if (type == GD(OBJECT)) {
        *(GDExtensionObjectPtr *)native = gd_to_object(value);
    } else {
        const GDExtensionPtrDestructor destroy = gd.variant_get_ptr_destructor(type);
        if (destroy) {
            destroy(native);
        }
        value = gd_as(value, type);
        gd.get_variant_to_type_constructor(type)(native, &value);
    }
}

void gd_dispatch_native(void *entry, GDExtensionClassInstancePtr self,
                        const GDExtensionConstTypePtr *given, GDExtensionTypePtr result) {
    const gd_scope scope = gd_open();
    const gd_method *method = &((const gd_entry *)entry)->method;
    const bool is_2d = ((gd_instance *)self)->is_2d; // The call may free `self`.
    gd_value arguments[GD_MAX_ARGUMENTS] = {0};
    bool is_good = true;
    for (size_t i = 0; is_good && i < gd_argument_count(method); i++) {
        const gd_field *field = &method->arguments[i];
        arguments[i] = given[i] ? gd_from(gd_resolve(field->type, is_2d), given[i]) : GD_NULL;
        is_good = gd_accept(field, is_2d, &arguments[i]) ||
                  GD_ERROR("%s is of the wrong class", field->name);
    }
    const gd_value value = is_good ? run(entry, self, arguments) : GD_NULL;
    if (result && method->result != GD(NIL)) {
        assign_native(result, gd_resolve(method->result, is_2d), value);
    }
    gd_close(scope);
}
