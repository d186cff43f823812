-- `pairs`, `next` and the table library: in a fixed order, for components too, and with their loops
-- in Lua, where they can be interrupted.
---@type table<string, any>
local native = ...
local type, is_reference, contents = native.type, native.is_reference, native.view_contents
local tointeger, rawget = math.tointeger, rawget

---@param value any
---@param name string  of the function
local function check_table(value, name)
  if type(value) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), 0)
  end
end

---@param value any
---@param number integer  of the argument
---@param name string
---@return integer
local function check_integer(value, number, name)
  return tointeger(value) or error(
    ("bad argument #%d to '%s' (integer expected, got %s)"):format(number, name, native.noun(value)), 0)
end

---@param t table
---@param key any
---@return any
local function index(t, key)
  return t[key]
end

--- A table's keys in order, and how to read one.
---@param t table
---@return any[] keys, fun(t: table, key: any): any
local function keys_of(t)
  if is_reference(t) then
    return native.sorted_keys(native.key_set(t)), index
  elseif contents[t] then
    return native.sorted_keys((contents[t]())), index
  end
  return native.sorted_keys(t), rawget
end

--- The walks that `next` is in the middle of, which spare it sorting at each step.
---@type table<table, { keys: any[], read: function, serial: integer }>
local walks = setmetatable({}, { __mode = "k" })

---@param t table
---@param key? any
---@return any key, any value
function native.next(t, key)
  check_table(t, "next")
  while is_reference(t) do -- a stored map is in order already
    local is_map, later = native.key_after(t, key)
    if not is_map then
      break
    elseif later == nil then
      return nil
    elseif t[later] ~= nil then
      return later, t[later]
    end
    key = later
  end
  local walk = key ~= nil and walks[t]
  if not walk or walk.serial ~= native.serial() then
    walk = { serial = native.serial() }
    walk.keys, walk.read = keys_of(t)
    walks[t] = walk
  end
  local keys = walk.keys
  for i = key == nil and 1 or native.position_of(keys, key) + 1, #keys do
    local value = walk.read(t, keys[i])
    if value ~= nil then
      return keys[i], value
    end
  end
  walks[t] = nil
  return nil
end

---@param t table
---@return function, any, any
function native.pairs(t)
  check_table(t, "pairs")
  local metatable = getmetatable(t)
  if type(metatable) == "table" and rawget(metatable, "__pairs") then
    return pairs(t)
  end
  local keys, read = keys_of(t)
  local at = 0
  return function()
    for i = at + 1, #keys do
      local value = read(t, keys[i])
      if value ~= nil then
        at = i
        return keys[i], value
      end
    end
    at = #keys
    return nil
  end, t, nil
end

---@param count integer
---@return integer[]
local function positions(count)
  local list = {}
  for i = 1, count do
    list[i] = i
  end
  return list
end

local library = { pack = table.pack, unpack = table.unpack }
native.table = library

---@param list table
---@param separator? string
---@param first? integer
---@param last? integer
---@return string
function library.concat(list, separator, first, last)
  check_table(list, "concat")
  first, last = check_integer(first or 1, 3, "concat"), check_integer(last or #list, 4, "concat")
  local pieces = {}
  for i = first, last do
    local piece = list[i]
    if type(piece) ~= "string" and type(piece) ~= "number" then
      error(("invalid value (%s) at index %d in table for 'concat'"):format(type(piece), i), 0)
    end
    pieces[i - first + 1] = piece
  end
  return table.concat(pieces, separator)
end

---@param list table
---@param ... any  a value, or a position and a value
function library.insert(list, ...)
  check_table(list, "insert")
  local last, count = #list + 1, select("#", ...)
  local position, value = ...
  if count == 1 then
    list[last] = position
    return
  elseif count ~= 2 then
    error("wrong number of arguments to 'insert'", 0)
  end
  position = check_integer(position, 2, "insert")
  if position < 1 or position > last then
    error("bad argument #2 to 'insert' (position out of bounds)", 0)
  end
  if is_reference(list) then
    list[last] = value
    local order = positions(last - 1)
    table.insert(order, position, last)
    return native.rearrange(list, order)
  end
  for i = last, position + 1, -1 do
    list[i] = list[i - 1]
  end
  list[position] = value
end

---@param list table
---@param position? integer
---@return any
function library.remove(list, position)
  check_table(list, "remove")
  local last = #list
  position = position == nil and last or check_integer(position, 2, "remove")
  if position ~= last and (position < 1 or position > last + 1) then
    error("bad argument #2 to 'remove' (position out of bounds)", 0)
  end
  local value = list[position]
  if is_reference(list) or contents[list] then
    value = native.make_plain(value)
  end
  if not is_reference(list) then
    for i = position, last - 1 do
      list[i] = list[i + 1]
    end
    list[math.max(position, last)] = nil
  elseif position >= 1 and position <= last then
    native.remove_item(list, position)
  end
  return value
end

---@param from table
---@param first integer
---@param last integer
---@param target integer
---@param to? table
---@return table
function library.move(from, first, last, target, to)
  check_table(from, "move")
  first, last = check_integer(first, 2, "move"), check_integer(last, 3, "move")
  target, to = check_integer(target, 4, "move"), to or from
  local backwards = to == from and target > first and target <= last
  for i = backwards and last or first, backwards and first or last, backwards and -1 or 1 do
    to[target + (i - first)] = from[i]
  end
  return to
end

--- The positions of some values, by a merge sort, which keeps equal ones in their order.
---@param values any[]
---@param count integer
---@param less fun(a: any, b: any): boolean
---@return integer[]
local function sorted_positions(values, count, less)
  local order, merged, width = positions(count), {}, 1
  while width < count do
    for start = 1, count, 2 * width do
      local middle, stop = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
      local left, right = start, middle
      for i = start, stop - 1 do
        if right < stop and (left == middle or less(values[order[right]], values[order[left]])) then
          merged[i], right = order[right], right + 1
        else
          merged[i], left = order[left], left + 1
        end
      end
    end
    order, merged, width = merged, order, 2 * width
  end
  return order
end

---@param a any
---@param b any
---@return boolean
local function ascending(a, b)
  return a < b
end

---@param list table
---@param less? fun(a: any, b: any): boolean
function library.sort(list, less)
  check_table(list, "sort")
  if less ~= nil and type(less) ~= "function" then
    error("bad argument #2 to 'sort' (function expected)", 0)
  end
  local count = #list
  local values = library.move(contents[list] and contents[list]() or list, 1, count, 1, {})
  local order = sorted_positions(values, count, less or ascending)
  if is_reference(list) then
    return native.rearrange(list, order)
  end
  for i = 1, count do
    list[i] = values[order[i]]
  end
end
