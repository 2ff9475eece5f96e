extends "../case.gd"


func test_a_world_steps_by_itself_unless_the_tree_is_paused():
	var world = add_world({auto_step = true})
	var id = world.shoot("orb", v(0, 0), v(6, 0))
	for i in 10:
		await world.stepped
	get_tree().paused = true
	await frames(10)
	near(world.get_bullet(id).position, v(1, 0))
	get_tree().paused = false
	await world.stepped
	near(world.get_bullet(id).position, v(1.1, 0))


func test_nodes_join_the_nearest_world_whenever_it_comes():
	var early = add_emitter("single")
	var outer = add_world()
	var room = make("Node")
	add_emitter("ring", {}, room)
	var inner = add_world({}, room)
	add_child(room)
	outer.step(0.1)
	inner.step(0.1)
	equal([outer.get_bullet_count(), inner.get_bullet_count()], [1, 4])
	early.reparent(room)
	early.restart()
	inner.step(0.1)
	equal(inner.get_bullet_count(), 5)


func test_an_emitter_says_once_that_it_has_no_world():
	add_emitter("single", {name = "Lonely"})
	await frames(5)
	expect_error("Lonely has no BulletweaveWorld")


func test_freed_nodes_leave_and_their_bullets_fly_on():
	var world = add_world()
	var target = add_target(5, 0)
	var emitter = add_emitter("stream", {target = target, shooter = target})
	run(world, 0.15)
	target.free()
	world.step(0.01)
	equal(emitter.target, null)
	emitter.free()
	run(world, 1)
	equal(world.get_bullet_count(), 2)


func test_a_handler_may_free_other_targets_and_reset_or_step_the_world():
	var world = add_world()
	var first = add_target(5, 0)
	var second = add_target(6, 5)
	var late = record(second.hit)
	var all = record(world.hit)
	first.hit.connect(func(_hit): second.free(); world.reset(); world.step(1))
	world.shoot_many("orb", [v(0, 0), v(0, 5)], [v(10, 0), v(10, 0)])
	world.step(1)
	equal([late.size(), all.size()], [0, 2])
	check(not is_instance_valid(all[1].node))


func test_a_handler_may_free_the_world():
	var world = add_world({auto_step = true})
	var target = add_target(0, 0)
	var hits = record(target.hit)
	target.hit.connect(func(_hit): remove_child(world); world.queue_free(), CONNECT_ONE_SHOT)
	world.shoot_many("orb", [v(0, 0), v(0, 0)], [v(1, 0), v(1, 0)])
	await target.hit
	await frames(2)
	equal([hits.size(), is_instance_valid(world), target.get_id()], [2, false, 0])


func test_a_duplicate_is_whole_and_separate():
	var world = add_world()
	var emitter = add_emitter("ring", {}, world)
	world.step(0.1)
	await frames(2)
	var copy = world.duplicate()
	add_child(copy)
	copy.step(0.1)
	await frames(2)
	equal(copy.get_child_count(true), world.get_child_count(true))
	equal([copy.get_bullet_count(), copy.get_child(0).attack], [0, emitter.attack])


func test_changing_scenes_leaks_nothing():
	var root = make("Node")
	add_world({auto_step = true, collision_mask = 1, looks = [BulletweaveLook.new()]}, root).owner = root
	add_target(5, 0, {graze_radius = 30}, root).owner = root
	for attack in ["stream", "laser", "script"]:
		add_emitter(attack, {target = root.get_child(1)}, root).owner = root
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	var counts = []
	get_tree().current_scene = null
	for i in 12:
		get_tree().change_scene_to_packed(scene)
		await get_tree().scene_changed
		await get_tree().current_scene.get_child(0).stepped
		await frames(3)
		check(get_tree().current_scene.get_child(0).get_bullet_count() > 0)
		get_tree().unload_current_scene()
		await frames(2)
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	equal(counts[-1], counts[2])
