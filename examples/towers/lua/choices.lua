-- What a click would do at a point. The hint and the click both ask here, so they always agree.
local plane = require "plane"

---@class Choice
---@field hint string
---@field price? integer
---@field take? fun()  a left click, once the price is paid
---@field undo? fun()  a right click
---@field centre? Point  of the range to show
---@field range? number

local choices = {}

--- What the mouse can be over. A system that calls `choices.at` must have these queries.
choices.queries = {
  towers = { "Position", "Tower", "Weapon" },
  offers = { "Offer" },
  pickups = { "Position", "Pickup" },
}

---@param call diecast.Call
---@param button diecast.Entity
---@param point Point
---@return boolean
local function is_over(call, button, point)
  local middle, corner = call:get(button, "Position"), call:get(button, "Shape").points[3]
  return math.abs(point.x - middle.x) <= corner.x and math.abs(point.y - middle.y) <= corner.y
end

--- The gold for calling the next wave now; nothing while it cannot be called.
---@param call diecast.Call
---@return integer?
function choices.early_gold(call)
  local waves = call:singleton("Waves")
  if call:state(call:find("/"), "stage") == "playing" and waves.left == 0 and waves.number < #waves.plan then
    return math.ceil(waves.wait)
  end
end

---@param call diecast.Call
---@param purse Purse
---@param point Point
---@return Choice?
local function button_at(call, purse, point)
  for button, offer in call:query("offers") do
    if is_over(call, button, point) then
      return { hint = offer.hint, take = function()
        call:switch(purse.building, { light = "off" })
        call:switch(button, { light = "on" })
        purse.building = button
      end }
    end
  end
  local gold = choices.early_gold(call)
  if gold and is_over(call, call:find("/Screen/Call"), point) then
    return { hint = "Call the next wave now, for a coin a second.", take = function()
      purse.gold = purse.gold + gold
      call:singleton("Waves").wait = 0
    end }
  end
end

---@param call diecast.Call
---@param purse Purse
---@param cell Point
---@return Choice?
local function tower_at(call, purse, cell)
  for entity, position, tower, weapon in call:query("towers") do
    if plane.distance(position, cell) < 1 then
      local refund = math.floor(tower.spent * call:constant("Refund"))
      local name, upgrade = call:prefab(entity), tower.next_rank or tower.becomes
      local choice = { centre = cell, range = weapon.range }
      choice.hint = ("%s, %.0f damage. Right click: sell for $%d."):format(name, weapon.damage, refund)
      function choice.undo()
        purse.gold = purse.gold + refund
        call:destroy(entity)
      end
      if upgrade then
        choice.price = tower.upgrade_price
        choice.hint = ("%s Click: make it a %s for $%d."):format(choice.hint, upgrade, choice.price)
        function choice.take()
          tower.spent = tower.spent + choice.price
          if tower.next_rank then
            call:switch(entity, { rank = tower.next_rank })
          else
            call:become(entity, tower.becomes)
          end
        end
      end
      return choice
    end
  end
end

---@param call diecast.Call
---@param purse Purse
---@param cell Point
---@return Choice?
local function grass_at(call, purse, cell)
  local field, offer = call:constant("Field"), call:get(purse.building, "Offer")
  if math.abs(cell.x) > field.x or math.abs(cell.y) > field.y or plane.is_on(plane.road(call), cell) then
    return nil
  end
  local hint = ("Click: build %s for $%d."):format(offer.tower, offer.price)
  return { hint = hint, price = offer.price, centre = cell, range = offer.range, take = function()
    local game = call:find("/")
    call:spawn(offer.tower, { Position = cell, Tower = { spent = offer.price } }, call:find("/Towers"))
    if call:state(game, "stage") == "waiting" then
      call:switch(game, { stage = "playing" })
    end
  end }
end

---@param call diecast.Call
---@param purse Purse
---@param point Point
---@return Choice?
function choices.at(call, purse, point)
  local cell = plane.cell(point)
  return button_at(call, purse, point) or tower_at(call, purse, cell) or grass_at(call, purse, cell)
end

return choices
