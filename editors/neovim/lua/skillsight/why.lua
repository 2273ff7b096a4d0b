-- "Why did this skill not fire?": lists the chain up to its broken link, and opens the line of the chosen one.

local server = require('skillsight.server')

local M = {}

--- Stands for the current skill, so that a request can follow it.
local CURRENT = '.'

---@type table<string, { held: string, broken: string }>
local LINKS = {
  ['found'] = { held = 'found', broken = 'not found' },
  ['parsed'] = { held = 'parsed', broken = 'not parsed' },
  ['not-shadowed'] = { held = 'not shadowed', broken = 'shadowed' },
  ['not-hidden'] = { held = 'not hidden', broken = 'hidden' },
  ['description-whole'] = { held = 'description whole', broken = 'description not whole' },
  ['routed'] = { held = 'routed', broken = 'not routed' },
  ['wins-request'] = { held = 'wins the request', broken = 'loses the request' },
  ['loads-as-written'] = { held = 'loads as written', broken = 'does not load as written' },
}

---@param answer table
---@return { text: string, location: lsp.Location? }[]
local function lines(answer)
  local found = {}
  for _, step in ipairs(answer.steps) do
    local location = type(step.location) == 'table' and step.location or nil
    local link = LINKS[step.link]
    local text = (step.holds and '✓ ' .. link.held or '✗ ' .. link.broken) .. ': ' .. step.message
    table.insert(found, { text = text, location = location })
    if type(step.fix) == 'string' then
      table.insert(found, { text = 'Fix: ' .. step.fix, location = location })
    end
  end

  for _, problem in ipairs(answer.problems) do
    table.insert(found, { text = 'Warning: ' .. problem })
  end
  return found
end

---@param client vim.lsp.Client
---@param params { skill: string?, uri: string?, request: string? }
local function explain(client, params)
  server.send(client, 'skillsight/why', params, function(answer)
    local options = {
      prompt = answer.verdict .. ' Open a line:',
      format_item = function(line)
        return line.text
      end,
    }
    vim.ui.select(lines(answer), options, function(line)
      if line and line.location then
        vim.lsp.util.show_document(line.location, client.offset_encoding, { focus = true })
      end
    end)
  end)
end

---@return boolean
local function is_in_skill()
  return server.current_uri() ~= nil and vim.fs.root(0, { 'SKILL.md', 'skill.md' }) ~= nil
end

---@param arguments string A skill's name, then a request. With no name it is the current skill, or is asked for.
function M.ask(arguments)
  local client = server.need()
  if not client then
    return
  end

  local name, request = vim.trim(arguments):match('^(%S*)%s*(.*)$')
  local params = { uri = server.current_uri(), request = request ~= '' and request or nil }
  if name ~= '' and name ~= CURRENT then
    params.skill = name
  end
  if params.skill or is_in_skill() then
    return explain(client, params)
  end

  vim.ui.input({ prompt = 'Name of the skill: ' }, function(typed)
    params.skill = vim.trim(typed or '')
    if params.skill ~= '' then
      explain(client, params)
    end
  end)
end

return M
