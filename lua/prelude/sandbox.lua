-- The globals that the project and each mod get, and the running of their files.
---@type table<string, any>
local native = ...
local contents = native.view_contents

local lock = { is_shut = false }

-- Only what every build of Lua 5.4 has, and computes exactly.
for name in ([[abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt
               tointeger type ult]]):gmatch("%a+") do
  native.math[name] = math[name]
end

local LIBRARIES = {
  coroutine = native.coroutine, diecast = native.diecast, math = native.math,
  string = native.string, table = native.table, utf8 = utf8,
}

local FUNCTIONS = {
  _VERSION = _VERSION, assert = assert, error = error, ipairs = ipairs, pcall = pcall,
  rawequal = rawequal, select = select, tonumber = tonumber,
  next = native.next, pairs = native.pairs, print = native.print, tostring = native.tostring,
  type = native.type, xpcall = native.xpcall,
}

---@param t any
---@return boolean
local function stands_for_another(t)
  return contents[t] ~= nil or native.is_reference(t)
end

---@param t table
---@param key any
---@return any
function FUNCTIONS.rawget(t, key)
  if stands_for_another(t) then
    return t[key]
  end
  return rawget(t, key)
end

---@param t table
---@param key any
---@param value any
---@return table
function FUNCTIONS.rawset(t, key, value)
  if stands_for_another(t) then
    t[key] = value
    return t
  end
  return rawset(t, key, value)
end

---@param t table|string
---@return integer
function FUNCTIONS.rawlen(t)
  return stands_for_another(t) and #t or rawlen(t)
end

---@param value any
---@return any
function FUNCTIONS.getmetatable(value)
  local metatable = getmetatable(value)
  local is_mark = metatable == native.array_metatable or metatable == native.struct_metatable
  return not is_mark and metatable or nil
end

---@param t table
---@param metatable? table
---@return table
function FUNCTIONS.setmetatable(t, metatable)
  for _, key in ipairs { "__gc", "__mode" } do
    if type(metatable) == "table" and rawget(metatable, key) ~= nil then
      error(key .. " is not available, since its effect depends on when garbage is collected", 0)
    end
  end
  return setmetatable(t, metatable)
end

---@class File
---@field path string
---@field chunk function
---@field is_running? boolean
---@field has_run? boolean
---@field result? any

--- The project, or one mod.
---@class Realm
---@field globals table
---@field modules table<string, File>

---@type table<string, File>
local files = {}
---@type table<string, Realm>  by the mod's folder, and "" for the project
local realms = {}

---@param file File
---@return any
local function run(file)
  if file.is_running then
    error(file.path .. " is required while it still runs: files cannot require each other", 0)
  elseif not file.has_run then
    file.is_running = true
    local _ <close> = setmetatable({}, { __close = function() file.is_running = false end })
    file.result = file.chunk()
    file.has_run = true
  end
  return file.result == nil or file.result
end

---@param realm Realm
---@param name any
---@return any
local function require_from(realm, name)
  local modules = realms[""].modules
  local file = realm.modules[name] or modules[name]
  if not file then
    local text = native.tostring(name)
    local hint = native.hint(text, realm.modules)
    error(("there is no Lua file %s to require%s"):format(
      native.noun(name), hint ~= "" and hint or native.hint(text, modules)), 0)
  end
  return (run(file))
end

---@param source table
---@return table
local function copy(source)
  local result = {}
  for key, value in pairs(source) do
    result[key] = value
  end
  return result
end

---@return Realm
local function new_realm()
  local store = copy(FUNCTIONS)
  local realm = { globals = native.guard_table({}, store, "", lock), modules = {} }
  for name, library in pairs(LIBRARIES) do
    store[name] = native.guard_table({}, copy(library), name .. ".", lock)
  end
  store._G = realm.globals
  store.require = function(name) return (require_from(realm, name)) end
  store.load = function(chunk, name, _, ...)
    if select("#", ...) > 0 then
      return load(chunk, name, "t", (...))
    end
    return load(chunk, name, "t", realm.globals)
  end
  return realm
end

realms[""] = new_realm()

--- What `require` calls a file, seen from a folder: "ai/boss.lua" is "ai.boss".
---@param path string
---@param folder? string
---@return string
local function module_name(path, folder)
  local is_inside = folder and path:sub(1, #folder + 1) == folder .. "/"
  return (string.gsub(path:sub(is_inside and #folder + 2 or 1, -#".lua" - 1), "/", "."))
end

---@param path string
---@param folder string
---@param mod? string
---@param text string
function native.compile(path, folder, mod, text)
  local realm = realms[mod or ""] or new_realm()
  realms[mod or ""] = realm
  local chunk, problem = load(text:sub(1, 2) == "#!" and "--" .. text or text, "@" .. path, "t", realm.globals)
  local file = { path = path, chunk = chunk or error(problem, 0) }
  files[path] = file
  for _, name in ipairs { module_name(path, folder), module_name(path, mod) } do
    realm.modules[name] = realm.modules[name] or file
  end
end

---@param path string
function native.run(path)
  run(files[path])
end

function native.seal()
  lock.is_shut = true
end

-- The methods of strings are those of the project's `string`, which a mod cannot reach. The prelude
-- uses them too, but only on what the project could change in any case.
local strings = getmetatable("")
strings.__index = contents[realms[""].globals.string]()
strings.__metatable = false
