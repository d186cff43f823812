diecast.system {
  name = "regrow",
  needs = { "Health" },
  params = { share = 0.01 }, -- of the maximum, each second
  ---@param call diecast.Call
  ---@param health Health
  each = function(call, _, health)
    health.lost = math.max(health.lost - health.max * call.params.share * call.dt, 0)
  end,
}
