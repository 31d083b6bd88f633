-- JSON-RPC on a connected pipe, one message a line.
local M = {}

---@class reprise.Message
---@field result table?
---@field error {code: integer, message: string}?
---@field method string?

---@param line string
---@return reprise.Message?
local function decode(line)
  local ok, message = pcall(vim.json.decode, line, { luanil = { object = true } })
  return ok and type(message) == "table" and message or nil
end

---Sends one request, and passes on all that comes back until either side closes.
---@param pipe uv.uv_pipe_t
---@param method string
---@param params table
---@param on_message fun(message: reprise.Message) Runs on the main loop.
---@param on_close fun() Runs once, on the main loop, after the last message.
---@return fun() close
function M.request(pipe, method, params, on_message, on_close)
  on_message = vim.schedule_wrap(on_message)
  local function close()
    if not pipe:is_closing() then
      pipe:close()
      vim.schedule(on_close)
    end
  end

  local pieces = {}
  pipe:read_start(function(_, chunk)
    if not chunk then
      return close()
    end
    for piece, newline in chunk:gmatch("([^\n]*)(\n?)") do
      pieces[#pieces + 1] = piece
      if newline ~= "" then
        local message = decode(table.concat(pieces))
        pieces = {}
        if not message then
          return close()
        end
        on_message(message)
      end
    end
  end)
  -- A failed write needs no handler: the read ends too, perhaps after a refusal that says why.
  pipe:write(vim.json.encode({ jsonrpc = "2.0", id = 1, method = method, params = params }) .. "\n")
  return close
end

return M
