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
