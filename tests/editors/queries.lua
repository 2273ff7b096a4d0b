-- Prints every highlight capture in a file as "capture text", for tests/editors/queries.
if vim.env.PLUGIN then
  vim.opt.runtimepath:prepend(vim.env.PLUGIN)
end
assert(vim.treesitter.language.add('yaml', { path = vim.env.YAML_PARSER }))
vim.cmd.edit(arg[1])

local parser = assert(vim.treesitter.get_parser(0))
parser:parse(true)
local lines = {}
parser:for_each_tree(function(tree, language)
  local query = vim.treesitter.query.get(language:lang(), 'highlights')
  if not query then
    return
  end
  for id, node in query:iter_captures(tree:root(), 0) do
    local text = vim.treesitter.get_node_text(node, 0):gsub('\n', ' ')
    table.insert(lines, query.captures[id] .. ' ' .. vim.trim(text))
  end
end)
table.sort(lines)
io.write(table.concat(lines, '\n'), '\n')
