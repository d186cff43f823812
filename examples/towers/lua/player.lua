-- The mouse, and what the player is shown.
local choices = require "choices"
local plane = require "plane"

local HELP = "Click the grass to build, and a tower to upgrade. Sweep up loot with the mouse."

diecast.system {
  name = "obey",
  needs = { "Pointer", "Purse" },
  queries = choices.queries,
  params = { grasp = 1.5 }, -- how near the mouse must come to loot
  ---@param call diecast.Call
  ---@param pointer Pointer
  ---@param purse Purse
  each = function(call, _, pointer, purse)
    for entity, position, pickup in call:query("pickups") do
      if pointer.over and plane.distance(pointer, position) <= call.params.grasp then
        purse.gold, purse.lives = purse.gold + pickup.gold, purse.lives + pickup.lives
        call:destroy(entity)
      end
    end
    local click = pointer.clicks[1]
    local choice = click and choices.at(call, purse, click)
    if not choice then
      return
    end
    local price = choice.price or 0
    if click.button == "right" and choice.undo then
      choice.undo()
    elseif click.button == "left" and choice.take and price <= purse.gold then
      purse.gold = purse.gold - price
      choice.take()
    end
  end,
}

---@param call diecast.Call
---@param path string
---@param text string
local function write(call, path, text)
  call:get(call:find(path), "Shape").text = text
end

diecast.system {
  name = "show_game",
  needs = { "Pointer", "Purse", "Waves" },
  queries = choices.queries,
  ---@param call diecast.Call
  ---@param pointer Pointer
  ---@param purse Purse
  ---@param waves Waves
  each = function(call, _, pointer, purse, waves)
    local status = "Gold $%d      Lives %d      Wave %d of %d"
    write(call, "/Screen/Status", status:format(purse.gold, purse.lives, waves.number, #waves.plan))
    for button, offer in call:query("offers") do
      call:get(button, "Shape").text = ("%s  $%d"):format(offer.tower, offer.price)
    end
    local early = choices.early_gold(call)
    write(call, "/Screen/Call", early and ("Next wave  +$%d"):format(early) or "…")

    local choice = pointer.over and choices.at(call, purse, pointer) or {}
    write(call, "/Screen/Hint", choice.hint or HELP)
    local reach = call:find("/Screen/Reach")
    call:get(reach, "Shape").color = "transparent"
    if choice.centre then
      local position, ring = call:get(reach, "Position"), call:get(reach, "Shape")
      position.x, position.y, ring.radius = choice.centre.x, choice.centre.y, choice.range
      ring.color = (choice.price or 0) <= purse.gold and "#ffffff90" or "#ff5c5c90"
    end
  end,
}

diecast.system {
  name = "show_health",
  needs = { "Health", "Shape", "Chilled?", "Burning?" },
  ---@param health Health
  ---@param shape Shape
  ---@param chilled Chilled?
  ---@param burning Burning?
  each = function(_, _, health, shape, chilled, burning)
    shape.text = tostring(math.max(math.ceil(health.max - health.lost), 0))
    shape.text_color = burning and "#ffd83d" or chilled and "#8fe3ff" or "#ffffff"
  end,
}
