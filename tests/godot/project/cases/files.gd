extends "../case.gd"

const RING = """bulletweave: 1
bullets: {dot: {}}
patterns:
  ring: {bullet: dot, layers: [ring: {count: %s}]}
emitters:
  slow: {pattern: ring, every: 100}
"""


func test_an_attack_file_is_a_resource():
	equal(ARSENAL.get_error(), "")
	equal(Array(ARSENAL.get_attacks()).slice(3), ["laser", "single", "ring", "corners", "script"])
	equal(ARSENAL.get_bullet_types()[0], "orb")
	check("res://attacks/assets/script.xml" in ARSENAL.get_sources())
	equal(ARSENAL.duplicate().get_attacks(), ARSENAL.get_attacks())


func test_other_yaml_is_no_resource_and_is_not_exported():
	check(not ResourceLoader.exists("res://attacks/other.yaml"))
	equal(FileAccess.file_exists("res://attacks/other.yaml"), OS.has_feature("editor"))


func test_it_loads_on_a_thread():
	ResourceLoader.load_threaded_request(ARSENAL.resource_path, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	# The engine can leak its token for a load that is fetched while the thread is finishing.
	while ResourceLoader.load_threaded_get_status(ARSENAL.resource_path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_msec(1)
	OS.delay_msec(100)
	equal(ResourceLoader.load_threaded_get(ARSENAL.resource_path).get_attacks(), ARSENAL.get_attacks())


func test_a_mistake_is_reported_at_its_line_and_the_last_good_version_plays_on():
	write("user://攻撃.yaml", RING % 3)
	var file = load("user://攻撃.yaml")
	var world = add_world({files = [file]})
	write("user://攻撃.yaml", RING % "many")
	check(not file.reload())
	expect_error("(user://攻撃.yaml:4)")
	check(file.get_error().begins_with("user://攻撃.yaml:4:46: error:"))
	world.fire("ring", at(0, 0))
	equal(world.get_bullet_count(), 3)
	write("user://攻撃.yaml", RING % 5)
	check(file.reload())
	world.step(0)
	world.fire("ring", at(0, 0))
	equal(world.get_bullet_count(), 8)


func test_each_emitter_fires_its_own_files_attack():
	write("user://own.yaml", RING % 7)
	var world = add_world({files = []})
	add_emitter("ring", {team = 1})
	add_emitter("ring", {file = load("user://own.yaml")})
	world.step(0.1)
	equal([world.find_bullets({team = 1}).size(), world.find_bullets({type = "dot"}).size()], [4, 7])


func test_a_missing_asset_is_named():
	write("user://lost.yaml", "bulletweave: 1\nbullets: {a: {}}\nbulletml: {b: {file: no.xml, bullet: a}}")
	var file = load("user://lost.yaml")
	expect_error("no.xml")
	var world = add_world()
	add_emitter("b", {file = file})
	run(world, 0.1)
	equal(world.get_bullet_count(), 0)


func test_saving_restarts_emitters_in_the_editors_games_alone():
	write("user://saved.yaml", RING % 3)
	var world = add_world({auto_step = true})
	add_emitter("slow", {file = load("user://saved.yaml")})
	await world.stepped
	write("user://saved.yaml", RING % 5)
	OS.delay_msec(300)
	await frames(2)
	await world.stepped
	await frames(2)
	equal(world.get_bullet_count(), 8 if OS.has_feature("editor") else 3)


func test_a_reload_sets_the_parameters_that_were_edited_and_no_others():
	var text = RING.trim_prefix("bulletweave: 1\n") % "arms" + "parameters: {arms: %d, health: 100}"
	var world = add_world({files = []})
	add_emitter("slow", {file = attack_file("tuned", text % 3)})
	world.set_parameter("health", 40)
	world.step(0.1)
	attack_file("tuned", text % 5)
	world.step(0.1)
	equal([world.get_bullet_count(), world.get_parameter("health")], [3 + 5, 40.0])


func test_edges_are_the_sides_of_the_worlds_bounds_and_need_no_scene():
	var file = attack_file("edges", "bullets: {ball: {edges: {reflect: [%s]}}}" % ("min_y" if is_2d else "max_x"))
	var bounds = Rect2(v(-5, -5), v(10, 10)) if is_2d else AABB(-5 * Vector3.ONE, 10 * Vector3.ONE)
	var world = add_world({files = [file], bounds = bounds})
	world.shoot_many("ball", [v(0, 0), v(0, 0)], [v(0, 4), v(0, -4)])
	run(world, 2)
	equal(world.get_bullet_count(), 1)
	near(positions(world)[0], v(0, 5 - 3))
	attack_file("edges", "bullets: {ball: {bounce: 1}}")
	expect_error("'bounce' has no effect")
