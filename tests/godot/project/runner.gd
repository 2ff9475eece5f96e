extends Node
## Runs each test_ method of the scripts in cases/, in 2D and in 3D. Arguments after `--` name the
## scripts. A test fails on any error that it did not expect, and on any object that it leaks.

const ErrorLog = preload("error_log.gd")


func _ready():
	var errors = ErrorLog.new()
	OS.add_logger(errors)
	var failed = 0
	var count = 0
	for page in OS.get_cmdline_user_args():
		var script = load("res://cases/%s.gd" % page)
		for method in script.get_script_method_list():
			for is_2d in [true, false] if method.name.begins_with("test_") else []:
				var problems = await run(script, method.name, is_2d, errors)
				count += 1
				failed += int(not problems.is_empty())
				for problem in problems:
					print("FAILED %s in %s: %s" % [method.name, "2D" if is_2d else "3D", problem])
	print("%d of %d tests passed" % [count - failed, count])
	OS.remove_logger(errors)
	get_tree().quit(0 if count > 0 and failed == 0 else 1)


func run(script, method, is_2d, errors):
	var case = script.new()
	case.is_2d = is_2d
	case.errors = errors
	add_child(case)
	await case.call(method)
	var problems = case.problems
	if case.check_count == 0:
		problems.append("it checked nothing")
	case.queue_free()
	await get_tree().process_frame
	await get_tree().process_frame
	if Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) > 0:
		problems.append("nodes have leaked")
	return problems + errors.take()
