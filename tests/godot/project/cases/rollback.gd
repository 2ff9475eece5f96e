extends "../case.gd"


func add_fight():
	var fight = add("Node")
	add_world({name = "World"}, fight)
	add_target(6, 0, {name = "Boss", breakable = true, health = 20}, fight)
	add_emitter("stream", {name = "Gun"}, fight)
	add_emitter("script", {name = "Script"}, fight)
	return fight


## What happens in the next two seconds, while the boss drifts.
func play(fight):
	var story = []
	for i in 120:
		fight.get_node("Boss").position = v(6, i * 0.005)
		fight.get_node("World").step(1.0 / 60)
		story.append([fight.get_node("World").get_hash(), fight.get_node("Boss").health])
		story.append(fight.get_node("Script").emitting)
	return story


func test_a_restored_world_plays_the_same_again():
	var fight = add_fight()
	var world = fight.get_node("World")
	run(world, 0.3)
	var snapshot = world.snapshot()
	var first = play(fight)
	check(fight.get_node("Boss").health <= 0)
	check(world.restore(snapshot))
	equal(fight.get_node("Boss").health, 20.0)
	check(play(fight) == first)


func test_a_snapshot_loads_into_a_fresh_copy_of_its_scene():
	var fight = add_fight()
	run(fight.get_node("World"), 0.3)
	var bytes = var_to_bytes(fight.get_node("World").snapshot())
	var first = play(fight)
	fight.free()
	fight = add_fight()
	var hits = record(fight.get_node("Boss").hit)
	check(fight.get_node("World").restore(bytes_to_var(bytes)))
	check(play(fight) == first)
	equal(hits.size(), 10)


func test_what_lost_its_node_goes_and_a_new_node_starts_afresh():
	var fight = add_fight()
	var world = fight.get_node("World")
	run(world, 0.05)
	var snapshot = world.snapshot()
	var count = world.get_bullet_count()
	for gone in ["Boss", "Gun", "Script"]:
		fight.get_node(gone).free()
	var late = add_target(0, -9, {}, fight)
	check(world.restore(snapshot))
	run(world, 1)
	equal(world.get_bullet_count(), count)
	equal(world.cast(v(0, 0), v(9, 0)), {})
	equal(world.cast(v(0, 0), v(0, -9)).node, late)


func test_a_bad_snapshot_changes_nothing():
	var fight = add_fight()
	var world = fight.get_node("World")
	var snapshot = world.snapshot()
	run(world, 0.3)
	var before = world.snapshot()
	check(not world.restore({}))
	expect_error("a dictionary that snapshot returned")
	for key in ["world", "bulletml"]:
		check(not world.restore(snapshot.merged({key: snapshot[key].slice(0, -1)}, true)))
		expect_error("snapshot")
	check(world.snapshot() == before)


func test_a_save_plays_on_the_same_in_a_fresh_copy_of_its_scene():
	var fight = add_fight()
	run(fight.get_node("World"), 0.3)
	var bytes = var_to_bytes(fight.get_node("World").save_state())
	var first = play(fight)
	fight.free()
	fight = add_fight()
	var report = fight.get_node("World").load_state(bytes_to_var(bytes))
	equal(report, {"changed": 0, "removed": 0, "renumbered": false, "notes": ""})
	check(play(fight) == first)


func test_a_save_loads_after_its_attack_file_and_its_scene_have_changed():
	var text = """bulletweave: 1
bullets: {%s: {}}
patterns: {one: {bullet: %s, layers: [ring: {count: 1, speed: %s}]}}
emitters: {gun: {pattern: one, every: 1}}
"""
	var path = "user://saved.yaml"
	var world
	var state
	for version in [["old", "old", 2], ["new", "new", 6]]:
		write(path, text % version)
		var file = load(path)
		file.reload()
		var fight = add("Node")
		world = add_world({files = []}, fight)
		add_emitter("gun", {name = "Gun", file = file}, fight)
		add_target(0, 9, {name = "Rock", shape = ball(version[2])}, fight)
		if not state:
			run(world, 0.5)
			state = world.save_state()
	var report = world.load_state(state)
	check(report.changed == 1 and report.removed == 1 and "old" in report.notes, str(report))
	run(world, 1)
	await frames(2)
	var bullets = Array(world.find_bullets()).map(func(id): return world.get_bullet(id))
	bullets.sort_custom(func(a, b): return a.age > b.age)
	equal(bullets.map(func(bullet): return bullet.type), ["old", "new"])
	near(bullets[0].position, v(1.5 * 2, 0))
	near(bullets[1].position, v(0.5 * 6, 0))
	near(world.cast(v(0, 0), v(0, 9)).position, v(0, 3))


func test_a_bad_save_changes_nothing():
	var world = add_fight().get_node("World")
	var state = world.save_state()
	run(world, 0.3)
	var before = world.get_hash()
	equal(world.load_state(world.snapshot()), {})
	expect_error("a dictionary that save_state returned")
	for key in ["save", "bulletml"]:
		equal(world.load_state(state.merged({key: state[key].slice(0, -1)}, true)), {})
		expect_error("save")
	equal(world.get_hash(), before)
	var small = add_world({max_bullets = 1})
	equal(small.load_state(world.save_state()), {})
	expect_error("max_bullets")


func test_bullets_of_types_that_a_patch_has_removed_keep_their_names():
	var saves = []
	for names in [["a", "b"], ["c", "d"]]:
		var old = add_world({files = [attack_file("patched", "bullets: {%s: {}, %s: {}}" % names)]})
		saves.append([names, names.map(func(name): return old.shoot(name, v(0, 0), v(0, 0))), old.save_state()])
		old.free()
	var world = add_world({files = [attack_file("patched", "bullets: {z: {}}")]})
	for save in saves:
		equal(world.load_state(save[2]).removed, 2)
		equal(save[1].map(func(id): return world.get_bullet(id).type), save[0])
		equal(world.load_state(save[2].merged({bulletml = PackedByteArray([0])}, true)), {})
		expect_error("save")
		world.cancel_bullets()
		world.step(0)
		equal(Array(world.get_deaths().type), save[0])
