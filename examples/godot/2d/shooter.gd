extends Node2D
## A boss fight. The scene's nodes do the firing and the hitting; this keeps the score.

const SPEED := 320.0
const BOMB_RADIUS := 260.0

var _hits := 0
var _grazes := 0
var _time := 0.0

@onready var _world: BulletweaveWorld2D = $World
@onready var _player: BulletweaveTarget2D = $Player
@onready var _boss: BulletweaveTarget2D = $Boss
@onready var _status: Label = $Status


func _physics_process(delta: float) -> void:
	_time += delta
	_boss.position.x = 640.0 + 160.0 * sin(_time * 0.8)
	var place: Vector2 = _player.position + Autoplay.steering() * SPEED * delta
	_player.position = place.clamp(Vector2.ZERO, get_viewport_rect().size)
	if Autoplay.wants_bomb():
		var blast := CircleShape2D.new()
		blast.radius = BOMB_RADIUS
		_world.cancel_bullets({shape = blast, transform = _player.global_transform})
	_world.set_parameter("health", _boss.health)
	_status.text = "Arrows move, Space bombs\nBoss %d%%   hit %d   grazed %d   bullets %d" % [
		_boss.health, _hits, _grazes, _world.get_bullet_count()
	]


func _on_player_hit(event: Dictionary) -> void:
	if event.bullet != 0:
		_hits += 1
	_player.modulate = Color.RED
	create_tween().tween_property(_player, "modulate", Color.WHITE, 0.3)


func _on_player_grazed(_event: Dictionary) -> void:
	_grazes += 1


func _on_boss_broke(_event: Dictionary) -> void:
	get_tree().reload_current_scene.call_deferred()
