vim.api.nvim_create_user_command('SkillsightRoute', function(command)
  require('skillsight.route').ask(command.args)
end, { nargs = '?', desc = 'Which skill handles…?' })
