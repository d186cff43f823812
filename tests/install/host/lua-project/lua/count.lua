diecast.system { name = "count", tick = function(call) print("count " .. 41 + call.tick) end }
