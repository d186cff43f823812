-- Geometry, and the road.
local plane = {}

---@alias Point {x: number, y: number}
---@alias Stretch {x: number, y: number, dx: number, dy: number, length: number}

---@param a Point
---@param b Point
---@return number
function plane.distance(a, b)
  local x, y = a.x - b.x, a.y - b.y
  return math.sqrt(x * x + y * y)
end

--- The middle of the cell that holds a point.
---@param point Point
---@return Point
function plane.cell(point)
  return { x = point.x // 2 * 2 + 1, y = point.y // 2 * 2 + 1 }
end

--- The road's legs, in order.
---@param call diecast.Call
---@return Stretch[]
function plane.road(call)
  local road = {}
  for _, child in ipairs(call:children(call:find("/Road"))) do
    local leg = call:get(child, "Leg")
    if leg then
      local start = call:get(child, "Position")
      road[#road + 1] = { x = start.x, y = start.y, dx = leg.x, dy = leg.y, length = leg.length }
    end
  end
  return road
end

--- Where one is after walking so far; nothing past the end.
---@param road Stretch[]
---@param walked number
---@return number? x
---@return number? y
function plane.along(road, walked)
  for _, leg in ipairs(road) do
    if walked <= leg.length then
      return leg.x + leg.dx * walked, leg.y + leg.dy * walked
    end
    walked = walked - leg.length
  end
end

---@param road Stretch[]
---@param cell Point
---@return boolean
function plane.is_on(road, cell)
  for _, leg in ipairs(road) do
    local walked = math.min(math.max((cell.x - leg.x) * leg.dx + (cell.y - leg.y) * leg.dy, 0), leg.length)
    if plane.distance(cell, { x = leg.x + leg.dx * walked, y = leg.y + leg.dy * walked }) < 1.8 then
      return true
    end
  end
  return false
end

return plane
