@tool
extends EditorPlugin
## With the argument `--check-editor`, uses the editor as a designer would, then quits.

const RING = "bulletweave: 1\nbullets: {dot: {}}\nemitters:\n  %s: {pattern: ring, every: 100}
patterns: {ring: {bullet: dot, layers: [ring: {count: %s}]}}"
const SCENE = """[gd_scene format=3]
[ext_resource type="BulletweaveFile" path="res://edited_%s.yaml" id="1"]
[node name="Gun" type="BulletweaveEmitter%s"]
file = ExtResource("1")
[node name="Target" type="BulletweaveTarget%s" parent="."]
[node name="Field" type="BulletweaveField%s" parent="."]
"""


func _ready():
	if "--check-editor" not in OS.get_cmdline_user_args():
		return
	var files = EditorInterface.get_resource_filesystem()
	await eventually("the scan", func(): return files.get_file_type("res://attacks/arsenal.yaml") == "BulletweaveFile")
	await eventually("other YAML being left alone", func(): return files.get_file_type("res://attacks/other.yaml") == "TextFile")
	for dimension in ["2D", "3D"]:
		await check_preview(dimension)
	EditorInterface.get_script_editor().goto_help("class_name:BulletweaveWorld2D")
	await eventually("help for methods", func(): return help_has("Shoots one bullet"))
	await eventually("help for changes and saves", func(): return help_has("freezes the screen") and help_has("for a saved game"))
	await eventually("help for properties", func(): return help_has("How long one unit"))
	await eventually("help for signals", func(): return help_has("A step is over"))
	print("The editor's checks have passed")
	get_tree().quit()


func check_preview(dimension):
	var path = "res://edited_%s.tscn" % dimension
	write("res://edited_%s.yaml" % dimension, RING % ["first", 3])
	write(path, SCENE % [dimension, dimension, dimension, dimension])
	EditorInterface.open_scene_from_path(path)
	await eventually("opening", func(): return EditorInterface.get_edited_scene_root() != null and EditorInterface.get_edited_scene_root().scene_file_path == path)
	var gun = EditorInterface.get_edited_scene_root()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(gun)
	await eventually("a preview", func(): return previewed(dimension) == 3)
	write("res://edited_%s.yaml" % dimension, RING % ["second", 5])
	await eventually("a reload", func(): return previewed(dimension) == 8)
	await eventually("the list of attacks", func(): return hint_of(gun, "attack") == "second,ring")
	await check_copies(gun.get_node("Target"), {hollow = true, graze_radius = 2.0, team = 3, recovery = 0.5})
	var ball = CircleShape2D.new() if dimension == "2D" else SphereShape3D.new()
	await check_copies(gun.get_node("Field"), {shape = ball, pull = 2.0, change = {turn = 1}})
	EditorInterface.save_scene_as(path, false)
	await eventually("a clean scene", func(): return load(path).get_state().get_node_count() == 3 and gun.emitting)
	EditorInterface.get_selection().clear()
	await eventually("the preview's end", func(): return previewed(dimension) == -1)


## The preview's copy of a node takes each of these values.
func check_copies(node, values):
	for key in values:
		node.set(key, values[key])
		await eventually("the preview's " + key, func():
			var copies = get_tree().root.find_children("*", node.get_class(), true, false)
			return copies.any(func(copy): return copy != node and copy.get(key) == values[key]))


func previewed(dimension):
	var worlds = get_tree().root.find_children("*", "BulletweaveWorld" + dimension, true, false)
	return worlds[0].get_bullet_count() if worlds else -1


func hint_of(object, property):
	return object.get_property_list().filter(func(info): return info.name == property)[0].hint_string


func help_has(text):
	var labels = EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false)
	return labels.any(func(label): return text in label.get_parsed_text())


func write(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func eventually(what, condition):
	var deadline = Time.get_ticks_msec() + 40000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			print("FAILED: " + what)
			get_tree().quit(1)
		await get_tree().process_frame
