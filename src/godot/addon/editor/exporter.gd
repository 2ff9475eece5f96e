@tool
extends EditorExportPlugin
## Exports the meshes and BulletML that attack files name. Godot would leave out a file that is no
## resource, and replace a mesh by its imported form.

var _added: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "Bulletweave"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_added.clear()


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if type != "BulletweaveFile":
		return
	var file: BulletweaveFile = ResourceLoader.load(path, type, ResourceLoader.CACHE_MODE_IGNORE)
	if file.get_error():
		get_export_platform().add_message(
			EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Attack files", file.get_error()
		)
	for source: String in file.get_sources():
		if source != path and not _added.has(source) and FileAccess.file_exists(source):
			_added[source] = true
			add_file(source, FileAccess.get_file_as_bytes(source), false)
