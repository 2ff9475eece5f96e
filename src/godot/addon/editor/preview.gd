@tool
extends Node
## Plays the attacks of the selected emitters, among the scene's targets and fields.
##
## It plays copies of them in a world of its own, so the scene's nodes never change.

const LONGEST_STEP := 0.1
## What a copy takes from its node in each frame, where the node has it.
const FOLLOWED: Array[StringName] = [
	&"looks", &"trails", &"trail_material", &"beam_material", &"time_scale", &"rank", &"global_transform",
	&"acceleration", &"pull", &"drag"
]
## What it takes once. When one of these changes, the preview starts again.
const SETTINGS: Array[StringName] = [
	&"files", &"pixels_per_unit", &"bounds", &"max_bullets", &"max_targets", &"max_trails", &"recycle", &"seed",
	&"file", &"attack", &"team", &"bulletml_scale", &"target", &"shooter",
	&"shape", &"hollow", &"graze_radius", &"hit_groups", &"enabled", &"change", &"types", &"except_team",
	&"recovery"
]

var _world: Node
var _copies: Dictionary[Node, Node] = {}
var _settings: Array = []


func _process(delta: float) -> void:
	var nodes := _nodes_to_copy()
	var settings := nodes.map(_settings_of)
	if settings != _settings or (nodes and not is_instance_valid(_world)):
		_settings = settings
		_start(nodes)
	if not nodes:
		return
	for node: Node in nodes:
		_copy(node, _copies[node], FOLLOWED)
	_world.call(&"step", minf(delta, LONGEST_STEP))


func _exit_tree() -> void:
	_start([])


## The scene's world, if it has one, then its targets and fields, then the selected emitters.
func _nodes_to_copy() -> Array[Node]:
	var scene := EditorInterface.get_edited_scene_root()
	for dimension: String in ["2D", "3D"]:
		var emitters := EditorInterface.get_selection().get_selected_nodes().filter(
			func(node: Node) -> bool: return node.is_class("BulletweaveEmitter" + dimension)
		)
		if scene and emitters:
			var worlds := _find(scene, "BulletweaveWorld" + dimension).slice(0, 1)
			var fields := _find(scene, "BulletweaveField" + dimension)
			return worlds + _find(scene, "BulletweaveTarget" + dimension) + fields + emitters
	return []


func _find(scene: Node, type: String) -> Array[Node]:
	var found := scene.find_children("*", type)
	if scene.is_class(type):
		found.push_front(scene)
	return found


func _settings_of(node: Node) -> Array:
	var values: Array = [node.get_instance_id()]
	for property: StringName in SETTINGS:
		values.append(node.get(property))
	return values


func _copy(node: Node, copy: Node, properties: Array[StringName]) -> void:
	for property: StringName in properties:
		if property in node:
			var value: Variant = node.get(property)
			copy.set(property, _copies.get(value) if value is Node else value)


func _start(nodes: Array[Node]) -> void:
	if is_instance_valid(_world):
		_world.queue_free()
	_copies.clear()
	if not nodes:
		return
	var world_class := "BulletweaveWorld" + nodes[0].get_class().right(2)
	_world = ClassDB.instantiate(world_class)
	_world.process_mode = PROCESS_MODE_ALWAYS
	nodes[-1].get_viewport().add_child(_world)
	for node: Node in nodes:
		var copy: Node = _world if node.is_class(world_class) else ClassDB.instantiate(node.get_class())
		_copies[node] = copy
		_copy(node, copy, SETTINGS)
		if copy != _world:
			_world.add_child(copy)
		if copy.has_signal(&"finished"):
			copy.connect(&"finished", _repeat.bind(copy))


func _repeat(emitter: Node) -> void:
	get_tree().create_timer(2.0).timeout.connect(Callable(emitter, &"restart"))
