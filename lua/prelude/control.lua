-- `xpcall` and coroutines. Lua calls no hook while one runs, and the error that stops a script is
-- raised inside one. So none of the script's code may run until that error has been caught.
---@type table<string, any>
local native = ...

---@param body function
---@param handler function
---@param ... any
---@return boolean, any ...
function native.xpcall(body, handler, ...)
  if type(handler) ~= "function" then
    error("bad argument #2 to 'xpcall' (function expected)", 0)
  end
  return xpcall(body, function(problem)
    if native.is_stopped() then
      return problem
    end
    return (handler(problem))
  end, ...)
end

---@param succeeded boolean
---@param ... any
---@return any ...
local function pass_on(succeeded, ...)
  if not succeeded then
    error((...), 0)
  end
  return ...
end

--- The pcall turns hooks on again before any variable is closed.
---@param body function
---@return function
local function watched(body)
  if type(body) ~= "function" then
    error("a coroutine is made from a function, not from " .. native.noun(body), 0)
  end
  return function(...)
    native.watch_coroutine()
    return pass_on(pcall(body, ...))
  end
end

native.coroutine = {
  close = coroutine.close,
  isyieldable = coroutine.isyieldable,
  resume = coroutine.resume,
  running = coroutine.running,
  status = coroutine.status,
  yield = coroutine.yield,
  create = function(body) return coroutine.create(watched(body)) end,
  wrap = function(body) return coroutine.wrap(watched(body)) end,
}
