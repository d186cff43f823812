-- Views: empty tables that stand for others, so that every write is seen.
---@type table<string, any>
local native = ...

--- What gives each view's contents as a plain table. No script can see an entry go.
---@type table<table, fun(): table>
local contents = setmetatable({}, { __mode = "k" })
native.view_contents = contents

--- Makes `view` read from a table, and refuse writes once `lock.is_shut`.
---@param view table
---@param store table
---@param prefix string  of a key, in the message
---@param lock { is_shut: boolean }
---@return table view
function native.guard_table(view, store, prefix, lock)
  contents[view] = function() return store end
  return setmetatable(view, {
    __index = store,
    __metatable = false,
    __newindex = function(_, key, value)
      if lock.is_shut then
        error(('the global "%s%s" cannot be written once the files have run; '
          .. "use a local, or keep state in a component"):format(prefix, native.tostring(key)), 0)
      end
      store[key] = value
    end,
  })
end

--- Tables that a write took out of a `json` field. Their views keep them, so that a swap works.
---@type table<table, boolean>
local taken_out = setmetatable({}, { __mode = "k" })

--- A table somewhere in the `json` field `owner[field]`. Each use reads the field afresh.
---@param owner any
---@param field any
---@param outer? fun(): table, any  gives the table that it is in, and the field's whole value
---@param key? any  its key in that table
---@return table
local function view_json(owner, field, outer, key)
  local own, whole
  ---@return table own, any whole
  local function read()
    if taken_out[own] then
      return own, nil
    elseif outer then
      local around
      around, whole = outer()
      own = around[key]
    else
      own = native.read_plain(owner, field)
      whole = own
    end
    if type(own) ~= "table" then
      error("this part of a json field is no longer there", 0)
    end
    return own, whole
  end
  read()
  local view = {}
  contents[view] = read
  return setmetatable(view, {
    __metatable = false,
    __plain = read,
    __len = function() return #read() end,
    __index = function(_, member)
      local value = read()[member]
      return type(value) == "table" and view_json(owner, field, read, member) or value
    end,
    __newindex = function(_, member, value)
      local target, changed = read()
      if not changed then
        error("this table was replaced or moved after it was read; read it again", 0)
      end
      local old = target[member]
      native.forget_parsed()
      target[member] = value
      owner[field] = changed
      if type(old) == "table" then
        taken_out[old] = true
      end
    end,
  })
end
native.view_json = view_json
