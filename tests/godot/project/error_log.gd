@tool
extends Logger
## Collects the errors and warnings that the engine prints.

var _messages = []


func _log_error(_function, file, line, code, rationale, _notify, _type, _backtraces):
	_messages.append("%s %s (%s:%d)" % [code, rationale, file, line])


func take():
	var taken = _messages
	_messages = []
	return taken
