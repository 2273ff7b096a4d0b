-- "New skill": asks for the details, shows what the skill would run into, and opens it once it is made.

local server = require('skillsight.server')

local M = {}

local LANGUAGES = { 'python', 'javascript', 'typescript', 'shell', 'none' }

--- The answers so far, offered again until a skill has been made of them.
---@type table<string, string>
local draft = {}

local function send(client, params, on_answer)
  server.send(client, 'skillsight/new', params, on_answer)
end

local function create(client, params)
  send(client, params, function(answer)
    draft = {}
    -- The server has changed the resolver on disk.
    vim.cmd.checktime()
    vim.lsp.util.show_document({ uri = answer.uri }, client.offset_encoding, { focus = true })
  end)
end

local function preview(client, params)
  send(client, vim.tbl_extend('force', params, { dryRun = true }), function(plan)
    local doubts = {}
    for _, near in ipairs(plan.near) do
      table.insert(doubts, near.message)
    end
    for _, finding in ipairs(plan.findings) do
      table.insert(doubts, finding.message)
    end
    if #doubts == 0 then
      return create(client, params)
    end
    vim.notify(table.concat(doubts, '\n'), vim.log.levels.WARN)
    vim.ui.select({ 'Create it', 'Cancel' }, { prompt = 'Create it anyway?' }, function(_, place)
      if place == 1 then
        create(client, params)
      end
    end)
  end)
end

local function input(key, prompt, on_text)
  vim.ui.input({ prompt = prompt, default = draft[key] }, function(typed)
    if typed then
      draft[key] = vim.trim(typed)
      on_text(draft[key])
    end
  end)
end

local function ask_details(client, name, uri)
  input('description', 'What it does, and when to use it: ', function(description)
    input('phrases', 'Phrases that a user would say, with commas between: ', function(phrases)
      vim.ui.select(LANGUAGES, { prompt = 'Script:' }, function(lang)
        if lang then
          local triggers = vim.split(phrases, ',')
          preview(client, { name = name, description = description, triggers = triggers, lang = lang, uri = uri })
        end
      end)
    end)
  end)
end

---@param name string Asked for, if empty.
function M.ask(name)
  local client = server.need()
  if not client then
    return
  end

  local uri = server.current_uri()
  server.send(client, 'skillsight/checkNew', { name = name ~= '' and name or vim.NIL, uri = uri }, function()
    if name ~= '' then
      return ask_details(client, name, uri)
    end
    input('name', 'Name of the skill: ', function(typed)
      return typed ~= '' and M.ask(typed)
    end)
  end)
end

return M
