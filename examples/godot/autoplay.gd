extends Node
## Gives the demos their input: the player's, or with `--frames N` a script's, after which it prints
## what happened and saves any `--screenshot`.

var _frames := int(_option("--frames"))
var _hits := 0


func _ready() -> void:
	if _frames == 0:
		return
	RenderingServer.render_loop_enabled = false
	await get_tree().process_frame
	var world := get_tree().current_scene.get_node("World")
	world.connect(&"hit", func(_hit: Dictionary) -> void: _hits += 1)
	for frame: int in _frames:
		await get_tree().physics_frame
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	print("frames: %d  bullets: %d  hits: %d" % [_frames, world.call(&"get_bullet_count"), _hits])
	get_tree().quit(_save(_option("--screenshot")))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		get_tree().quit()


func steering() -> Vector2:
	if _frames > 0:
		return Vector2(cos(Engine.get_physics_frames() / 50.0) * 0.5, 0.0)
	return Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")


func wants_bomb() -> bool:
	return Input.is_action_just_pressed(&"ui_accept")


func _option(flag: String) -> String:
	var arguments := OS.get_cmdline_user_args()
	return arguments[arguments.find(flag) + 1] if flag in arguments else ""


func _save(path: String) -> int:
	if path and get_viewport().get_texture().get_image().save_png(path) != OK:
		printerr("error: cannot write " + path)
		return 1
	return 0
