-- "Which skill handles…?": lists the server's answer, and opens the chosen skill.

local M = {}

local function describe(choice)
  local standing = type(choice.score) == 'number' and ('%.2f'):format(choice.score) or 'trigger'
  return ('%s  %s  %s'):format(choice.skill, standing, choice.detail)
end

---@param intent string
local function route(intent)
  local client = vim.lsp.get_clients({ name = 'skillsight', bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = 'skillsight' })[1]
  if not client then
    return vim.notify('skillsight is not running. Open a SKILL.md first.', vim.log.levels.WARN)
  end
  local uri = vim.api.nvim_buf_get_name(0) ~= '' and vim.uri_from_bufnr(0) or nil
  client:request('skillsight/route', { intent = intent, uri = uri }, function(failure, answer)
    if failure then
      return vim.notify(failure.message, vim.log.levels.ERROR)
    end
    local choices = vim.list_extend(answer.matched, answer.ranked)
    if #choices == 0 then
      return vim.notify('No skill shares a word with this request.')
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
