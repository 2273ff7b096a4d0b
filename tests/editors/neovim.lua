local ORPHAN = 'skills/room-booking/SKILL.md'

local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 20), 'still waiting for ' .. what)
end

local function has(file, rule)
  local buffer = vim.fn.bufnr(vim.fs.abspath(file))
  return buffer ~= -1 and vim.iter(vim.diagnostic.get(buffer)):any(function(found)
    return found.code == rule
  end)
end

local function is_modified(file)
  return vim.fn.getbufvar(vim.fn.bufnr(vim.fs.abspath(file)), '&modified') == 1
end

local function on_disk(file)
  return table.concat(vim.fn.readfile(file), '\n')
end

local function apply(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(title, 1, true) ~= nil
    end,
  })
end

local function health()
  vim.cmd('silent checkhealth skillsight')
  local report = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
  vim.cmd.bwipeout()
  return report
end

assert(health():find('not enabled'))
vim.lsp.enable('skillsight')

vim.cmd.edit(ORPHAN)
wait_for('the orphan', function()
  return has(ORPHAN, 'orphan-skill')
end)
wait_for('a finding in a closed file', function()
  return has('skills/smoke-gate/SKILL.md', 'lane-collision')
end)

vim.api.nvim_win_set_cursor(0, { 2, 0 })
apply('to the resolver')
wait_for('the row', function()
  return is_modified('skills/RESOLVER.md')
end)
vim.cmd('silent wall')
wait_for('the orphan to clear', function()
  return not has(ORPHAN, 'orphan-skill')
end)
assert(on_disk('skills/RESOLVER.md'):find('| "book a room" | `skills/room-booking/SKILL.md` |\n\n## Deploys', 1, true))

apply('Scaffold tests')
wait_for('the new files', function()
  return is_modified('skills/room-booking/routing-eval.jsonl')
end)
vim.cmd('silent wall')

vim.cmd.edit('skills/RESOLVER.md')
vim.fn.search('room-booking')
vim.lsp.buf.hover()
wait_for('the hover', function()
  local float = vim.b.lsp_floating_preview
  return float ~= nil and vim.fn.getbufline(vim.fn.winbufnr(float), 3)[1]:find('Books a meeting room') ~= nil
end)

vim.lsp.buf.rename('meeting-rooms')
wait_for('the folder to move', function()
  return vim.uv.fs_stat('skills/meeting-rooms/SKILL.md') ~= nil
end)
vim.cmd('silent wall')

-- `--clean -l` loads no plugins.
vim.cmd.runtime('plugin/skillsight.lua')
local listed
vim.ui.select = function(choices, options, choose)
  listed = vim.tbl_map(options.format_item, choices)
  choose(choices[1])
end
vim.cmd('SkillsightRoute please undo the deploy')
wait_for('the skill that handles it', function()
  return vim.endswith(vim.api.nvim_buf_get_name(0), 'skills/rollback/SKILL.md')
end)
assert(listed[1]:find('^rollback  trigger') and listed[2]:find('^rollback  %d'), vim.inspect(listed))

--- What the user is told after a command.
local function notice(command)
  local told
  vim.notify = function(message)
    told = message
  end
  vim.cmd(command)
  wait_for('a notice of ' .. command, function()
    return told ~= nil
  end)
  return told
end

local function expect(text, pattern)
  assert(text:find(pattern), text)
end

expect(notice('SkillsightRoute ???'), 'has no words')
expect(notice('SkillsightRoute bake a cake'), '^No skill fits')

-- The keys hold Neovim in insert mode, so a timer looks at the popup and then leaves it.
vim.cmd.edit('skills/find-time/SKILL.md')
vim.api.nvim_win_set_cursor(0, { 3, 0 })
vim.o.completeopt = 'menuone,noselect'
local offered, deadline = {}, vim.uv.now() + 30000
local timer = vim.fn.timer_start(20, function()
  offered = #offered > 0 and offered or vim.fn.complete_info({ 'items' }).items
  if #offered > 0 or vim.uv.now() > deadline then
    vim.api.nvim_input('<Esc>')
  end
end, { ['repeat'] = -1 })
vim.api.nvim_feedkeys(vim.keycode('owrites_t<C-x><C-o>'), 'tx!', false)
vim.fn.timer_stop(timer)
assert(offered[1] and offered[1].abbr == 'writes_to', vim.inspect(offered))
vim.cmd('edit!')

local answers = { 'Predicts tides.', 'high water, ???' }
vim.ui.input = function(options, reply)
  reply(table.remove(answers, 1) or options.default)
end

expect(notice('SkillsightNew rollback'), 'is taken')
vim.cmd.edit('skills/RESOLVER.md')
vim.fn.append(1, 'Unsaved.')
expect(notice('SkillsightNew'), 'unsaved changes')
vim.cmd('silent write')
assert(#answers == 2, 'it asked before it refused')

-- The description is kept from the try that fails.
expect(notice('SkillsightNew tide-table'), 'has no words')
answers = { false, 'high water, spring tide' }
vim.cmd('SkillsightNew tide-table')
wait_for('the new skill', function()
  return vim.endswith(vim.api.nvim_buf_get_name(0), 'skills/tide-table/SKILL.md')
end)
assert(on_disk('skills/RESOLVER.md'):find('"high water", "spring tide"', 1, true))
assert(vim.fn.executable('skills/tide-table/scripts/tide_table.py') == 1)
assert(vim.iter(vim.fn.getbufline('skills/RESOLVER.md', 1, '$')):join('\n'):find('tide-table', 1, true))

assert(on_disk('skills/tide-table/SKILL.md'):find('Predicts tides.', 1, true))

vim.fn.mkdir('skills/harness')
vim.fn.writefile({ '---', 'name: harness', '---' }, 'skills/harness/SKILL.md')
vim.cmd.edit('skills/harness/SKILL.md')
wait_for('the second orphan', function()
  return has('skills/harness/SKILL.md', 'orphan-skill')
end)
vim.api.nvim_win_set_cursor(0, { 2, 0 })
apply('to the resolver')
wait_for('the cursor to be on the placeholder', function()
  return vim.startswith(vim.api.nvim_get_current_line():sub(vim.fn.col('.')), 'a request for harness')
end)
vim.cmd('edit!')

local function why(arguments)
  local shown
  vim.ui.select = function(lines, options, choose)
    shown = options.prompt .. '\n' .. vim.iter(lines):map(options.format_item):join('\n')
    choose(lines[#lines])
  end
  vim.cmd('SkillsightWhy ' .. arguments)
  wait_for('the explanation', function()
    return shown ~= nil
  end)
  return shown
end

vim.cmd.edit('skills/RESOLVER.md')
expect(why('release'), '^`release` is not in the listing that Claude Code.*✓ parsed.*✗ hidden.*\nFix: ')
assert(vim.endswith(vim.api.nvim_buf_get_name(0), '.claude/skills/release/SKILL.md'))
assert(vim.api.nvim_get_current_line() == 'disable-model-invocation: true')
expect(why(''), '^`release` is not in the listing')

vim.cmd.edit('.claude/skills/harbour/SKILL.md')
expect(why('. which berth is free at the harbour'), '^`harbour` is the likely pick.*✓ wins the request')
expect(why('. undo the deploy'), '^`harbour` is not the likely pick.*✗ loses the request')

local plugins = vim.fs.normalize('~/.claude/plugins')
vim.fn.mkdir(plugins, 'p')
vim.fn.writefile({ '{' }, plugins .. '/installed_plugins.json')
vim.cmd.enew()
answers = { 'harbor' }
expect(why(''), '✗ not found.*harbour.*\nWarning: .*installed_plugins.json')

assert(health():find('Running in'))
vim.lsp.config('skillsight', { cmd = { 'no-such-binary' } })
assert(health():find('`no-such-binary` was not found', 1, true))

vim.cmd.helptags(vim.fs.dirname(vim.api.nvim_get_runtime_file('doc/skillsight.txt', false)[1]))
vim.cmd.help('skillsight-config')
vim.cmd.help(':SkillsightWhy')
