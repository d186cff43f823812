---@meta
-- Written by `diecast export lua-types`. Run that again when schemas or prefab names change.

--- Compares with `==`, and works as a table's key.
---@class diecast.Entity

--- What a system or a script is given. Like a component, it is good until the function returns.
---@class diecast.Call
---@field dt number seconds since the system's last turn
---@field tick integer the one that is running, from 1
---@field params table<string, any> the manifest's, over the defaults
local Call = {}

--- An entity's component, to read and write; nil if it has none, or is dead.
---@generic T
---@param entity diecast.Entity?
---@param component `T`
---@return T?
function Call:get(entity, component) end

--- The component of the one entity that has it; nil if none has, or several have.
---@generic T
---@param component `T`
---@return T?
function Call:singleton(component) end

--- Walks one of the system's `queries`, or without a name its own.
---@param name? string
---@return fun(): diecast.Entity, any, any, any, any, any, any, any, any
function Call:query(name) end

--- The entity at a path. One that is relative starts at `from`, or else at the call's entity.
---@param path string
---@param from? diecast.Entity
---@return diecast.Entity?
function Call:find(path, from) end

---@param entity diecast.Entity?
---@return diecast.Entity?
function Call:parent(entity) end

---@param entity diecast.Entity?
---@return diecast.Entity[]
function Call:children(entity) end

--- Such as "Orc[2]".
---@param entity diecast.Entity?
---@return string?
function Call:name(entity) end

---@param entity diecast.Entity?
---@return diecast.PrefabName?
function Call:prefab(entity) end

--- The choice that the entity is in; nil if it has no such set.
---@param entity diecast.Entity?
---@param set string
---@return string?
function Call:state(entity, set) end

---@param name diecast.ConstantName
---@return any
function Call:constant(name) end

--- A command, played back at the end of the group. Only later commands take the result.
---@param prefab diecast.PrefabName
---@param components? table<diecast.ComponentName, table> one more layer
---@param parent? diecast.Entity
---@return diecast.Entity
function Call:spawn(prefab, components, parent) end

--- A command: destroys the entity and its descendants.
---@param entity diecast.Entity
function Call:destroy(entity) end

--- A command: adds a component unless it is there, and merges a value over it.
---@param entity diecast.Entity
---@param component diecast.ComponentName
---@param value? table
function Call:add(entity, component, value) end

--- A command.
---@param entity diecast.Entity
---@param component diecast.ComponentName
function Call:remove(entity, component) end

--- A command.
---@param entity diecast.Entity
---@param component diecast.ComponentName
---@param enabled boolean
function Call:enable(entity, component, enabled) end

--- A command: makes the entity the last child of a parent, or of none.
---@param entity diecast.Entity
---@param parent diecast.Entity?
function Call:reparent(entity, parent) end

--- A command: puts the entity in some choices, as in `{ mood = "angry" }`.
---@param entity diecast.Entity
---@param states table<string, string>
function Call:switch(entity, states) end

--- A command: gives the entity another prefab.
---@param entity diecast.Entity
---@param prefab diecast.PrefabName
function Call:become(entity, prefab) end

--- A component's name, or that and "?" for one that may be nil.
---@alias diecast.Need diecast.ComponentName|string

---@class diecast.Query
---@field [integer] diecast.Need handed over in this order
---@field with? diecast.ComponentName[]
---@field without? diecast.ComponentName[]

---@class diecast.Script
---@field name string
---@field needs? diecast.Need[] handed over in this order
---@field with? diecast.ComponentName[]
---@field each fun(call: diecast.Call, entity: diecast.Entity, ...: any)

--- It has `each` or `tick`.
---@class diecast.System
---@field name string
---@field needs? diecast.Need[] handed over in this order
---@field with? diecast.ComponentName[]
---@field without? diecast.ComponentName[]
---@field params? table<string, any> defaults, which give the types
---@field queries? table<string, diecast.Query>
---@field each? fun(call: diecast.Call, entity: diecast.Entity, ...: any) for each entity
---@field tick? fun(call: diecast.Call) once a turn

diecast = {}

--- Registers a system, for the manifest's `systems`.
---@param system diecast.System
function diecast.system(system) end

--- Registers a script, for `Script.names`.
---@param script diecast.Script
function diecast.script(script) end

--- What another of the project's files returned, as in `require "folder.file"`.
---@param name string
---@return any
function require(name) end

--- As `base ^ exponent`, but with the same bits on every platform.
---@param base number
---@param exponent number
---@return number
function math.pow(base, exponent) end
