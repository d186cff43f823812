-- A system runs once the manifest's "systems" lists its name. Edit this while the world runs, too.
diecast.system {
  name = "patrol",
  needs = { "Position", "Velocity" },
  with = { "Enemy" },
  params = { edge = 30 },
  ---@param position Position
  ---@param velocity Velocity
  each = function(call, _, position, velocity)
    local is_leaving = position.x * velocity.x > 0
    if is_leaving and math.abs(position.x) > call.params.edge then
      velocity.x = -velocity.x
    end
  end,
}
