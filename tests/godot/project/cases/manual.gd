extends "../case.gd"
## Runs the blocks of docs/godot.md, which the test script has copied to res://manual.


func test_the_manuals_script_shoots_one_of_its_horde():
	var world = load("res://manual/sample.gd").new()
	world.files = [load("res://manual/boss.yaml")]
	world.auto_step = false
	add_child(world)
	run(world, 1)
	equal([world.score, world.get_bullet_count()], [1.0, 24])
