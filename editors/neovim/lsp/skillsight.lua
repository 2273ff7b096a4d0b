---@brief
---
--- skillsight checks trees of agent skills (`SKILL.md`) and the resolvers that route to them.
---
--- Put the `skillsight` binary on PATH (`cargo install --locked --path server` in its repository), then:
---
--- ```lua
--- vim.lsp.enable('skillsight')
--- ```

-- This file stands alone, so that it can be copied into any `lsp/` folder.

---@type table<string, boolean>
local own_files = {
  ['skill.md'] = true,
  ['resolver.md'] = true,
  ['dispatch.md'] = true,
  ['agents.md'] = true,
  ['claude.md'] = true,
  ['resolver.yaml'] = true,
  ['resolver.yml'] = true,
  ['skill-rules.json'] = true,
  ['routing-eval.jsonl'] = true,
  ['skillopt-benchmark.jsonl'] = true,
  ['_brain-filing-rules.json'] = true,
  ['_brain-filing-rules.md'] = true,
  ['skillsight.toml'] = true,
  ['openclaw.plugin.json'] = true,
  ['gemini-extension.json'] = true,
}

--- A skill's behaviour cases, or the tasks of an optimisation run.
---@param file string
---@return boolean
local function is_eval(file)
  local skill = file:match('^(.*)/evals/[^/]+$')
  return (skill ~= nil and vim.uv.fs_stat(skill .. '/SKILL.md') ~= nil)
    or file:match('/skillopt_runs/[^/]+/tasks/[^/]+%.jsonl$') ~= nil
end

--- A subagent, a command, a manifest or hooks. A program may have a folder named `agents` too.
---@param file string
---@return boolean
local function is_beside_skills(file)
  for folder in vim.fs.parents(file) do
    local name, above = vim.fs.basename(folder), vim.fs.dirname(folder)
    local is_hosts = vim.list_contains({ '.claude', '.codex', '.gemini', '.opencode' }, vim.fs.basename(above))
      or vim.uv.fs_stat(above .. '/.claude-plugin') ~= nil
      or vim.uv.fs_stat(vim.fs.dirname(above) .. '/.claude-plugin') ~= nil
      or vim.uv.fs_stat(above .. '/skills') ~= nil
      or vim.uv.fs_stat(above .. '/gemini-extension.json') ~= nil
    if is_hosts and (name:match('^agents?$') or name:match('^commands?$') or name == 'hooks') then
      return true
    end
  end
  return file:match('/%.%w+%-plugin/[^/]+%.json$') ~= nil or file:match('/%.claude/settings%.json$') ~= nil
end

--- The root that `skillsight check` would use. A dotfiles repository in the home folder is none.
---@param file string
---@return string?
local function find_root(file)
  local home = vim.fs.normalize(vim.uv.os_homedir() or '')
  for folder in vim.fs.parents(file) do
    if folder == home then
      return nil
    end
    if vim.uv.fs_stat(folder .. '/skillsight.toml') or vim.uv.fs_stat(folder .. '/.git') then
      return folder
    end
  end
end

---@type vim.lsp.Config
return {
  cmd = { 'skillsight', 'lsp' },
  filetypes = { 'markdown', 'yaml', 'json', 'jsonl', 'toml' },
  ---@param bufnr integer
  ---@param on_dir fun(root?: string)
  root_dir = function(bufnr, on_dir)
    local file = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr))
    local root = find_root(file)
    -- Settings can make a resolver of any file.
    local has_settings = root ~= nil and vim.uv.fs_stat(root .. '/skillsight.toml') ~= nil
    if own_files[vim.fs.basename(file):lower()] or has_settings or is_eval(file) or is_beside_skills(file) then
      on_dir(root)
    end
  end,
}
