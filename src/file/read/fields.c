// Reading a scene's fields.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

enum { MAX_FIELDS = 1024 };

#define MEMBER(member) BW_MEMBER(bw_model_field, member)
#define FORCES "acceleration pull drag time_scale"
#define FILTERS "bullet bullets team except_team"

const bw_keys bw_field_keys = {
    "field",
    (const bw_rule[]){
        {"sphere", BW_OTHER},
        {"box", BW_OTHER},
        BW_TRAJECTORY_RULES(bw_model_field),
        {"spin", MEMBER(trajectory.spin), BW_MAP(bw_spin_keys)},
        {"move", MEMBER(trajectory.move), BW_MAP(bw_move_keys)},
        {"acceleration", MEMBER(def.acceleration), BW_VECTOR},
        {"pull", MEMBER(def.pull), BW_NUMBER(bw_any_number)},
        {"drag", MEMBER(def.drag), BW_NUMBER(bw_not_negative)},
        {"time_scale", MEMBER(def.time_scale), BW_NUMBER(bw_time_scale_number)},
        {"change", BW_OTHER},
        {"bullet", MEMBER(order.filter.type), BW_REFERENCE(BW_SECTION_BULLETS)},
        {"bullets", BW_OTHER},
        {"team", MEMBER(order.filter.team), BW_NUMBER(bw_team_number)},
        {"except_team", MEMBER(order.filter.except_team), BW_NUMBER(bw_team_number)},
        {0},
    },
    NULL};

/// A field has one filter. Its `change` may hold that, as any other does, where it narrows nothing
/// else.
static void read_field_change(bw_file_reader *reader, const bw_yaml *node, bw_model_field *field) {
    static const char *const regions[] = {"sphere",           "box", "capsule", "plane",
                                          "include_inactive", NULL};
    static const char *const filters[] = {"bullet", "bullets", "team", "except_team", NULL};
    const bw_yaml *change = bw_yaml_get(node, "change");
    bw_read_none_of(reader, change, regions, "a field's 'change'");
    if (bw_has_any_key(node, FORCES " " FILTERS)) {
        bw_read_none_of(reader, change, filters,
                        "the 'change' alone here: put it beside 'change', or use two fields");
    }
    bw_read_order(reader, change, BW_MAX_FIELD_TYPES, &field->order);
    field->def.change = &field->order.effects;
}

static void read_field(bw_file_reader *reader, const bw_yaml *node, bw_model_field *field) {
    *field = (bw_model_field){bw_field_def_default(), bw_model_order_default(),
                              bw_trajectory_default(), node->place};
    if (!bw_read_map(reader, node, "fields", &bw_field_keys, field)) {
        return;
    }
    bw_read_shape(reader, node, false, &field->def.shape);
    bw_filter *filter = &field->order.filter;
    bw_read_filter_types(reader, node, BW_MAX_FIELD_TYPES, filter);
    if (bw_yaml_get(node, "change")) {
        read_field_change(reader, node, field);
    } else if (!bw_has_any_key(node, FORCES)) {
        bw_mistake(reader->mistakes, node->place,
                   "a field needs an 'acceleration', a 'pull', a 'drag', a 'time_scale' or a "
                   "'change'");
    }
    if (filter->type_count + filter->type.generation > BW_MAX_FIELD_TYPES) {
        bw_mistake(reader->mistakes, node->place, "a field names too many bullets: the limit is %d",
                   BW_MAX_FIELD_TYPES);
    }
    const uint32_t names = BW_USES(PARAMETER) | BW_USES(RANDOM);
    const bw_holders holders[] = {
        BW_SCENE_HOLDERS(&field->trajectory.move, 1, names | BW_USES(TIME)),
        BW_SCENE_HOLDERS(field, 1, names)};
    (void)bw_take_formulas(reader, holders, sizeof holders / sizeof *holders);
    bw_check_rotation_keys(reader, node);
    if (field->def.shape.kind == BW_SHAPE_NONE && !bw_yaml_get(node, "pull")) {
        bw_warn_no_effect(reader, node, "position velocity move",
                          "on a field with no shape and no 'pull'");
    }
    if (field->def.shape.kind != BW_SHAPE_BOX) {
        bw_warn_no_effect(reader, node, "rotation spin",
                          "on a field that is no 'box'; it does not turn the 'acceleration'");
    }
}

void bw_read_fields(bw_file_reader *reader, const bw_yaml *node) {
    bw_model_scene *scene = &reader->file->scene;
    scene->field_count = bw_read_length(reader, node, "fields", BW_YAML_LIST, MAX_FIELDS);
    scene->fields = bw_read_take(reader, node, scene->field_count, sizeof *scene->fields);
    for (uint32_t i = 0, changes = 0; i < scene->field_count && !bw_read_failed(reader); i++) {
        read_field(reader, &node->items[i], &scene->fields[i]);
        changes += scene->fields[i].def.change != NULL;
        if (changes > BW_MAX_CHANGE_FIELDS) {
            bw_mistake(reader->mistakes, node->items[i].place,
                       "too many fields have a 'change': the limit is %d", BW_MAX_CHANGE_FIELDS);
        }
    }
}
