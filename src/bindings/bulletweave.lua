-- bulletweave for LuaJIT and LÖVE. MIT licence.
-- src/bindings/generate makes bulletweave.lua from bulletweave.lua.in and the C headers, which
-- hold the contracts.
--
--     local bw = require("bulletweave").load()
--
-- bw_world_step is then bw.world_step, and BW_OK is bw.OK. Types keep their C names, for ffi.new.
local ffi = require("ffi")

ffi.cdef([[
void *malloc(size_t size);
void free(void *memory);
typedef uint32_t bw_bool;
typedef uint32_t bw_result;
typedef uint32_t bw_simd;
typedef uint32_t bw_field;
typedef uint32_t bw_axis;
typedef uint32_t bw_ease;
typedef uint32_t bw_layer_kind;
typedef uint32_t bw_shape_kind;
typedef uint32_t bw_trigger;
typedef uint32_t bw_heading;
typedef uint32_t bw_side;
typedef uint32_t bw_measure;
typedef uint32_t bw_culling;
typedef uint32_t bw_facing;
typedef uint32_t bw_outcome;
typedef uint32_t bw_death_cause;
typedef uint32_t bw_impact_action;
typedef uint32_t bw_full_policy;
typedef uint32_t bw_file_list;
typedef uint32_t bw_debug_kind;
typedef uint32_t bw_aim;
typedef uint32_t bw_until;
typedef uint32_t bw_layout;
typedef uint32_t bw_color_format;
typedef uint32_t bw_cue_kind;
typedef struct bw_world bw_world;
typedef struct bw_vec3 bw_vec3;
typedef struct bw_quat bw_quat;
typedef struct bw_transform bw_transform;
typedef struct bw_bullet_id bw_bullet_id;
typedef struct bw_attack_id bw_attack_id;
typedef struct bw_emitter_id bw_emitter_id;
typedef struct bw_target_id bw_target_id;
typedef struct bw_part_id bw_part_id;
typedef struct bw_beam_id bw_beam_id;
typedef struct bw_field_id bw_field_id;
typedef struct bw_bullet_type_id bw_bullet_type_id;
typedef struct bw_pattern_id bw_pattern_id;
typedef struct bw_emitter_type_id bw_emitter_type_id;
typedef struct bw_mesh_id bw_mesh_id;
typedef struct bw_parameter_id bw_parameter_id;
typedef struct bw_error bw_error;
typedef struct bw_workers bw_workers;
typedef struct bw_aim_def bw_aim_def;
typedef struct bw_aim_solution bw_aim_solution;
typedef struct bw_variation bw_variation;
typedef struct bw_key bw_key;
typedef struct bw_amount bw_amount;
typedef struct bw_path bw_path;
typedef struct bw_layer bw_layer;
typedef struct bw_pattern_def bw_pattern_def;
typedef struct bw_pattern_info bw_pattern_info;
typedef struct bw_fire_def bw_fire_def;
typedef struct bw_attack_state bw_attack_state;
typedef struct bw_beam_def bw_beam_def;
typedef struct bw_beam_state bw_beam_state;
typedef struct bw_shape bw_shape;
typedef struct bw_mesh_def bw_mesh_def;
typedef struct bw_filter bw_filter;
typedef struct bw_trailed_bullet bw_trailed_bullet;
typedef struct bw_trailed_page bw_trailed_page;
typedef struct bw_cast bw_cast;
typedef struct bw_cast_hit bw_cast_hit;
typedef struct bw_effects bw_effects;
typedef struct bw_change bw_change;
typedef struct bw_pierce bw_pierce;
typedef struct bw_bounce bw_bounce;
typedef struct bw_steering bw_steering;
typedef struct bw_explosion bw_explosion;
typedef struct bw_child bw_child;
typedef struct bw_edges bw_edges;
typedef struct bw_shootable bw_shootable;
typedef struct bw_falloff bw_falloff;
typedef struct bw_bullet_traits bw_bullet_traits;
typedef struct bw_look bw_look;
typedef struct bw_bullet_def bw_bullet_def;
typedef struct bw_hit_event bw_hit_event;
typedef struct bw_death_event bw_death_event;
typedef struct bw_attack_end_event bw_attack_end_event;
typedef struct bw_volley_event bw_volley_event;
typedef struct bw_graze_event bw_graze_event;
typedef struct bw_explosion_event bw_explosion_event;
typedef struct bw_break_event bw_break_event;
typedef struct bw_events bw_events;
typedef struct bw_host_cast bw_host_cast;
typedef struct bw_impact bw_impact;
typedef struct bw_hooks bw_hooks;
typedef struct bw_interrupt bw_interrupt;
typedef struct bw_world_def bw_world_def;
typedef struct bw_stats bw_stats;
typedef struct bw_file bw_file;
typedef struct bw_file_error bw_file_error;
typedef struct bw_assets bw_assets;
typedef struct bw_file_property bw_file_property;
typedef struct bw_file_bullet bw_file_bullet;
typedef struct bw_load_report bw_load_report;
typedef struct bw_bulletml bw_bulletml;
typedef struct bw_bulletml_runner bw_bulletml_runner;
typedef struct bw_bulletml_pattern_id bw_bulletml_pattern_id;
typedef struct bw_bulletml_emitter_id bw_bulletml_emitter_id;
typedef struct bw_bulletml_info bw_bulletml_info;
typedef struct bw_bulletml_runner_def bw_bulletml_runner_def;
typedef struct bw_bulletml_label bw_bulletml_label;
typedef struct bw_bulletml_pattern_def bw_bulletml_pattern_def;
typedef struct bw_bulletml_start_def bw_bulletml_start_def;
typedef struct bw_bulletml_emitter_state bw_bulletml_emitter_state;
typedef struct bw_bulletml_stats bw_bulletml_stats;
typedef struct bw_shot bw_shot;
typedef struct bw_bullet_state bw_bullet_state;
typedef struct bw_target_def bw_target_def;
typedef struct bw_target_state bw_target_state;
typedef struct bw_part_def bw_part_def;
typedef struct bw_part_state bw_part_state;
typedef struct bw_crowd bw_crowd;
typedef struct bw_agent_id bw_agent_id;
typedef struct bw_crowd_def bw_crowd_def;
typedef struct bw_agent_def bw_agent_def;
typedef struct bw_agent_state bw_agent_state;
typedef struct bw_debug_line bw_debug_line;
typedef struct bw_phase bw_phase;
typedef struct bw_emitter_def bw_emitter_def;
typedef struct bw_emitter_state bw_emitter_state;
typedef struct bw_field_def bw_field_def;
typedef struct bw_forecast_def bw_forecast_def;
typedef struct bw_forecast_shape bw_forecast_shape;
typedef struct bw_forecast_touch bw_forecast_touch;
typedef struct bw_path_point bw_path_point;
typedef struct bw_plane bw_plane;
typedef struct bw_view bw_view;
typedef struct bw_range bw_range;
typedef struct bw_ranges bw_ranges;
typedef struct bw_trails bw_trails;
typedef struct bw_trail_id bw_trail_id;
typedef struct bw_trails_def bw_trails_def;
typedef struct bw_trail_style bw_trail_style;
typedef struct bw_trail_vertex bw_trail_vertex;
typedef struct bw_trail_mesh bw_trail_mesh;
typedef struct bw_trail_stats bw_trail_stats;
typedef struct bw_gpu bw_gpu;
typedef struct bw_vulkan_def bw_vulkan_def;
typedef struct bw_vulkan_range bw_vulkan_range;
typedef struct bw_gpu_def bw_gpu_def;
typedef struct bw_gpu_counters bw_gpu_counters;
typedef struct bw_gpu_model bw_gpu_model;
typedef struct bw_gpu_draw bw_gpu_draw;
typedef struct bw_gpu_draws bw_gpu_draws;
typedef struct bw_gpu_bullet bw_gpu_bullet;
typedef struct bw_scene bw_scene;
typedef struct bw_cue bw_cue;
typedef struct bw_scene_def bw_scene_def;
typedef struct bw_preview bw_preview;
typedef struct bw_threads bw_threads;
typedef struct bw_threads_def bw_threads_def;
typedef void bw_error_fn(void *context, const bw_error *error);
typedef void bw_task_fn(void *data);
typedef void *bw_workers_start_fn(void *context, bw_task_fn *task, void *data, uint32_t count);
typedef void bw_workers_wait_fn(void *context, void *handle);
typedef void bw_hooks_cast_fn(void *context, bw_host_cast *casts, uint32_t count);
typedef void bw_hooks_impact_fn(void *context, bw_impact *impacts, uint32_t count);
typedef uint64_t bw_hooks_clock_fn(void *context);
typedef void bw_interrupt_call_fn(void *context);
typedef const void *bw_assets_open_fn(void *context, const char *path, size_t *size);
typedef void bw_assets_close_fn(void *context, const void *bytes);
typedef void *bw_gl_loader_fn(const char *name);
typedef void *bw_vk_loader_fn(void *instance, const char *name);
typedef void *bw_vk_submit_fn(void *context, void *command_buffer);
typedef bw_bool bw_scene_def_on_cue_fn(void *context, const bw_cue *cue);
typedef void bw_scene_def_on_refusal_fn(void *context, const bw_file_error *warning);
typedef void bw_scene_def_steer_fn(void *context, bw_vec3 *position);
struct bw_vec3 {
    float x;
    float y;
    float z;
};
struct bw_quat {
    float x;
    float y;
    float z;
    float w;
};
struct bw_transform {
    bw_vec3 position;
    bw_quat rotation;
};
struct bw_bullet_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_attack_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_emitter_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_target_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_part_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_beam_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_field_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_bullet_type_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_pattern_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_emitter_type_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_mesh_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_parameter_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_error {
    uint32_t code;
    char message[508];
};
struct bw_workers {
    bw_workers_start_fn *start;
    bw_workers_wait_fn *wait;
    void *context;
    uint32_t count;
    uint32_t reserved[3];
};
struct bw_aim_def {
    bw_vec3 origin;
    bw_vec3 shooter_velocity;
    bw_vec3 acceleration;
    float speed;
    bw_vec3 target_position;
    bw_vec3 target_velocity;
    bw_vec3 target_acceleration;
    bw_bool lob;
    float drag;
    uint32_t reserved[7];
};
struct bw_aim_solution {
    bw_vec3 direction;
    bw_vec3 point;
    float time;
    bw_bool intercepts;
    uint32_t reserved[4];
};
struct bw_variation {
    uint32_t field;
    uint32_t cycle;
    double per_volley;
    double random;
    double per_parameter;
    bw_parameter_id parameter;
    uint32_t reserved[4];
};
struct bw_key {
    double time;
    double value;
    uint32_t ease;
    uint32_t reserved;
};
struct bw_amount {
    double start;
    double speed;
    double accel;
    double wait;
    double loop;
    double final_speed;
    double ease_time;
    double wave_amplitude;
    double wave_period;
    double wave_phase;
    const bw_key *keys;
    uint32_t key_count;
    uint32_t reserved[5];
};
struct bw_path {
    bw_vec3 start;
    bw_vec3 direction;
};
struct bw_layer {
    uint32_t kind;
    uint32_t count;
    bw_amount amount;
    double spread;
    double active_from;
    double active_to;
    bw_vec3 axis;
    bw_vec3 offset;
    uint32_t cells[3];
    uint32_t sides;
    bw_vec3 stretch;
    bw_vec3 stretch_speed;
    bw_vec3 stretch_accel;
    bw_bool resize;
    float ramp_first;
    float ramp_last;
    float scatter;
    uint32_t stride;
    const float *starts;
    const float *directions;
    const bw_bullet_type_id *bullets;
    const bw_variation *variations;
    uint32_t bullet_count;
    uint32_t variation_count;
    uint32_t reserved[10];
    const char *formulas;
    const uint32_t *colors;
    uint32_t color_count;
    bw_bool gradient;
};
struct bw_pattern_def {
    const char *name;
    const bw_layer *layers;
    const bw_pattern_def *fork;
    uint32_t layer_count;
    uint32_t fork_count;
    bw_bullet_type_id bullet;
    double release;
    uint32_t reserved[6];
    const char *formulas;
};
struct bw_pattern_info {
    const char *name;
    uint32_t bullets;
    uint32_t nodes;
    uint32_t reserved[8];
};
struct bw_fire_def {
    bw_transform transform;
    bw_vec3 velocity;
    bw_target_id attach_to;
    bw_part_id attach_part;
    bw_target_id shooter;
    bw_target_id target;
    bw_part_id target_part;
    uint64_t user_data;
    double age;
    uint32_t team;
    uint32_t volley;
    float time_scale;
    bw_bool has_time_scale;
    uint32_t reserved[4];
    uint32_t seed;
    bw_bool sweeps_age;
};
struct bw_attack_state {
    bw_pattern_id pattern;
    bw_target_id attached_to;
    uint64_t user_data;
    double age;
    double time_scale;
    bw_transform transform;
    uint32_t bullets;
    uint32_t reserved[8];
};
struct bw_beam_def {
    double warning;
    double duration;
    double turn;
    double tail;
    bw_vec3 axis;
    float length;
    float radius;
    float damage;
    uint32_t hurts;
    uint32_t stopped_by;
    uint32_t color;
    bw_bool by_part;
    bw_bool grazes;
    uint32_t reserved[7];
};
struct bw_beam_state {
    bw_beam_def def;
    bw_bullet_id head;
    bw_target_id attached_to;
    bw_target_id stopped_on;
    uint64_t user_data;
    double age;
    bw_vec3 from;
    bw_vec3 to;
    bw_vec3 normal;
    uint32_t team;
    bw_bool burning;
    uint32_t reserved[9];
};
struct bw_shape {
    uint32_t kind;
    float radius;
    bw_vec3 size;
    bw_vec3 from;
    bw_vec3 to;
    bw_vec3 normal;
    bw_mesh_id mesh;
    bw_bool hollow;
    uint32_t reserved[3];
};
struct bw_mesh_def {
    const char *name;
    const float *positions;
    const uint32_t *indices;
    uint32_t stride;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t reserved[7];
};
struct bw_filter {
    bw_shape region;
    bw_bullet_type_id type;
    bw_attack_id attack;
    bw_transform transform;
    uint32_t team;
    uint32_t except_team;
    bw_bool include_inactive;
    const bw_bullet_type_id *types;
    uint32_t type_count;
    uint32_t reserved[5];
};
struct bw_trailed_bullet {
    bw_bullet_id bullet;
    double age;
    bw_vec3 position;
    float time_scale;
    uint32_t trail;
    uint32_t wrap;
    uint32_t reflect;
    uint32_t edges_met;
    bw_bool has_become;
    uint32_t reserved[3];
};
struct bw_trailed_page {
    bw_trailed_bullet *bullets;
    uint32_t capacity;
    uint32_t count;
    uint64_t cursor;
    uint32_t reserved[4];
};
struct bw_cast {
    bw_vec3 from;
    bw_vec3 to;
    float radius;
    uint32_t groups;
    bw_target_id shooter;
    uint32_t team;
    float steps_ago;
    uint32_t reserved[4];
};
struct bw_cast_hit {
    bw_target_id target;
    bw_part_id part;
    uint64_t target_user_data;
    uint64_t part_user_data;
    bw_vec3 point;
    bw_vec3 normal;
    float fraction;
    uint32_t reserved[5];
};
struct bw_effects {
    uint32_t aim;
    float turn;
    float speed;
    float over;
    bw_pattern_id fire;
    uint32_t heading;
    uint32_t groups;
    float inherit;
    bw_bullet_type_id become;
    bw_bool end;
    uint32_t reserved[8];
};
struct bw_change {
    uint32_t trigger;
    uint32_t count;
    double at;
    double every;
    uint32_t groups;
    float within;
    bw_effects effects;
    uint32_t reserved[8];
};
struct bw_pierce {
    uint32_t count;
    float keep;
    double delay;
    bw_bool by_part;
    uint32_t reserved[3];
};
struct bw_bounce {
    uint32_t count;
    float keep;
    float scatter;
    float friction;
    uint32_t parried_by;
    bw_bool hurts_shooter;
    uint32_t reserved[2];
};
struct bw_steering {
    float thrust;
    float min_speed;
    float max_speed;
    float turn;
    float homing;
    uint32_t homing_groups;
    float homing_range;
    float lead;
    bw_bool homes_on_shooter;
    uint32_t reserved[3];
};
struct bw_explosion {
    float radius;
    float damage;
    float edge;
    bw_bool on_impact;
    bw_bool on_lifetime;
    bw_bool cover;
    bw_bool hurts_shooter;
    uint32_t reserved[1];
};
struct bw_child {
    bw_pattern_id pattern;
    uint32_t trigger;
    uint32_t heading;
    double delay;
    double every;
    uint32_t count;
    uint32_t groups;
    float inherit;
    uint32_t reserved[5];
};
struct bw_edges {
    uint32_t wrap;
    uint32_t reflect;
    uint32_t count;
};
struct bw_shootable {
    uint32_t group;
    float health;
};
struct bw_falloff {
    uint32_t by;
    float from;
    float to;
    float keep;
};
struct bw_bullet_traits {
    bw_edges edges;
    bw_shootable shootable;
    bw_falloff falloff;
    uint32_t reserved[23];
};
struct bw_look {
    float draw_order;
    float fade_in;
    float fade_out;
    float spin;
    uint32_t reserved[8];
};
struct bw_bullet_def {
    const char *name;
    const bw_child *children;
    uint64_t user_data;
    double lifetime;
    uint32_t child_count;
    float radius;
    float damage;
    uint32_t hurts;
    uint32_t stopped_by;
    bw_bool sticks;
    uint32_t culling;
    bw_vec3 acceleration;
    float drag;
    bw_vec3 size;
    uint32_t color;
    uint32_t facing;
    float stretch;
    uint32_t trail;
    bw_pierce pierce;
    bw_bounce bounce;
    bw_steering steering;
    bw_explosion explosion;
    float hitbox_length;
    uint32_t change_count;
    const bw_change *changes;
    const bw_bullet_traits *traits;
    uint32_t reserved[6];
    const char *formulas;
    const bw_look *look;
};
struct bw_hit_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    bw_beam_id beam;
    bw_target_id target;
    bw_part_id part;
    uint64_t user_data;
    uint64_t target_user_data;
    uint64_t part_user_data;
    bw_vec3 point;
    bw_vec3 normal;
    bw_vec3 velocity;
    float time;
    float damage;
    uint32_t outcome;
    uint32_t step;
    float part_damage;
    bw_bullet_id victim;
};
struct bw_death_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    uint64_t user_data;
    bw_vec3 position;
    float time;
    uint32_t cause;
    uint32_t step;
    uint32_t reserved[4];
};
struct bw_attack_end_event {
    bw_attack_id attack;
    bw_pattern_id pattern;
    uint64_t user_data;
    float time;
    uint32_t step;
    uint32_t reserved[2];
};
struct bw_volley_event {
    bw_emitter_id emitter;
    bw_bullet_id parent;
    bw_attack_id attack;
    bw_pattern_id pattern;
    bw_bullet_id bullet;
    uint64_t user_data;
    bw_transform transform;
    float time;
    uint32_t volley;
    bw_beam_id beam;
    uint32_t step;
    uint32_t reserved[6];
};
struct bw_graze_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    bw_target_id target;
    uint64_t user_data;
    uint64_t target_user_data;
    bw_vec3 position;
    float time;
    bw_beam_id beam;
    uint32_t step;
    uint32_t reserved[1];
};
struct bw_explosion_event {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    uint64_t user_data;
    bw_vec3 position;
    float radius;
    float time;
    uint32_t step;
    uint32_t reserved[2];
};
struct bw_break_event {
    bw_target_id target;
    bw_part_id part;
    uint64_t target_user_data;
    uint64_t part_user_data;
    float time;
    uint32_t step;
    uint32_t reserved[2];
};
struct bw_events {
    const bw_hit_event *hits;
    const bw_death_event *deaths;
    const bw_attack_end_event *attack_ends;
    const bw_volley_event *volleys;
    const bw_graze_event *grazes;
    const bw_explosion_event *explosions;
    const bw_break_event *breaks;
    const void *reserved_arrays[5];
    uint32_t hit_count;
    uint32_t death_count;
    uint32_t attack_end_count;
    uint32_t volley_count;
    uint32_t graze_count;
    uint32_t explosion_count;
    uint32_t break_count;
    uint32_t missed;
    bw_vec3 origin_shift;
    uint32_t reserved[5];
};
struct bw_host_cast {
    bw_bullet_id bullet;
    bw_target_id target;
    uint64_t target_user_data;
    bw_vec3 from;
    bw_vec3 to;
    float radius;
    bw_bool hit;
    uint64_t part_user_data;
    float fraction;
    bw_vec3 point;
    bw_vec3 normal;
    uint32_t reserved[5];
};
struct bw_impact {
    bw_hit_event hit;
    uint32_t action;
    bw_vec3 velocity;
    uint32_t reserved[4];
};
struct bw_hooks {
    bw_hooks_cast_fn *cast;
    bw_hooks_impact_fn *impact;
    bw_hooks_clock_fn *clock;
    void *context;
    void *reserved[4];
};
struct bw_interrupt {
    bw_interrupt_call_fn *call;
    void *context;
    double delay;
    double every;
    uint32_t reserved[4];
};
struct bw_world_def {
    uint32_t max_bullets;
    uint32_t max_attacks;
    uint32_t max_nodes;
    uint32_t max_emitters;
    uint32_t max_targets;
    uint32_t max_parts;
    uint32_t max_beams;
    uint32_t max_bullet_types;
    uint32_t max_patterns;
    uint32_t max_emitter_types;
    uint32_t max_meshes;
    uint32_t max_definition_bytes;
    uint32_t max_hit_events;
    uint32_t max_death_events;
    uint32_t max_other_events;
    uint32_t max_child_attacks;
    uint32_t max_contacts;
    uint32_t max_rounds;
    uint32_t when_full;
    uint32_t simd;
    uint64_t seed;
    bw_workers workers;
    bw_hooks hooks;
    bw_error_fn *on_error;
    void *error_context;
    bw_vec3 forward;
    bw_vec3 up;
    bw_bool has_bounds;
    bw_vec3 bounds_min;
    bw_vec3 bounds_max;
    uint32_t max_passages;
    uint32_t max_fields;
    uint32_t reserved[11];
    uint32_t max_history;
    uint32_t max_fading;
};
struct bw_stats {
    uint32_t bullets;
    uint32_t attacks;
    uint32_t nodes;
    uint32_t emitters;
    uint32_t targets;
    uint32_t parts;
    uint32_t beams;
    uint32_t bullet_types;
    uint32_t patterns;
    uint32_t emitter_types;
    uint32_t meshes;
    uint32_t definition_bytes;
    uint32_t moved;
    uint32_t candidates;
    uint32_t contacts;
    uint32_t rounds;
    uint32_t waiting;
    uint32_t refused;
    uint64_t prepare_ns;
    uint64_t motion_ns;
    uint64_t resolve_ns;
    uint32_t reserved[15];
    uint32_t fading;
};
struct bw_file_error {
    uint32_t code;
    uint32_t line;
    uint32_t column;
    uint32_t reserved[5];
    char file[512];
    char message[512];
    char text[1088];
};
struct bw_assets {
    bw_assets_open_fn *open;
    bw_assets_close_fn *close;
    void *context;
    void *reserved[3];
};
struct bw_file_property {
    const char *key;
    const char *value;
};
struct bw_file_bullet {
    const char *name;
    const bw_file_property *user;
    uint32_t user_count;
    uint32_t color;
    uint32_t reserved[6];
};
struct bw_load_report {
    uint32_t changed;
    uint32_t removed;
    bw_bool renumbered;
    uint32_t reserved[13];
    char text[1024];
};
struct bw_bulletml_pattern_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_bulletml_emitter_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_bulletml_info {
    const char **labels;
    const bw_file_error *warning;
    uint32_t label_count;
    uint32_t warning_count;
    uint32_t top_actions;
    uint32_t stack_size;
    bw_bool horizontal;
    uint32_t reserved[7];
};
struct bw_bulletml_runner_def {
    uint32_t max_scripts;
    uint32_t max_emitters;
    uint32_t max_patterns;
    uint32_t stack_size;
    uint32_t max_operations;
    uint32_t reserved[11];
};
struct bw_bulletml_label {
    const char *label;
    bw_bullet_type_id bullet;
};
struct bw_bulletml_pattern_def {
    const bw_bulletml *file;
    const bw_bulletml_label *labels;
    bw_bullet_type_id bullet;
    uint32_t label_count;
    uint32_t reserved[9];
};
struct bw_bulletml_start_def {
    bw_vec3 position;
    bw_vec3 right;
    bw_vec3 down;
    bw_vec3 aim;
    double scale;
    double rank;
    double rand_min;
    double rand_max;
    double delay;
    uint64_t user_data;
    bw_target_id attach_to;
    bw_target_id target;
    bw_target_id shooter;
    uint32_t team;
    bw_bool has_aim;
    uint32_t reserved[10];
};
struct bw_bulletml_emitter_state {
    bw_vec3 position;
    bw_bool firing;
    double rank;
    uint32_t reserved[10];
};
struct bw_bulletml_stats {
    uint32_t scripts;
    uint32_t emitters;
    uint32_t patterns;
    uint32_t refused;
    uint32_t runaways;
    uint32_t reserved[11];
};
struct bw_shot {
    bw_vec3 position;
    bw_vec3 velocity;
    uint64_t user_data;
    bw_target_id shooter;
    bw_target_id target;
    uint32_t team;
    uint32_t seed;
    float age;
    uint32_t reserved[1];
};
struct bw_bullet_state {
    bw_bullet_type_id type;
    bw_attack_id attack;
    bw_target_id stuck_to;
    uint64_t user_data;
    double age;
    bw_vec3 position;
    bw_vec3 velocity;
    bw_quat rotation;
    float radius;
    uint32_t team;
    uint32_t pierces;
    uint32_t bounces;
    bw_bool active;
    bw_bool landed;
    float hitbox_length;
    bw_vec3 heading;
    uint32_t reserved[4];
};
struct bw_target_def {
    bw_shape shape;
    uint64_t user_data;
    bw_transform transform;
    uint32_t groups;
    uint32_t team;
    float health;
    float graze_radius;
    float scale;
    bw_bool graze_on_entry;
    float graze_every;
    float recovery;
    uint32_t reserved[5];
};
struct bw_target_state {
    bw_shape shape;
    uint64_t user_data;
    double damage;
    bw_transform transform;
    bw_vec3 velocity;
    bw_vec3 bounds_center;
    float bounds_radius;
    float health;
    float graze_radius;
    uint32_t groups;
    uint32_t team;
    uint32_t part_count;
    bw_bool enabled;
    bw_vec3 start_position;
    float scale;
    float invulnerable;
    uint32_t reserved[3];
};
struct bw_part_def {
    bw_shape shape;
    uint64_t user_data;
    bw_transform transform;
    float health;
    float scale;
    uint32_t groups;
    float damage_share;
    uint32_t reserved[5];
};
struct bw_part_state {
    bw_shape shape;
    bw_target_id target;
    uint64_t user_data;
    double damage;
    bw_transform transform;
    float health;
    float scale;
    uint32_t groups;
    float damage_share;
    uint32_t reserved[5];
};
struct bw_agent_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_crowd_def {
    bw_workers workers;
    bw_error_fn *on_error;
    void *error_context;
    uint32_t max_agents;
    float move_rate;
    float turn_rate;
    float snap_distance;
    float hold_distance;
    bw_bool planar;
    bw_vec3 forward;
    bw_vec3 up;
    uint32_t simd;
    uint32_t reserved[11];
};
struct bw_agent_def {
    uint64_t user_data;
    bw_vec3 position;
    bw_vec3 heading;
    float scale;
    uint32_t reserved[7];
};
struct bw_agent_state {
    uint64_t user_data;
    bw_target_id target;
    bw_vec3 position;
    bw_vec3 heading;
    bw_vec3 goal;
    float scale;
    uint32_t reserved[8];
};
struct bw_debug_line {
    bw_vec3 from;
    bw_vec3 to;
    uint32_t color;
    uint32_t kind;
};
struct bw_phase {
    bw_emitter_type_id emitter;
    double duration;
    uint32_t count;
    uint32_t until;
    bw_parameter_id parameter;
    double threshold;
    const bw_effects *change;
    const bw_filter *filter;
    uint32_t reserved[2];
};
struct bw_emitter_def {
    const char *name;
    const bw_beam_def *beam;
    const bw_phase *phases;
    const bw_variation *variations;
    uint32_t phase_count;
    uint32_t variation_count;
    double delay;
    double angle;
    bw_vec3 offset;
    uint32_t count;
    bw_pattern_id pattern;
    bw_bullet_type_id bullet;
    double speed;
    double every;
    double turn;
    double rest;
    uint32_t burst;
    uint32_t aim;
    uint32_t aim_groups;
    bw_bool hold_aim;
    bw_bool follow;
    float inherit;
    bw_bool together;
    uint32_t loops;
    bw_vec3 move;
    uint32_t reserved[7];
    const char *formulas;
};
struct bw_emitter_state {
    bw_emitter_type_id type;
    bw_target_id attached_to;
    bw_target_id target;
    uint64_t user_data;
    uint64_t volleys;
    double age;
    double time_scale;
    bw_transform transform;
    uint32_t phase;
    uint32_t loop;
    uint32_t reserved[9];
};
struct bw_field_def {
    bw_shape shape;
    const bw_effects *change;
    const bw_bullet_type_id *types;
    uint32_t type_count;
    uint32_t team;
    uint32_t except_team;
    bw_transform transform;
    bw_vec3 acceleration;
    float pull;
    float drag;
    float time_scale;
    uint32_t reserved[8];
};
struct bw_forecast_def {
    void *memory;
    size_t memory_size;
    double seconds;
    double step;
    uint32_t reserved[8];
};
struct bw_forecast_shape {
    bw_shape shape;
    bw_transform transform;
    bw_vec3 velocity;
    uint32_t reserved[6];
};
struct bw_forecast_touch {
    bw_bullet_id bullet;
    bw_bullet_type_id type;
    uint64_t user_data;
    bw_vec3 position;
    bw_vec3 velocity;
    bw_vec3 point;
    float time;
    uint32_t reserved[4];
};
struct bw_path_point {
    bw_target_id target;
    bw_part_id part;
    bw_vec3 position;
    bw_vec3 velocity;
    bw_vec3 normal;
    float time;
    bw_bool jumped;
    uint32_t reserved[5];
};
struct bw_plane {
    bw_vec3 normal;
    float offset;
};
struct bw_view {
    uint32_t layout;
    uint32_t stride;
    uint32_t color_offset;
    uint32_t age_offset;
    uint32_t id_offset;
    uint32_t user_data_offset;
    float interpolation;
    bw_vec3 camera;
    bw_vec3 observer_velocity;
    bw_bool oldest_first;
    uint32_t plane_count;
    bw_plane planes[6];
    uint32_t color_format;
    uint32_t reserved[12];
};
struct bw_range {
    bw_bullet_type_id type;
    uint64_t user_data;
    uint32_t first;
    uint32_t count;
    uint32_t color;
    bw_bool colors_vary;
    uint32_t reserved[2];
};
struct bw_ranges {
    const bw_range *items;
    size_t count;
};
struct bw_trail_id {
    uint32_t index;
    uint32_t generation;
};
struct bw_trails_def {
    bw_workers workers;
    bw_error_fn *on_error;
    void *error_context;
    uint32_t max_trails;
    uint32_t max_points;
    uint32_t max_styles;
    uint32_t max_bullet_types;
    uint32_t simd;
    uint32_t reserved[11];
};
struct bw_trail_style {
    float spacing;
    float lifetime;
    float head_width;
    float tail_width;
    uint32_t head_color;
    uint32_t tail_color;
    uint32_t reserved[10];
};
struct bw_trail_vertex {
    bw_vec3 position;
    float u;
    float v;
    uint8_t color[4];
};
struct bw_trail_mesh {
    bw_trail_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_capacity;
    uint32_t index_capacity;
    bw_vec3 camera;
    bw_bool flat;
    bw_vec3 normal;
    uint32_t reserved[9];
};
struct bw_trail_stats {
    uint32_t trails;
    uint32_t vertices;
    uint32_t indices;
    uint32_t vertices_needed;
    uint32_t indices_needed;
    uint32_t refused;
    uint32_t reserved[10];
};
struct bw_vulkan_def {
    bw_vk_loader_fn *loader;
    void *instance;
    void *physical_device;
    void *device;
    bw_vk_submit_fn *submit;
    void *context;
    uint64_t pipeline_cache;
    uint32_t frames_in_flight;
    uint32_t reserved[9];
};
struct bw_vulkan_range {
    uint64_t buffer;
    uint64_t offset;
    uint64_t size;
};
struct bw_gpu_def {
    bw_gl_loader_fn *loader;
    uint32_t latency;
    uint32_t max_lag;
    uint32_t max_bullets;
    uint32_t max_attacks;
    uint32_t max_branches;
    uint32_t max_nodes;
    uint32_t max_moving_attacks;
    uint32_t max_pattern_bytes;
    uint32_t max_candidates;
    uint32_t max_hit_events;
    uint32_t max_death_events;
    uint32_t max_queued_hits;
    bw_bool takes_volleys;
    uint32_t reserved[15];
};
struct bw_gpu_counters {
    uint64_t wait_ns;
    uint32_t waits;
    uint32_t bullets;
    uint32_t attacks;
    uint32_t nodes;
    uint32_t step;
    uint32_t reported_step;
    uint32_t candidates;
    uint32_t held;
    uint32_t queued;
    uint32_t refused;
    uint32_t fading;
    uint32_t reserved[11];
};
struct bw_gpu_model {
    uint32_t count;
    uint32_t first;
    int32_t base_vertex;
    bw_bool indexed;
};
struct bw_gpu_draw {
    bw_bullet_type_id type;
    uint64_t user_data;
    uint32_t offset;
    uint32_t color;
    uint32_t reserved[4];
};
struct bw_gpu_draws {
    const bw_gpu_draw *items;
    size_t count;
};
struct bw_gpu_bullet {
    bw_bullet_id id;
    bw_bullet_state state;
};
struct bw_cue {
    const char *name;
    bw_fire_def fire;
    double delay;
    bw_pattern_id pattern;
    bw_emitter_type_id emitter;
    bw_bullet_type_id bullet;
    uint32_t kind;
    uint32_t index;
    bw_bulletml_start_def *bulletml;
    float time_scale;
    uint32_t reserved[5];
};
struct bw_scene_def {
    const char *pattern;
    bw_scene_def_on_cue_fn *on_cue;
    bw_scene_def_on_refusal_fn *on_refusal;
    void *context;
    const char *player;
    bw_scene_def_steer_fn *steer;
    void *reserved[2];
};
struct bw_preview {
    double time;
    bw_vec3 center;
    float radius;
    float yaw;
    float pitch;
    bw_bool has_angles;
    float trail;
    bw_bool y_down;
    uint32_t reserved[5];
};
struct bw_threads_def {
    uint32_t count;
    float spin_time;
    uint32_t reserved[6];
};
uint32_t bw_version(void);
bw_bool bw_simd_is_available(bw_simd simd);
bw_transform bw_transform_at(float x, float y, float z);
bw_quat bw_quat_from_axis_angle(bw_vec3 axis, double angle);
bw_aim_def bw_aim_def_default(void);
bw_result bw_aim_solve(const bw_aim_def *def, bw_aim_solution *solution, bw_error *error);
uint32_t bw_group_create(bw_world *world, const char *name);
uint32_t bw_group_find(const bw_world *world, const char *name);
bw_parameter_id bw_parameter_create(bw_world *world, const char *name, double value);
bw_parameter_id bw_parameter_find(const bw_world *world, const char *name);
bw_result bw_parameter_set(bw_world *world, bw_parameter_id parameter, double value);
double bw_parameter_get(bw_world *world, bw_parameter_id parameter);
bw_result bw_set_begin(bw_world *world, const char *name);
bw_result bw_set_commit(bw_world *world);
bw_result bw_set_cancel(bw_world *world);
bw_result bw_set_remove(bw_world *world, const char *name);
bw_bullet_type_id bw_set_find_bullet_type(const bw_world *world, const char *set, const char *name);
bw_pattern_id bw_set_find_pattern(const bw_world *world, const char *set, const char *name);
bw_emitter_type_id bw_set_find_emitter_type(const bw_world *world, const char *set, const char *name);
bw_mesh_id bw_set_find_mesh(const bw_world *world, const char *set, const char *name);
bw_pattern_id bw_pattern_declare(bw_world *world, const char *name);
bw_bullet_type_id bw_bullet_type_declare(bw_world *world, const char *name);
bw_emitter_type_id bw_emitter_type_declare(bw_world *world, const char *name);
bw_layer bw_layer_rotate(bw_axis axis, double speed);
bw_layer bw_layer_scale(double factor, double speed);
bw_layer bw_layer_linear(const bw_path *paths, uint32_t count, double speed);
bw_layer bw_layer_mesh(const float *positions, const float *normals, uint32_t stride, uint32_t count, double speed);
bw_layer bw_layer_ring(uint32_t count, double radius, double speed);
bw_layer bw_layer_arc(uint32_t count, double spread, double radius, double speed);
bw_layer bw_layer_spiral(uint32_t count, double spread, double radius, double speed);
bw_layer bw_layer_cone(uint32_t count, double spread, double radius, double speed);
bw_layer bw_layer_sphere(uint32_t count, double radius, double speed);
bw_layer bw_layer_line(uint32_t count, double length, double speed);
bw_layer bw_layer_grid(uint32_t x, uint32_t y, uint32_t z, double spacing, double speed);
bw_layer bw_layer_polygon(uint32_t sides, uint32_t count, double radius, double speed);
bw_layer bw_layer_jitter(bw_vec3 offset, double spread);
bw_layer bw_layer_curve(uint32_t count, const char *formulas, double factor, double speed);
bw_pattern_def bw_pattern_def_default(void);
bw_pattern_id bw_pattern_define(bw_world *world, const bw_pattern_def *def);
bw_pattern_id bw_pattern_create(bw_world *world, bw_bullet_type_id bullet, const bw_layer *layers, uint32_t layer_count);
bw_pattern_id bw_pattern_find(const bw_world *world, const char *name);
bw_result bw_pattern_get(bw_world *world, bw_pattern_id pattern, uint32_t volley, bw_pattern_info *info);
bw_fire_def bw_fire_def_default(void);
bw_attack_id bw_attack_fire(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def);
bw_bool bw_attack_is_alive(const bw_world *world, bw_attack_id attack);
bw_result bw_attack_get(bw_world *world, bw_attack_id attack, bw_attack_state *state);
size_t bw_attack_bullets(bw_world *world, bw_attack_id attack, bw_bullet_id *bullets, size_t capacity);
bw_result bw_attack_implode(bw_world *world, bw_attack_id attack);
bw_result bw_attack_release(bw_world *world, bw_attack_id attack);
bw_result bw_attack_move(bw_world *world, bw_attack_id attack, bw_transform transform);
bw_result bw_attack_attach(bw_world *world, bw_attack_id attack, bw_target_id target, bw_part_id part, bw_transform offset);
bw_result bw_attack_detach(bw_world *world, bw_attack_id attack);
bw_result bw_attack_set_time_scale(bw_world *world, bw_attack_id attack, double scale);
bw_beam_def bw_beam_def_default(void);
bw_beam_id bw_beam_fire(bw_world *world, const bw_beam_def *beam, const bw_fire_def *def);
bw_beam_id bw_beam_follow(bw_world *world, const bw_beam_def *beam, bw_bullet_id head);
bw_bool bw_beam_is_alive(const bw_world *world, bw_beam_id beam);
bw_result bw_beam_get(bw_world *world, bw_beam_id beam, bw_beam_state *state);
size_t bw_beam_points(bw_world *world, bw_beam_id beam, bw_vec3 *points, size_t capacity);
size_t bw_beams_list(const bw_world *world, bw_beam_id *beams, size_t capacity);
bw_result bw_beam_stop(bw_world *world, bw_beam_id beam);
bw_result bw_beam_move(bw_world *world, bw_beam_id beam, bw_transform transform);
bw_result bw_beam_attach(bw_world *world, bw_beam_id beam, bw_target_id target, bw_part_id part, bw_transform offset);
bw_result bw_beam_detach(bw_world *world, bw_beam_id beam);
bw_shape bw_shape_sphere(float radius);
bw_shape bw_shape_box(float x, float y, float z);
bw_shape bw_shape_capsule(bw_vec3 from, bw_vec3 to, float radius);
bw_shape bw_shape_plane(bw_vec3 normal);
bw_shape bw_shape_mesh(bw_mesh_id mesh);
bw_shape bw_shape_host(float radius);
bw_mesh_def bw_mesh_def_default(void);
size_t bw_mesh_memory_size(uint32_t triangle_count);
bw_mesh_id bw_mesh_create(bw_world *world, const bw_mesh_def *def);
bw_mesh_id bw_mesh_find(const bw_world *world, const char *name);
bw_filter bw_filter_default(void);
size_t bw_bullets_find(bw_world *world, const bw_filter *filter, bw_bullet_id *bullets, bw_vec3 *positions, size_t capacity);
bw_result bw_bullets_find_trailed(bw_world *world, bw_trailed_page *page);
bw_bullet_id bw_bullets_nearest(bw_world *world, const bw_filter *filter, bw_vec3 point);
size_t bw_bullets_cancel(bw_world *world, const bw_filter *filter);
bw_cast bw_cast_default(bw_vec3 from, bw_vec3 to);
bw_result bw_world_cast(bw_world *world, const bw_cast *cast, bw_cast_hit *hit);
bw_effects bw_effects_default(void);
bw_change bw_change_default(bw_trigger trigger);
bw_result bw_bullet_change(bw_world *world, bw_bullet_id bullet, const bw_effects *effects);
size_t bw_bullets_change(bw_world *world, const bw_filter *filter, const bw_effects *effects);
bw_result bw_bullet_parry(bw_world *world, bw_bullet_id bullet, bw_target_id shooter, uint32_t team);
size_t bw_bullets_parry(bw_world *world, const bw_filter *filter, bw_target_id shooter, uint32_t team, const bw_effects *effects);
bw_bullet_def bw_bullet_def_default(void);
bw_look bw_look_default(void);
bw_bullet_traits bw_bullet_traits_default(void);
bw_child bw_child_default(bw_pattern_id pattern, bw_trigger trigger);
bw_bullet_type_id bw_bullet_type_create(bw_world *world, const bw_bullet_def *def);
bw_bullet_type_id bw_bullet_type_find(const bw_world *world, const char *name);
bw_result bw_bullet_type_get(bw_world *world, bw_bullet_type_id type, bw_bullet_def *def);
size_t bw_bullet_types_list(const bw_world *world, bw_bullet_type_id *types, size_t capacity);
bw_events bw_world_events(const bw_world *world);
bw_result bw_world_set_hooks(bw_world *world, const bw_hooks *hooks);
bw_interrupt bw_interrupt_default(void);
bw_result bw_world_interrupt(bw_world *world, const bw_interrupt *interrupt);
bw_world_def bw_world_def_default(void);
bw_result bw_world_def_check(const bw_world_def *def, bw_error *error);
size_t bw_world_memory_size(const bw_world_def *def);
bw_world *bw_world_init(const bw_world_def *def, void *memory, size_t size);
bw_world_def bw_world_get_def(const bw_world *world);
const bw_error *bw_world_last_error(const bw_world *world);
bw_result bw_world_step(bw_world *world, double dt);
bw_result bw_world_step_begin(bw_world *world, double dt);
bw_result bw_world_step_end(bw_world *world);
double bw_world_time(const bw_world *world);
bw_result bw_world_set_time_scale(bw_world *world, double scale);
double bw_world_time_scale(const bw_world *world);
bw_result bw_world_shift_origin(bw_world *world, bw_vec3 origin);
bw_stats bw_world_stats(const bw_world *world);
uint64_t bw_world_hash(bw_world *world);
bw_file *bw_file_read(const char *path, bw_file_error *error);
bw_file *bw_file_parse(const char *name, const void *text, size_t size, const bw_assets *assets, bw_file_error *error);
void bw_file_free(bw_file *file);
bw_result bw_file_install(const bw_file *file, bw_world *world, bw_file_error *error);
const char *bw_file_set_name(const bw_file *file);
bw_result bw_file_load(bw_world *world, const char *path, bw_file_error *error);
bw_result bw_file_unload(bw_world *world, const char *name);
bw_world_def bw_file_world_def(const bw_file *file, double seconds);
bw_world_def bw_file_world_def_for(const bw_file *file, double seconds, double longest_step, const double *parameters);
size_t bw_file_count(const bw_file *file, bw_file_list list);
const char *bw_file_name(const bw_file *file, bw_file_list list, size_t index);
const bw_file_bullet *bw_file_find_bullet(const bw_file *file, const char *name);
const char *bw_file_user_value(const bw_file *file, const char *name, const char *key);
double bw_file_parameter(const bw_file *file, const char *name);
size_t bw_world_checkpoint_size(bw_world *world);
size_t bw_world_checkpoint(bw_world *world, void *buffer, size_t capacity);
bw_result bw_world_roll_back(bw_world *world, const void *checkpoint, size_t size);
size_t bw_world_snapshot_size(bw_world *world);
size_t bw_world_snapshot(bw_world *world, void *buffer, size_t capacity);
bw_result bw_world_restore(bw_world *world, const void *snapshot, size_t size);
size_t bw_world_save_size(bw_world *world);
size_t bw_world_save(bw_world *world, void *buffer, size_t capacity);
bw_result bw_world_load(bw_world *world, const void *save, size_t size, bw_load_report *report);
bw_bullet_id bw_world_loaded_bullet(bw_world *world, bw_bullet_id saved);
uint32_t bw_world_restore_count(const bw_world *world);
bw_bulletml *bw_bulletml_read(const char *path, bw_file_error *error);
bw_bulletml *bw_bulletml_parse(const char *name, const void *text, size_t size, bw_file_error *error);
void bw_bulletml_free(bw_bulletml *file);
bw_bulletml_info bw_bulletml_get_info(const bw_bulletml *file);
bw_bulletml_runner_def bw_bulletml_runner_def_default(void);
bw_result bw_bulletml_runner_def_check(const bw_bulletml_runner_def *def, bw_error *error);
size_t bw_bulletml_runner_memory_size(const bw_bulletml_runner_def *def);
bw_bulletml_runner *bw_bulletml_runner_init(bw_world *world, const bw_bulletml_runner_def *def, void *memory, size_t size);
bw_result bw_bulletml_runner_step(bw_bulletml_runner *runner, double dt);
const bw_error *bw_bulletml_runner_last_error(const bw_bulletml_runner *runner);
bw_bulletml_stats bw_bulletml_runner_stats(const bw_bulletml_runner *runner);
size_t bw_bulletml_runner_snapshot_size(const bw_bulletml_runner *runner);
size_t bw_bulletml_runner_snapshot(bw_bulletml_runner *runner, void *buffer, size_t capacity);
bw_result bw_bulletml_runner_restore(bw_bulletml_runner *runner, const void *snapshot, size_t size);
size_t bw_bulletml_runner_save_size(const bw_bulletml_runner *runner);
size_t bw_bulletml_runner_save(bw_bulletml_runner *runner, void *buffer, size_t capacity);
bw_result bw_bulletml_runner_load(bw_bulletml_runner *runner, const void *save, size_t size, bw_load_report *report);
bw_bulletml_pattern_def bw_bulletml_pattern_def_default(const bw_bulletml *file, bw_bullet_type_id bullet);
bw_bulletml_pattern_id bw_bulletml_pattern_create(bw_bulletml_runner *runner, const bw_bulletml_pattern_def *def);
bw_result bw_bulletml_pattern_remove(bw_bulletml_runner *runner, bw_bulletml_pattern_id pattern);
bw_bulletml_start_def bw_bulletml_start_def_default(void);
bw_bulletml_emitter_id bw_bulletml_start(bw_bulletml_runner *runner, bw_bulletml_pattern_id pattern, const bw_bulletml_start_def *def);
bw_result bw_bulletml_emitter_stop(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter);
bw_bool bw_bulletml_emitter_is_alive(const bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter);
bw_result bw_bulletml_emitter_get(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter, bw_bulletml_emitter_state *state);
bw_result bw_bulletml_emitter_move(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter, bw_vec3 position);
bw_result bw_bulletml_emitter_aim(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter, bw_target_id target, bw_vec3 point);
bw_result bw_bulletml_emitter_set_rank(bw_bulletml_runner *runner, bw_bulletml_emitter_id emitter, double rank);
bw_shot bw_shot_default(void);
bw_bullet_id bw_bullet_shoot(bw_world *world, bw_bullet_type_id type, const bw_shot *shot);
bw_result bw_bullets_shoot(bw_world *world, bw_bullet_type_id type, const bw_shot *shots, size_t count, bw_bullet_id *ids);
bw_bool bw_bullet_is_alive(const bw_world *world, bw_bullet_id bullet);
bw_result bw_bullet_get(bw_world *world, bw_bullet_id bullet, bw_bullet_state *state);
bw_result bw_bullet_kill(bw_world *world, bw_bullet_id bullet);
bw_result bw_bullet_set_position(bw_world *world, bw_bullet_id bullet, bw_vec3 position);
bw_result bw_bullet_set_velocity(bw_world *world, bw_bullet_id bullet, bw_vec3 velocity);
bw_result bw_bullets_set_velocities(bw_world *world, const bw_bullet_id *bullets, const bw_vec3 *velocities, size_t count);
bw_result bw_bullet_set_type(bw_world *world, bw_bullet_id bullet, bw_bullet_type_id type);
bw_result bw_bullet_set_target(bw_world *world, bw_bullet_id bullet, bw_target_id target);
bw_target_def bw_target_def_default(void);
bw_target_id bw_target_create(bw_world *world, const bw_target_def *def);
bw_result bw_target_remove(bw_world *world, bw_target_id target);
bw_bool bw_target_is_alive(const bw_world *world, bw_target_id target);
bw_result bw_target_get(bw_world *world, bw_target_id target, bw_target_state *state);
size_t bw_targets_list(const bw_world *world, bw_target_id *targets, size_t capacity);
bw_result bw_target_move(bw_world *world, bw_target_id target, bw_transform transform);
bw_result bw_target_teleport(bw_world *world, bw_target_id target, bw_transform transform);
bw_result bw_targets_move(bw_world *world, const bw_target_id *targets, size_t count, const bw_vec3 *positions, size_t position_stride, const bw_quat *rotations, size_t rotation_stride);
bw_result bw_target_set_enabled(bw_world *world, bw_target_id target, bw_bool enabled);
bw_result bw_target_set_invulnerable(bw_world *world, bw_target_id target, double seconds);
bw_result bw_target_set_recovery(bw_world *world, bw_target_id target, float seconds);
bw_result bw_target_set_health(bw_world *world, bw_target_id target, float health);
bw_result bw_target_set_shape(bw_world *world, bw_target_id target, const bw_shape *shape);
bw_result bw_target_set_scale(bw_world *world, bw_target_id target, float scale);
bw_result bw_target_set_groups(bw_world *world, bw_target_id target, uint32_t groups);
bw_result bw_target_set_team(bw_world *world, bw_target_id target, uint32_t team);
bw_result bw_target_set_graze_radius(bw_world *world, bw_target_id target, float radius);
bw_part_def bw_part_def_default(void);
bw_part_id bw_part_create(bw_world *world, bw_target_id target, const bw_part_def *def);
bw_result bw_part_remove(bw_world *world, bw_part_id part);
bw_bool bw_part_is_alive(const bw_world *world, bw_part_id part);
bw_result bw_part_get(bw_world *world, bw_part_id part, bw_part_state *state);
size_t bw_target_parts(bw_world *world, bw_target_id target, bw_part_id *parts, size_t capacity);
bw_result bw_part_move(bw_world *world, bw_part_id part, bw_transform transform);
bw_result bw_part_teleport(bw_world *world, bw_part_id part, bw_transform transform);
bw_result bw_part_set_shape(bw_world *world, bw_part_id part, const bw_shape *shape);
bw_result bw_part_set_scale(bw_world *world, bw_part_id part, float scale);
bw_result bw_part_set_groups(bw_world *world, bw_part_id part, uint32_t groups);
bw_result bw_part_set_damage_share(bw_world *world, bw_part_id part, float share);
bw_result bw_part_set_health(bw_world *world, bw_part_id part, float health);
bw_crowd_def bw_crowd_def_default(void);
bw_result bw_crowd_def_check(const bw_crowd_def *def, bw_error *error);
size_t bw_crowd_memory_size(const bw_crowd_def *def);
bw_crowd *bw_crowd_init(const bw_crowd_def *def, void *memory, size_t size);
const bw_error *bw_crowd_last_error(const bw_crowd *crowd);
bw_agent_def bw_agent_def_default(void);
bw_agent_id bw_agent_create(bw_crowd *crowd, const bw_agent_def *def);
bw_result bw_agent_remove(bw_crowd *crowd, bw_agent_id agent);
bw_bool bw_agent_is_alive(const bw_crowd *crowd, bw_agent_id agent);
bw_result bw_agent_get(bw_crowd *crowd, bw_agent_id agent, bw_agent_state *state);
bw_result bw_agent_set_goal(bw_crowd *crowd, bw_agent_id agent, bw_vec3 goal);
bw_result bw_agents_set_goals(bw_crowd *crowd, const bw_agent_id *agents, size_t count, const bw_vec3 *goals, size_t stride);
size_t bw_agents_list(const bw_crowd *crowd, bw_agent_id *agents, size_t capacity);
bw_result bw_crowd_shift_origin(bw_crowd *crowd, bw_vec3 origin);
bw_result bw_crowd_update(bw_crowd *crowd, double dt);
bw_result bw_crowd_update_begin(bw_crowd *crowd, double dt);
bw_result bw_crowd_update_end(bw_crowd *crowd);
size_t bw_crowd_write_instances(bw_crowd *crowd, float *matrices, size_t capacity);
bw_result bw_crowd_sync_targets(bw_crowd *crowd, bw_world *world, const bw_target_def *def);
size_t bw_world_write_debug_lines(bw_world *world, uint32_t kinds, bw_debug_line *lines, size_t capacity);
bw_emitter_def bw_emitter_def_default(void);
bw_phase bw_phase_default(bw_emitter_type_id emitter);
bw_emitter_type_id bw_emitter_type_create(bw_world *world, const bw_emitter_def *def);
bw_emitter_type_id bw_emitter_type_find(const bw_world *world, const char *name);
bw_emitter_id bw_emitter_start(bw_world *world, bw_emitter_type_id type, const bw_fire_def *def);
bw_emitter_id bw_emitter_start_after(bw_world *world, bw_emitter_type_id type, const bw_fire_def *def, double delay);
bw_emitter_id bw_attack_fire_after(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def, double delay);
bw_emitter_id bw_bullet_shoot_after(bw_world *world, bw_bullet_type_id type, const bw_shot *shot, double delay);
bw_emitter_id bw_beam_fire_after(bw_world *world, const bw_beam_def *beam, const bw_fire_def *def, double delay);
bw_bool bw_emitter_is_alive(const bw_world *world, bw_emitter_id emitter);
bw_result bw_emitter_get(bw_world *world, bw_emitter_id emitter, bw_emitter_state *state);
size_t bw_emitters_list(const bw_world *world, bw_emitter_id *emitters, size_t capacity);
bw_result bw_emitter_stop(bw_world *world, bw_emitter_id emitter);
bw_result bw_emitter_switch(bw_world *world, bw_emitter_id emitter, bw_emitter_type_id type);
bw_result bw_emitter_set_phase(bw_world *world, bw_emitter_id emitter, uint32_t phase);
bw_result bw_emitter_move(bw_world *world, bw_emitter_id emitter, bw_transform transform);
bw_result bw_emitter_attach(bw_world *world, bw_emitter_id emitter, bw_target_id target, bw_part_id part, bw_transform offset);
bw_result bw_emitter_detach(bw_world *world, bw_emitter_id emitter);
bw_result bw_emitter_set_target(bw_world *world, bw_emitter_id emitter, bw_target_id target, bw_part_id part);
bw_result bw_emitter_set_time_scale(bw_world *world, bw_emitter_id emitter, double scale);
bw_field_def bw_field_def_default(void);
bw_field_id bw_field_create(bw_world *world, const bw_field_def *def);
bw_result bw_field_remove(bw_world *world, bw_field_id field);
bw_bool bw_field_is_alive(const bw_world *world, bw_field_id field);
bw_result bw_field_get(bw_world *world, bw_field_id field, bw_field_def *def);
bw_result bw_field_set(bw_world *world, bw_field_id field, const bw_field_def *def);
bw_result bw_field_move(bw_world *world, bw_field_id field, bw_transform transform);
size_t bw_fields_list(const bw_world *world, bw_field_id *fields, size_t capacity);
size_t bw_forecast_memory_size(bw_world *world);
bw_forecast_def bw_forecast_def_default(void *memory, size_t memory_size);
bw_forecast_shape bw_forecast_shape_default(bw_shape shape, bw_vec3 position);
size_t bw_bullets_forecast(bw_world *world, const bw_forecast_def *def, const bw_filter *filter, const bw_forecast_shape *shape, bw_forecast_touch *touches, size_t capacity);
size_t bw_shot_forecast(bw_world *world, const bw_forecast_def *def, bw_bullet_type_id type, const bw_shot *shot, bw_path_point *points, size_t capacity);
bw_view bw_view_default(void);
void bw_view_set_frustum(bw_view *view, const float *view_projection);
size_t bw_world_write_instances(bw_world *world, const bw_view *view, void *instances, size_t capacity);
bw_ranges bw_world_instance_ranges(const bw_world *world);
bw_trails_def bw_trails_def_default(void);
bw_result bw_trails_def_check(const bw_trails_def *def, bw_error *error);
size_t bw_trails_memory_size(const bw_trails_def *def);
bw_trails *bw_trails_init(const bw_trails_def *def, void *memory, size_t size);
const bw_error *bw_trails_last_error(const bw_trails *trails);
bw_trail_style bw_trail_style_default(void);
bw_result bw_trails_set_style(bw_trails *trails, uint32_t number, const bw_trail_style *style);
bw_trail_id bw_trail_create(bw_trails *trails, uint32_t style, bw_vec3 position);
bw_bool bw_trail_is_alive(const bw_trails *trails, bw_trail_id trail);
bw_result bw_trail_move(bw_trails *trails, bw_trail_id trail, bw_vec3 position);
bw_result bw_trail_release(bw_trails *trails, bw_trail_id trail);
bw_result bw_trails_follow(bw_trails *trails, bw_world *world);
bw_result bw_trails_clear(bw_trails *trails);
bw_result bw_trails_shift_origin(bw_trails *trails, bw_vec3 origin);
bw_trail_mesh bw_trail_mesh_default(void);
bw_result bw_trails_update(bw_trails *trails, double dt, const bw_trail_mesh *mesh);
bw_result bw_trails_update_begin(bw_trails *trails, double dt, const bw_trail_mesh *mesh);
bw_result bw_trails_update_end(bw_trails *trails);
bw_trail_stats bw_trails_stats(const bw_trails *trails);
bw_gpu_def bw_gpu_def_default(bw_gl_loader_fn *loader);
size_t bw_gpu_memory_size(bw_world *world, const bw_gpu_def *def);
bw_gpu *bw_gpu_init(bw_world *world, const bw_gpu_def *def, void *memory, size_t size);
bw_vulkan_def bw_vulkan_def_default(void);
bw_gpu *bw_gpu_init_vulkan(bw_world *world, const bw_gpu_def *def, const bw_vulkan_def *vulkan, void *memory, size_t size);
bw_gpu_def bw_gpu_get_def(const bw_gpu *gpu);
bw_result bw_gpu_begin_frame(bw_gpu *gpu, void *command_buffer);
void bw_gpu_destroy(bw_gpu *gpu);
bw_result bw_gpu_check_type(bw_gpu *gpu, bw_bullet_type_id type);
bw_result bw_gpu_check_pattern(bw_gpu *gpu, bw_pattern_id pattern);
bw_bullet_id bw_gpu_bullet_shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shot);
bw_result bw_gpu_bullets_shoot(bw_gpu *gpu, bw_bullet_type_id type, const bw_shot *shots, size_t count, bw_bullet_id *ids);
bw_bool bw_gpu_bullet_is_alive(const bw_gpu *gpu, bw_bullet_id bullet);
bw_result bw_gpu_bullet_kill(bw_gpu *gpu, bw_bullet_id bullet);
bw_attack_id bw_gpu_attack_fire(bw_gpu *gpu, bw_pattern_id pattern, const bw_fire_def *def);
bw_bool bw_gpu_attack_is_alive(const bw_gpu *gpu, bw_attack_id attack);
bw_result bw_gpu_attack_move(bw_gpu *gpu, bw_attack_id attack, bw_transform transform);
bw_result bw_gpu_attack_implode(bw_gpu *gpu, bw_attack_id attack);
bw_result bw_gpu_step(bw_gpu *gpu, double dt);
bw_events bw_gpu_events(const bw_gpu *gpu);
bw_bool bw_gpu_drain(bw_gpu *gpu);
bw_result bw_gpu_set_model(bw_gpu *gpu, bw_bullet_type_id type, bw_gpu_model model);
bw_result bw_gpu_write_instances(bw_gpu *gpu, const bw_view *view, uint32_t instances, uint32_t commands);
bw_result bw_gpu_write_instances_vulkan(bw_gpu *gpu, const bw_view *view, bw_vulkan_range instances, bw_vulkan_range commands);
bw_gpu_draws bw_gpu_instance_draws(const bw_gpu *gpu);
size_t bw_gpu_read_bullets(bw_gpu *gpu, bw_gpu_bullet *bullets, size_t capacity);
bw_gpu_counters bw_gpu_stats(const bw_gpu *gpu);
bw_scene_def bw_scene_def_default(void);
bw_scene *bw_scene_start(const bw_file *file, bw_world *world, const bw_scene_def *def, bw_file_error *error);
bw_result bw_scene_step(bw_scene *scene, double dt);
bw_result bw_scene_before_step(bw_scene *scene, double dt);
bw_result bw_scene_after_step(bw_scene *scene);
bw_result bw_scene_resync(bw_scene *scene);
bw_result bw_scene_resume(bw_scene *scene, double seconds);
double bw_scene_time(const bw_scene *scene);
void bw_scene_stop(bw_scene *scene);
bw_target_id bw_scene_find_target(const bw_scene *scene, const char *name);
const char *bw_scene_target_name(const bw_scene *scene, bw_target_id target);
const char *bw_scene_part_name(const bw_scene *scene, bw_part_id part);
bw_preview bw_file_preview(const bw_file *file);
bw_bulletml_runner *bw_scene_bulletml_runner(const bw_scene *scene);
bw_bulletml_info bw_file_bulletml_info(const bw_file *file, const char *name);
bw_bulletml_pattern_def bw_file_bulletml_pattern(const bw_file *file, const bw_world *world, const char *name, bw_bulletml_label *labels);
bw_threads_def bw_threads_def_default(void);
bw_threads *bw_threads_create(const bw_threads_def *def, bw_error *error);
void bw_threads_destroy(bw_threads *threads);
bw_workers bw_threads_workers(bw_threads *threads);
]])

local constants = {
    MAX_LAYERS = 32,
    MAX_BRANCHES = 16,
    MAX_FORK_DEPTH = 8,
    MAX_VARIATIONS = 8,
    MAX_PATTERN_PARAMETERS = 8,
    MAX_ATTACK_BULLETS = 16777216,
    VERSION_MAJOR = 1,
    VERSION_MINOR = 1,
    VERSION_PATCH = 0,
    AUTO = 0xFFFFFFFF,
    UNLIMITED = 0xFFFFFFFF,
    FOREVER = 1e30,
    MAX_MAGNITUDE = 1e9,
    MAX_SWEPT_AGE = 60.0,
    MAX_NAME = 127,
    MAX_BEAM_POINTS = 32,
    MAX_BEAM_RINGS = 8,
    MAX_CHILDREN = 8,
    BULLETML_MAX_BYTES = 4194304,
    BULLETML_MAX_LABELS = 32,
    HEADING_SPEED = 1e-11,
    MAX_CHANGES = 24,
    KEEP_SPEED = -1.0,
    GROUP_DEFAULT = 1,
    GROUP_ALL = 0xFFFFFFFF,
    MAX_PARAMETERS = 64,
    MAX_FORMULA_BYTES = 65536,
    MAX_PHASES = 256,
    MAX_PHASE_DEPTH = 8,
    MAX_EMITTER_ACTIONS = 65536,
    MIN_INTERVAL = 0.0001,
    MAX_FIELD_TYPES = 16,
    MAX_CHANGE_FIELDS = 32,
    FILE_VERSION = 1,
    FILE_MAX_BYTES = 16777216,
    FILE_MAX_ASSET_BYTES = 268435456,
    MAX_FORECAST = 60.0,
    GPU_MAX_LATENCY = 8,
    GPU_MAX_FRAMES = 8,
    GPU_MAX_WRITES = 16,
    GPU_COMMAND_SIZE = 20,
    MAX_INTERRUPTS = 16,
    NO_ATTRIBUTE = 0xFFFFFFFF,
    MAX_KEYS = 256,
    MAX_COLORS = 256,
    MAX_FILTER_TYPES = 256,
    MAX_TRIANGLES = 16777216,
    SAVE_FORMAT = 1,
    MIN_SCALE = 1e-6,
    MAX_SCALE = 1e6,
    UNBREAKABLE = 1e30,
    MAX_THREADS = 255,
    MAX_TRAIL_POINTS = 1024,
    MAX_HISTORY = 1024,
    OK = 0,
    ERROR_ARGUMENT = 1,
    ERROR_STALE_ID = 2,
    ERROR_CAPACITY = 3,
    ERROR_STATE = 4,
    ERROR_UNSUPPORTED = 5,
    ERROR_DATA = 6,
    SIMD_BEST = 0,
    SIMD_SCALAR = 1,
    SIMD_SSE2 = 2,
    SIMD_AVX2 = 3,
    SIMD_NEON = 4,
    FIELD_COUNT = 0,
    FIELD_START = 1,
    FIELD_SPEED = 2,
    FIELD_ACCEL = 3,
    FIELD_SPREAD = 4,
    FIELD_EVERY = 5,
    FIELD_TURN = 6,
    FIELD_BURST = 7,
    AXIS_X = 0,
    AXIS_Y = 1,
    AXIS_Z = 2,
    EASE_LINEAR = 0,
    EASE_IN = 1,
    EASE_OUT = 2,
    EASE_IN_OUT = 3,
    EASE_STEP = 4,
    LAYER_ROTATE = 0,
    LAYER_SCALE = 1,
    LAYER_LINEAR = 2,
    LAYER_MESH = 3,
    LAYER_RING = 4,
    LAYER_ARC = 5,
    LAYER_SPIRAL = 6,
    LAYER_CONE = 7,
    LAYER_SPHERE = 8,
    LAYER_LINE = 9,
    LAYER_GRID = 10,
    LAYER_POLYGON = 11,
    LAYER_JITTER = 12,
    LAYER_CURVE = 13,
    SHAPE_NONE = 0,
    SHAPE_SPHERE = 1,
    SHAPE_BOX = 2,
    SHAPE_CAPSULE = 3,
    SHAPE_PLANE = 4,
    SHAPE_MESH = 5,
    SHAPE_HOST = 6,
    TRIGGER_TIME = 0,
    TRIGGER_HIT = 1,
    TRIGGER_DEATH = 2,
    TRIGGER_BOUNCE = 3,
    TRIGGER_GRAZE = 4,
    TRIGGER_EDGE = 5,
    TRIGGER_NEAR = 6,
    HEADING_VELOCITY = 0,
    HEADING_WORLD = 1,
    HEADING_NORMAL = 2,
    HEADING_TARGET = 3,
    SIDE_MIN_X = 1,
    SIDE_MAX_X = 2,
    SIDE_MIN_Y = 4,
    SIDE_MAX_Y = 8,
    SIDE_MIN_Z = 16,
    SIDE_MAX_Z = 32,
    SIDES_X = 3,
    SIDES_Y = 12,
    SIDES_Z = 48,
    MEASURE_AGE = 0,
    MEASURE_DISTANCE = 1,
    CULL_OUTSIDE = 0,
    CULL_AFTER_ENTRY = 1,
    CULL_NEVER = 2,
    FACING_NODE = 0,
    FACING_VELOCITY = 1,
    FACING_CAMERA = 2,
    OUTCOME_DIED = 0,
    OUTCOME_PIERCED = 1,
    OUTCOME_BOUNCED = 2,
    OUTCOME_STUCK = 3,
    OUTCOME_LANDED = 4,
    OUTCOME_REDIRECTED = 5,
    OUTCOME_BLAST = 6,
    OUTCOME_BEAM = 7,
    DEATH_LIFETIME = 0,
    DEATH_HIT = 1,
    DEATH_BOUNDS = 2,
    DEATH_KILLED = 3,
    DEATH_CANCELLED = 4,
    DEATH_RECYCLED = 5,
    IMPACT_ACCEPT = 0,
    IMPACT_IGNORE = 1,
    IMPACT_STOP = 2,
    IMPACT_REDIRECT = 3,
    IMPACT_PARRY = 4,
    FULL_REFUSE = 0,
    FULL_RECYCLE = 1,
    FILE_BULLETS = 0,
    FILE_PATTERNS = 1,
    FILE_EMITTERS = 2,
    FILE_PARAMETERS = 3,
    FILE_ASSETS = 4,
    FILE_BULLETML = 5,
    FILE_WARNINGS = 6,
    DEBUG_SHAPES = 1,
    DEBUG_BOUNDS = 2,
    DEBUG_CANDIDATES = 4,
    DEBUG_NORMALS = 8,
    DEBUG_BEAMS = 16,
    DEBUG_EMITTERS = 32,
    DEBUG_HITBOXES = 64,
    DEBUG_FIELDS = 128,
    DEBUG_ALL = 0x7FFFFFFF,
    AIM_NONE = 0,
    AIM_DIRECT = 1,
    AIM_LEAD = 2,
    UNTIL_NONE = 0,
    UNTIL_BELOW = 1,
    UNTIL_ABOVE = 2,
    LAYOUT_4X4 = 0,
    LAYOUT_3X4 = 1,
    LAYOUT_2D = 2,
    LAYOUT_SPHERE = 3,
    LAYOUT_2X4 = 4,
    COLOR_BYTES = 0,
    COLOR_FLOATS = 1,
    CUE_PATTERN = 0,
    CUE_EMITTER = 1,
    CUE_BULLET = 2,
    CUE_BEAM = 3,
    CUE_CANCEL = 4,
    CUE_SET = 5,
    CUE_BULLETML = 6,
    CUE_CHANGE = 7,
}

-- A library is unloaded when its namespace is collected, even if its functions are still in use.
local libraries = {}

--- Loads the native library from a path, or by default from the system's search path.
---@param path string?
---@return table bw The functions and constants. Any other name is an error.
local function load(path)
    path = path or "bulletweave-plugin"
    libraries[path] = libraries[path] or ffi.load(path)
    local library = libraries[path]

    local bw = setmetatable({}, {
        __index = function(self, name)
            self[name] = constants[name] or library["bw_" .. name]
            return self[name]
        end,
    })

    --- Makes a world in a block of its own, which is freed when the world is collected.
    --- Raises an error if `def` is invalid or there is no memory.
    ---@param def ffi.cdata* A bw_world_def.
    ---@return ffi.cdata* world
    function bw.world_new(def)
        local refusal = ffi.new("bw_error")
        if bw.world_def_check(def, refusal) ~= bw.OK then
            error(ffi.string(refusal.message), 2)
        end
        local size = bw.world_memory_size(def)
        local memory = ffi.C.malloc(size)
        if memory == nil then
            error(("no memory for a world of %.0f bytes"):format(tonumber(size)), 2)
        end
        return ffi.gc(bw.world_init(def, memory, size), function()
            ffi.C.free(memory)
        end)
    end

    return bw
end

return { load = load }
