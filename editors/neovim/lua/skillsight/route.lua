-- "Which skill handles…?": lists the server's answer, and opens the chosen skill.

local server = require('skillsight.server')

local M = {}

local function describe(choice)
  local standing = type(choice.score) == 'number' and ('%.2f'):format(choice.score) or 'trigger'
  return ('%s  %s  %s'):format(choice.label, standing, choice.detail)
end

---@param intent string
local function route(intent)
  local client = server.need()
  if not client then
    return
  end
  server.send(client, 'skillsight/route', { intent = intent, uri = server.current_uri() }, function(answer)
    local choices = vim.list_extend(answer.matched, answer.ranked)
    if not answer.fits then
      local nearest = choices[1] and (' The nearest is %s.'):format(choices[1].label) or ''
      return vim.notify('No skill fits this request.' .. nearest)
    end
    local prompt = type(answer.warning) == 'string' and answer.warning or 'Open a skill:'
    vim.ui.select(choices, { prompt = prompt, format_item = describe }, function(choice)
      if choice then
        vim.lsp.util.show_document(choice.location, client.offset_encoding, { focus = true })
      end
    end)
  end)
end

---@param intent string Asked for, if empty.
function M.ask(intent)
  if intent ~= '' then
    return route(intent)
  end
  vim.ui.input({ prompt = 'Which skill handles: ' }, function(typed)
    if typed and typed ~= '' then
      route(typed)
    end
  end)
end

return M
