extends Node3D
## A turret to hide from. The floor is one of Godot's bodies, and the pillars are targets.

const SPEED := 7.0
const REACH := 13.0

var _damage := 0.0

@onready var _world: BulletweaveWorld3D = $World
@onready var _player: BulletweaveTarget3D = $Player
@onready var _status: Label = $Status


func _physics_process(delta: float) -> void:
	var steering: Vector2 = Autoplay.steering()
	var place := _player.position + Vector3(steering.x, 0.0, steering.y) * SPEED * delta
	_player.position = place.clampf(-REACH, REACH)
	if Autoplay.wants_bomb():
		_world.cancel_bullets()
	_status.text = "Arrows move, Space bombs\nDamage %d   bullets %d" % [_damage, _world.get_bullet_count()]


func _on_player_hit(event: Dictionary) -> void:
	_damage += event.damage
