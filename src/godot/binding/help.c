// Writes a class's tables as the XML of Godot's class reference.
#include "help.h"
#include "fields.h"

#define APPEND(page, ...) GD_CALL(page, "append", gd_string(gd_format(__VA_ARGS__)))

static const char *escaped(const char *text) {
    return gd_text(gd_call(gd_string(text), "xml_escape"));
}

static const char *type_name(const gd_field *field, bool is_2d) {
    if (field->type == GD(NIL)) {
        return "void";
    }
    return field->type == GD(OBJECT) ? field->detail : gd_type_name(gd_resolve(field->type, is_2d));
}

static void write_method(gd_value page, const gd_method *method, bool is_2d) {
    APPEND(page, "<method name=\"%s\"><return type=\"%s\"/>", method->name,
           type_name(&(gd_field){.type = method->result, .detail = "Object"}, is_2d));
    for (size_t i = 0; i < gd_argument_count(method); i++) {
        APPEND(page, "<param index=\"%d\" name=\"%s\" type=\"%s\"/>", (int)i,
               method->arguments[i].name, type_name(&method->arguments[i], is_2d));
    }
    APPEND(page, "<description>%s</description></method>", escaped(method->help));
}

void gd_publish_help(const gd_class *class, bool is_2d) {
    const gd_value page = gd_empty(GD(PACKED_STRING_ARRAY));
    APPEND(page,
           "<class name=\"%s\" inherits=\"%s\"><brief_description>%s</brief_description>"
           "<description>%s</description><methods>",
           class->name, class->parent, escaped(class->brief), escaped(class->help));
    for (const gd_method *const *table = class->methods; *table; table++) {
        for (const gd_method *method = *table; method->name; method++) {
            if (method->help) {
                write_method(page, method, is_2d);
            }
        }
    }
    APPEND(page, "</methods><members>");
    for (const gd_property *property = class->properties; property && property->help; property++) {
        APPEND(page, "<member name=\"%s\" type=\"%s\" setter=\"\" getter=\"\">%s</member>",
               property->field.name, type_name(&property->field, is_2d), escaped(property->help));
    }
    APPEND(page, "</members><signals>");
    for (const gd_signal *signal = class->signals; signal && signal->name; signal++) {
        APPEND(page, "<signal name=\"%s\">%s<description>%s</description></signal>", signal->name,
               signal->has_event ? "<param index=\"0\" name=\"event\" type=\"Dictionary\"/>" : "",
               escaped(signal->help));
    }
    APPEND(page, "</signals></class>");

    const GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load =
        (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)gd.find(
            "editor_help_load_xml_from_utf8_chars");
    load(gd_text(gd_in_dimension(gd_text(GD_CALL(gd_string(""), "join", page)), is_2d)));
}
