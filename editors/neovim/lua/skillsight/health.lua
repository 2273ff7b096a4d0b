local M = {}

---@return boolean
local function check_neovim()
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('Neovim 0.11 or later is needed for vim.lsp.enable()')
    return false
  end
  vim.health.ok('Neovim ' .. tostring(vim.version()))
  return true
end

local function check_binary()
  local cmd = (vim.lsp.config.skillsight or {}).cmd
  if type(cmd) ~= 'table' then
    vim.health.info('The server is started by a function, so its binary was not checked')
  elseif vim.fn.executable(cmd[1]) == 0 then
    vim.health.error(('`%s` was not found'):format(cmd[1]), {
      'Run `cargo install --locked --path server` in the skillsight repository.',
      'Or name the binary: see :help skillsight-config',
    })
  else
    local result = vim.system({ cmd[1], '--version' }, { text = true }):wait(5000)
    if result.code == 0 then
      vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
    else
      vim.health.error(('`%s --version` failed: %s'):format(cmd[1], vim.trim(result.stderr or '')))
    end
  end
end

local function check_clients()
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('skillsight') then
    vim.health.warn('The server is not enabled', "Add vim.lsp.enable('skillsight') to your init.lua.")
    return
  end
  local clients = vim.lsp.get_clients({ name = 'skillsight' })
  if #clients == 0 then
    vim.health.info('Not running. It starts when you open a SKILL.md or a resolver.')
  end
  for _, client in ipairs(clients) do
    vim.health.ok('Running in ' .. (client.root_dir or 'single-file mode'))
  end
end

function M.check()
  vim.health.start('skillsight')
  if check_neovim() then
    check_binary()
    check_clients()
  end
end

return M
