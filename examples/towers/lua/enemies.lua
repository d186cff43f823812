-- Sending enemies, and what becomes of them.
local plane = require "plane"

diecast.system {
  name = "send_waves",
  needs = { "Waves", "Purse" },
  with = { "Playing" },
  ---@param call diecast.Call
  ---@param game diecast.Entity
  ---@param waves Waves
  ---@param purse Purse
  each = function(call, game, waves, purse)
    local enemies = call:find("/Enemies")
    waves.wait = math.max(waves.wait - call.dt, 0)
    if purse.lives == 0 then
      call:switch(game, { stage = "lost" })
    elseif waves.left == 0 and waves.number >= #waves.plan then
      if #call:children(enemies) == 0 then
        call:switch(game, { stage = "won" })
      end
    elseif waves.wait == 0 then
      if waves.left == 0 then
        waves.number = waves.number + 1
        waves.left = waves.plan[waves.number].count
      end
      local wave = waves.plan[math.min(waves.number, #waves.plan)]
      local prefab = wave.enemies[(wave.count - waves.left) % #wave.enemies + 1]
      call:spawn(prefab, { Enemy = { wave = waves.number } }, enemies)
      waves.left = waves.left - 1
      waves.wait = waves.left > 0 and wave.gap or call:constant("WaveRest")
    end
  end,
}

diecast.system {
  name = "walk",
  queries = { walkers = { "Enemy", "Position", "Chilled?" } },
  ---@param call diecast.Call
  tick = function(call)
    local road = plane.road(call)
    for entity, enemy, position, chilled in call:query("walkers") do
      enemy.walked = enemy.walked + enemy.speed * (chilled and chilled.pace or 1) * call.dt
      local x, y = plane.along(road, enemy.walked)
      if x then
        position.x, position.y = x, y
      else
        local purse = call:singleton("Purse")
        purse.lives = math.max(purse.lives - enemy.harm, 0)
        call:destroy(entity)
      end
    end
  end,
}

diecast.system {
  name = "enrage",
  needs = { "Health" },
  with = { "Boss" },
  params = { wounds = 0.5 },
  ---@param call diecast.Call
  ---@param boss diecast.Entity
  ---@param health Health
  each = function(call, boss, health)
    if health.lost >= health.max * call.params.wounds and call:state(boss, "mood") == "calm" then
      call:switch(boss, { mood = "enraged" })
    end
  end,
}

diecast.system {
  name = "die",
  needs = { "Health", "Enemy", "Position", "Loot?" },
  ---@param call diecast.Call
  ---@param entity diecast.Entity
  ---@param health Health
  ---@param enemy Enemy
  ---@param position Position
  ---@param loot Loot?
  each = function(call, entity, health, enemy, position, loot)
    if health.lost < health.max then
      return
    end
    local purse = call:singleton("Purse")
    purse.gold = purse.gold + enemy.bounty
    for _, drop in ipairs(loot and loot.drops or {}) do
      if math.random() < drop.chance then
        call:spawn(drop.item, { Position = { x = position.x + math.random() - 0.5, y = position.y } })
      end
    end
    call:destroy(entity)
  end,
}
