-- What every command needs in order to ask the server something.

local M = {}

--- The server of this buffer, or else any that is running. Tells the user if there is none.
---@return vim.lsp.Client?
function M.need()
  local client = vim.lsp.get_clients({ name = 'skillsight', bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = 'skillsight' })[1]
  if not client then
    vim.notify('skillsight is not running. Open a SKILL.md first.', vim.log.levels.WARN)
  end
  return client
end

---@return string?
function M.current_uri()
  return vim.api.nvim_buf_get_name(0) ~= '' and vim.uri_from_bufnr(0) or nil
end

--- Shows a refusal to the user.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_answer fun(answer: table)
function M.send(client, method, params, on_answer)
  client:request(method, params, function(failure, answer)
    if failure then
      return vim.notify(failure.message, vim.log.levels.ERROR)
    end
    on_answer(answer)
  end)
end

return M
