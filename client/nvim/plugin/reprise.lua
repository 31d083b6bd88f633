-- Only the commands: nothing is loaded, and no socket is opened, until the plugin is used.
if vim.fn.has("nvim-0.7") == 0 then
  return
end

vim.api.nvim_create_user_command("Reprise", function()
  require("reprise.preview").show()
end, { bar = true, desc = "Show what Reprise would replay after a compaction" })

vim.api.nvim_create_user_command("ReprisePin", function(command)
  require("reprise.pin").lines(command.line1, command.line2, vim.trim(command.args))
end, { range = true, nargs = "?", desc = "Pin the selected lines for this project" })
