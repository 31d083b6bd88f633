-- :Reprise, the next replay in a scratch buffer.
local project = require("reprise.project")
local rpc = require("reprise.rpc")
local text = require("reprise.text")

local M = {}

---@class reprise.Replay
---@field injections {kind: string, name: string?, tokens: integer, text: string}[]
---@field omitted {kind: string, name: string?, reason: string, detail: string?}[]

---@type integer?
local buffer

---@param item {kind: string, name: string?}
---@return string
local function label(item)
  return item.name and item.kind .. " " .. item.name or item.kind
end

---@param session reprise.Session
---@param replay reprise.Replay
---@return string[]
local function render(session, replay)
  local total = 0
  for _, injection in ipairs(replay.injections) do
    total = total + injection.tokens
  end
  local lines = { ("# Next replay of %s (%s): %d tokens"):format(session.id, session.host, total) }
  -- First, because it is short and would be missed below pages of skills.
  if #replay.omitted > 0 then
    vim.list_extend(lines, { "", "## Left out", "" })
  end
  for _, item in ipairs(replay.omitted) do
    local detail = item.detail and " (" .. item.detail .. ")" or ""
    lines[#lines + 1] = ("- %s: %s%s"):format(label(item), item.reason, detail)
  end
  if #replay.injections == 0 then
    vim.list_extend(lines, { "", "Nothing would be replayed." })
  end
  for _, injection in ipairs(replay.injections) do
    local heading = ("## %s: %d tokens"):format(label(injection), injection.tokens)
    vim.list_extend(lines, { "", heading, "" })
    vim.list_extend(lines, vim.split(injection.text, "\r?\n"))
  end
  return vim.tbl_map(text.printable, lines)
end

---@param lines string[]
local function open(lines)
  if not (buffer and vim.api.nvim_buf_is_loaded(buffer)) then
    buffer = vim.api.nvim_create_buf(false, true)
    -- A restored session may have a buffer of this name, and the name is only a label.
    pcall(vim.api.nvim_buf_set_name, buffer, "reprise://replay")
  end
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    vim.cmd("split")
    vim.api.nvim_win_set_buf(0, buffer)
  else
    vim.api.nvim_set_current_win(window)
  end
  -- No modelines: a skill's text must not set the editor's options.
  vim.cmd("setlocal bufhidden=wipe nomodeline modifiable filetype=markdown")
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.cmd("setlocal nomodifiable")
end

function M.show()
  project.latest_session({ start = true }, function(problem, session)
    if problem then
      return text.notify(problem, vim.log.levels.ERROR)
    end
    if not session then
      return text.notify("this project has no session yet")
    end
    local params = { session = { host = session.host, id = session.id } }
    rpc.call("session.preview", params, { start = true }, function(refusal, replay)
      if refusal then
        return text.notify(refusal, vim.log.levels.ERROR)
      end
      -- By now the user may be where no window can open, such as the command-line window.
      local opened, failure = pcall(open, render(session, replay))
      if not opened then
        text.notify(tostring(failure), vim.log.levels.ERROR)
      end
    end)
  end)
end

return M
