-- diecast.system and diecast.script: checking a descriptor, and putting it as systems.c reads it.
---@type table<string, any>
local native = ...
local noun, sorted_keys = native.noun, native.sorted_keys

local SYSTEM_KEYS = {
  name = "string", needs = "table", with = "table", without = "table",
  params = "table", queries = "table", each = "function", tick = "function",
}
local SCRIPT_KEYS = { name = "string", needs = "table", with = "table", each = "function" }
local QUERY_KEYS = { with = "table", without = "table" }
local DEEPEST_PARAMETER = 16

---@class Need
---@field component string
---@field term "all"|"optional"|"without"

---@param format string
---@param ... any
local function refuse(format, ...)
  error(format:format(...), 0)
end

--- Refuses a key that is not among `types`, or has another. The first `items` positions may be there.
---@param t table
---@param what string
---@param types table<string, string>
---@param items integer
local function check_keys(t, what, types, items)
  for _, key in ipairs(sorted_keys(t)) do
    local is_item = math.type(key) == "integer" and key >= 1 and key <= items
    if not is_item and not types[key] then
      refuse("%s has no key %s%s", what, noun(key), native.hint(native.tostring(key), types))
    elseif not is_item and type(t[key]) ~= types[key] then
      refuse('"%s" must be a %s, not %s', key, types[key], noun(t[key]))
    end
  end
end

---@param text any
---@return boolean
local function is_name(text)
  return type(text) == "string" and utf8.len(text) ~= nil and not text:find("\0", 1, true)
end

---@param needs Need[]
---@param names string[]
---@param what string
---@param term? "all"|"without"  without it, a name that ends in "?" is optional
local function add_needs(needs, names, what, term)
  for i = 1, rawlen(names) do
    local name = rawget(names, i)
    if not is_name(name) or (term and name:sub(-1) == "?") then
      refuse("%s must list names of components, and %s is none", what, noun(name))
    end
    local is_optional = name:sub(-1) == "?"
    needs[#needs + 1] = {
      component = is_optional and name:sub(1, -2) or name,
      term = term or is_optional and "optional" or "all",
    }
  end
end

--- Those that are handed over come first.
---@param handed string[]
---@param filters { with?: string[], without?: string[] }
---@param what string
---@return Need[]
local function needs_of(handed, filters, what)
  local needs = {}
  add_needs(needs, handed, what)
  for _, key in ipairs { "with", "without" } do
    local names = filters[key] or {}
    check_keys(names, ('the list "%s"'):format(key), {}, rawlen(names))
    add_needs(needs, names, ('"%s"'):format(key), key == "with" and "all" or key)
  end
  return needs
end

--- The schema that a parameter's default implies.
---@param default any
---@param depth integer
---@return table
local function schema_of(default, depth)
  local kind = type(default)
  if kind == "number" then
    return { type = "number", format = "double", default = default }
  elseif kind == "string" or kind == "boolean" then
    return { type = kind, default = default }
  elseif kind ~= "table" or depth > DEEPEST_PARAMETER then
    refuse("%s cannot be the default of a parameter", noun(default))
  elseif next(default) == nil and depth > 0 then
    return { default = setmetatable({}, native.array_metatable) }
  elseif default[1] ~= nil and depth > 0 then
    return { type = "array", items = schema_of(default[1], depth + 1), default = default }
  end
  local properties = {}
  for _, key in ipairs(sorted_keys(default)) do
    if not is_name(key) then
      refuse("%s cannot be the name of a parameter", noun(key))
    end
    properties[key] = schema_of(default[key], depth + 1)
  end
  return { type = "object", properties = properties }
end

---@param descriptor any
---@param what "system"|"script"
---@param types table<string, string>
---@return table
local function read_common(descriptor, what, types)
  if type(descriptor) ~= "table" then
    refuse("diecast.%s takes a table, not %s", what, noun(descriptor))
  end
  check_keys(descriptor, "a " .. what, types, 0)
  if not is_name(descriptor.name) then
    refuse('this %s has no "name"', what)
  end
  local handed = descriptor.needs or {}
  check_keys(handed, 'the list "needs"', {}, rawlen(handed))
  return {
    name = descriptor.name,
    needs = needs_of(handed, descriptor, '"needs"'),
    handed = rawlen(handed),
    run = descriptor.each or descriptor.tick,
    queries = {},
  }
end

native.diecast = {}

---@param descriptor table
function native.diecast.system(descriptor)
  local system = read_common(descriptor, "system", SYSTEM_KEYS)
  if (descriptor.each == nil) == (descriptor.tick == nil) then
    refuse('the system "%s" must have either "each" or "tick"', system.name)
  end
  system.kind = descriptor.each and "each" or "tick"
  system.params = native.encode(schema_of(descriptor.params or {}, 0))
  system.handed_by_query = {}
  for i, name in ipairs(sorted_keys(descriptor.queries or {})) do
    local query, what = descriptor.queries[name], "the query " .. noun(name)
    if not is_name(name) or type(query) ~= "table" then
      refuse('"queries" must give lists by name, as in { foes = { "Position", "Enemy" } }')
    end
    check_keys(query, what, QUERY_KEYS, rawlen(query))
    system.queries[i] = needs_of(query, query, what)
    system.queries[i].name = name
    system.handed_by_query[name] = rawlen(query)
  end
  native.register(system)
end

---@param descriptor table
function native.diecast.script(descriptor)
  local script = read_common(descriptor, "script", SCRIPT_KEYS)
  if not script.run then
    refuse('the script "%s" has no "each"', script.name)
  end
  script.kind = "script"
  native.register(script)
end
