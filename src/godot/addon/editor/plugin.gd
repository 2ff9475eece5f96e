@tool
extends Node
## The add-on's part in the editor. The library adds this node under its own EditorPlugin.

const Exporter := preload("exporter.gd")
const Outlines2D := preload("outlines_2d.gd")
const Outlines3D := preload("outlines_3d.gd")
const Preview := preload("preview.gd")

var _exporter := Exporter.new()
var _outlines_3d := Outlines3D.new()

@onready var _plugin: EditorPlugin = get_parent()


func _ready() -> void:
	_plugin.add_export_plugin(_exporter)
	_plugin.add_node_3d_gizmo_plugin(_outlines_3d)
	add_child(Outlines2D.new())
	add_child(Preview.new())


func _exit_tree() -> void:
	_plugin.remove_export_plugin(_exporter)
	_plugin.remove_node_3d_gizmo_plugin(_outlines_3d)
	queue_free()
