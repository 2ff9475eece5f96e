extends "../case.gd"
## Times 20,000 bullets that close in on a player and are drawn, with the add-on and with loop.gd.
## A bullet that hits starts again. The time is that of the node's own physics and process callbacks,
## with the hand-over of the buffer, as the median of frames in which the two take turns.
## `our_script_ms` is the part of ours in the handler of hits, which is its only GDScript.

const BULLETS = 20000
const FRAMES = 600


class Stopwatch extends Node:
	var total = 0
	var direction

	func _process(_delta):
		total += direction * Time.get_ticks_usec()

	func _physics_process(delta):
		_process(delta)


## Returns a function that gives the microseconds that `node` has taken since its last call.
func watch(node, priority):
	var watches = [Stopwatch.new(), Stopwatch.new()]
	watches[0].direction = -1
	watches[1].direction = 1
	for i in 3:
		var next = [watches[0], node, watches[1]][i]
		next.process_priority = priority + i
		next.process_physics_priority = priority + i
		add_child(next)
	return func():
		var time = watches[0].total + watches[1].total
		watches[0].total = 0
		watches[1].total = 0
		return time


func _ready():
	is_2d = true
	seed(1)
	var starts = PackedVector2Array()
	var velocities = PackedVector2Array()
	for i in BULLETS:
		starts.append(Vector2.from_angle(randf() * TAU) * randf_range(50, 600))
		velocities.append(starts[i].normalized().rotated(randfn(0, 0.2)) * -60)
	var player = add_target(0, 0)

	var loop = preload("loop.gd").new()
	loop.positions = starts.duplicate()
	loop.velocities = velocities
	loop.player = player
	loop.reach = 15
	var world = make("BulletweaveWorld2D", {files = [ARSENAL], pixels_per_unit = 10})
	var clocks = [watch(world, 10), watch(loop, 20)]
	for i in BULLETS:
		world.shoot("orb", starts[i], velocities[i], {user_data = i})
	var handler = {hits = 0, time = 0}
	player.hit.connect(func(hit):
		var began = Time.get_ticks_usec()
		world.shoot("orb", starts[hit.user_data], velocities[hit.user_data], {user_data = hit.user_data})
		handler.hits += 1
		handler.time += Time.get_ticks_usec() - began
	)

	var times = [[], [], []]
	for frame in FRAMES:
		await get_tree().physics_frame
		for i in 2:
			times[i].append(clocks[i].call() / 1000.0)
		times[2].append(handler.time / 1000.0)
		handler.time = 0
	for list in times:
		list.sort()
	var ours = times[0][FRAMES / 2]
	var theirs = times[1][FRAMES / 2]
	print(JSON.stringify({
		scene = "godot", bullets = world.get_bullet_count(), ours_ms = ours,
		our_script_ms = times[2][FRAMES / 2], baseline_ms = theirs,
		times_faster = snappedf(theirs / ours, 0.1), hits = handler.hits, baseline_hits = loop.hits
	}, "", false))
	get_tree().quit()
