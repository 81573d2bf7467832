-- For the key resource.customizations.health.loam.dev_Stack of argocd-cm. It needs none of Lua's libraries.
local status = obj.status or {}
local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end
local ready = conditions.Ready

if obj.spec.suspend then
  return { status = "Suspended", message = "The Stack is suspended." }
end
if ready == nil or status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for Loam to see this generation." }
end
if ready.status == "True" then
  return { status = "Healthy", message = (conditions.Drifted or ready).message }
end
-- A held plan must end the sync, so that the next one can bring its approval.
if conditions.Stalled ~= nil and conditions.Stalled.status == "True" then
  return { status = "Degraded", message = ready.message }
end
if ready.reason == "PlanFailed" or ready.reason == "ApplyFailed" then
  return { status = "Degraded", message = ready.message }
end
return { status = "Progressing", message = ready.message }
