vim.api.nvim_create_user_command('SkillsightRoute', function(command)
  require('skillsight.route').ask(command.args)
end, { nargs = '?', desc = 'Which skill handles…?' })

vim.api.nvim_create_user_command('SkillsightNew', function(command)
  require('skillsight.new').ask(command.args)
end, { nargs = '?', desc = 'Create a skill with its tests and route' })

vim.api.nvim_create_user_command('SkillsightWhy', function(command)
  require('skillsight.why').ask(command.args)
end, { nargs = '?', desc = 'Why did this skill not fire?' })
