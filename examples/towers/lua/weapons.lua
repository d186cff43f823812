-- Choosing a target, shooting, and what a hit does.
local plane = require "plane"

--- A tower shoots the enemy in range for which this is greatest.
---@param enemy Enemy
---@return number
local function threat(enemy)
  return enemy.walked
end

diecast.system {
  name = "aim",
  needs = { "Weapon", "Position" },
  queries = { enemies = { "Position", "Enemy" } },
  params = { idle = 0.15 }, -- seconds before a tower that found nothing looks again
  ---@param call diecast.Call
  ---@param tower diecast.Entity
  ---@param weapon Weapon
  ---@param position Position
  each = function(call, tower, weapon, position)
    weapon.wait = weapon.wait - call.dt
    if weapon.wait > 0 then
      return
    end
    local here, range = { x = position.x, y = position.y }, weapon.range
    local target, greatest = nil, -math.huge
    for entity, there, enemy in call:query("enemies") do
      if plane.distance(here, there) <= range and threat(enemy) > greatest then
        target, greatest = entity, threat(enemy)
      end
    end
    if target then
      call:spawn(weapon.shot, { Position = here, Shot = { tower = tower, target = target } })
    end
    weapon.wait = target and weapon.reload or call.params.idle
  end,
}

---@param call diecast.Call
---@param enemy diecast.Entity
---@param weapon Weapon
local function hit(call, enemy, weapon)
  local health, effect = call:get(enemy, "Health"), weapon.effect
  health.lost = health.lost + math.max(weapon.damage - health.armor, 1)
  if effect.type == "chill" then
    call:add(enemy, "Chilled", { pace = effect.pace, seconds = effect.seconds })
  elseif effect.type == "burn" then
    call:add(enemy, "Burning", { damage = effect.damage, seconds = effect.seconds })
  end
end

---@param call diecast.Call
---@param centre Point
---@param weapon Weapon
---@param color string
local function blast(call, centre, weapon, color)
  local radius = weapon.effect.radius
  for enemy, there in call:query("enemies") do
    if plane.distance(centre, there) <= radius then
      hit(call, enemy, weapon)
    end
  end
  call:spawn("Blast", { Position = centre, Shape = { radius = radius, color = color } })
end

diecast.system {
  name = "fly",
  needs = { "Shot", "Position", "Shape" },
  queries = { enemies = { "Position", with = { "Enemy" } } },
  ---@param call diecast.Call
  ---@param entity diecast.Entity
  ---@param shot Shot
  ---@param position Position
  ---@param shape Shape
  each = function(call, entity, shot, position, shape)
    local goal, weapon = call:get(shot.target, "Position"), call:get(shot.tower, "Weapon")
    if not goal or not weapon then
      return call:destroy(entity)
    end
    local share = shot.speed * call.dt / plane.distance(position, goal)
    if share < 1 then
      position.x = position.x + (goal.x - position.x) * share
      position.y = position.y + (goal.y - position.y) * share
      return
    end
    if weapon.effect.type == "none" then
      hit(call, shot.target, weapon)
    else
      blast(call, { x = goal.x, y = goal.y }, weapon, shape.color)
    end
    call:destroy(entity)
  end,
}

diecast.system {
  name = "chill",
  needs = { "Chilled" },
  ---@param call diecast.Call
  ---@param enemy diecast.Entity
  ---@param chilled Chilled
  each = function(call, enemy, chilled)
    chilled.seconds = chilled.seconds - call.dt
    if chilled.seconds <= 0 then
      call:remove(enemy, "Chilled")
    end
  end,
}

diecast.system {
  name = "burn",
  needs = { "Burning", "Health" },
  ---@param call diecast.Call
  ---@param enemy diecast.Entity
  ---@param burning Burning
  ---@param health Health
  each = function(call, enemy, burning, health)
    health.lost = health.lost + burning.damage * call.dt
    burning.seconds = burning.seconds - call.dt
    if burning.seconds <= 0 then
      call:remove(enemy, "Burning")
    end
  end,
}
