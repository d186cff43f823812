-- The string library, without what could not be interrupted or would show an address.
---@type table<string, any>
local native = ...
local find, sub, rep, format, concat = native.find, string.sub, string.rep, string.format, table.concat

local library = { find = find }
native.string = library
for name in ("byte char len lower pack packsize reverse sub unpack upper"):gmatch("%a+") do
  library[name] = string[name]
end

--- The captures among what `find` gave, or else the whole match.
---@param text string
---@param first? integer
---@param last? integer
---@param ... string|integer
---@return string|integer|nil ...
local function captures(text, first, last, ...)
  if not first then
    return nil
  elseif select("#", ...) == 0 then
    return sub(text, first, last)
  end
  return ...
end

---@param text string
---@param pattern string
---@param start? integer
---@return string|integer|nil ...
function library.match(text, pattern, start)
  return captures(text, find(text, pattern, start))
end

--- Gives what `find` does for each match in turn. An empty one never touches the one before.
---@param text string
---@param pattern string
---@param start integer
---@return fun(): table?
local function matches(text, pattern, start)
  local ended
  return function()
    local found = { find(text, pattern, start) }
    if found[1] and found[2] == ended then
      found = { find(text, pattern, start + 1) }
    end
    if found[1] then
      start, ended = found[2] + 1, found[2]
      return found
    end
  end
end

---@param text string
---@param pattern string
---@param start? integer
---@return function
function library.gmatch(text, pattern, start)
  local next_match = matches(text, sub(pattern, 1, 1) == "^" and "%" .. pattern or pattern, start or 1)
  return function()
    return captures(text, table.unpack(next_match() or {}))
  end
end

--- A replacement with its "%1" and the like filled in.
---@param template string
---@param text string
---@param found table
---@return string
local function expand(template, text, found)
  return (string.gsub(template, "%%(.?)", function(mark)
    if mark == "%" then
      return mark
    elseif mark == "0" or (mark == "1" and #found == 2) then
      return sub(text, found[1], found[2])
    end
    return found[(tonumber(mark) or -2) + 2]
      or error(("invalid use of '%%%s' in replacement string"):format(mark), 0)
  end))
end

---@param text string
---@param pattern string
---@param replacement string|number|table|function
---@param most? integer
---@return string, integer
function library.gsub(text, pattern, replacement, most)
  local kind = native.type(replacement)
  if kind ~= "string" and kind ~= "number" and kind ~= "table" and kind ~= "function" then
    error(("bad argument #3 to 'gsub' (string/function/table expected, got %s)"):format(kind), 0)
  end
  most = math.min(most or math.maxinteger, sub(pattern, 1, 1) == "^" and 1 or math.maxinteger)
  local pieces, copied, count = {}, 0, 0
  local next_match = matches(text, pattern, 1)
  while count < most do
    local found = next_match()
    if not found then
      break
    end
    local value
    if kind == "table" then
      value = replacement[(captures(text, table.unpack(found)))]
    elseif kind == "function" then
      value = replacement(captures(text, table.unpack(found)))
    else
      value = expand(replacement, text, found)
    end
    if value and type(value) ~= "string" and type(value) ~= "number" then
      error(("invalid replacement value (a %s)"):format(native.type(value)), 0)
    elseif value then
      pieces[#pieces + 1] = sub(text, copied + 1, found[1] - 1) .. value
      copied = found[2]
    end
    count = count + 1
  end
  return concat(pieces) .. sub(text, copied + 1), count
end

---@param text string
---@param count integer
---@param separator? string
---@return string
function library.rep(text, count, separator)
  local size = string.len(text) + string.len(separator or "")
  native.require_room((size + 0.0) * (tonumber(count) or 0))
  return rep(text, size == 0 and 0 or count, separator)
end

---@param template string
---@param ... any
---@return string
function library.format(template, ...)
  local arguments, at = table.pack(...), 0
  for conversion in string.gmatch(template, "%%[-+ #%d.]*(.?)") do
    at = conversion == "%" and at or at + 1
    local value = arguments[at]
    if conversion == "p" then
      error("'%p' would show an address, which differs from run to run", 0)
    elseif conversion == "s" and at <= arguments.n then
      arguments[at] = native.tostring(value)
    end
  end
  return format(template, table.unpack(arguments, 1, arguments.n))
end
