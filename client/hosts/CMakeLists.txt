include(hosts.cmake)

# In the order that people are shown them.
reprise_host(claude-code)
reprise_host(codex)
reprise_host(gemini-cli)
reprise_host(copilot)
reprise_host(opencode)
reprise_host(kilo)
reprise_host(pi)
# Cline puts an ES module through Babel at each start, and drops a plugin that is slow to load.
reprise_host(cline COMMONJS)
reprise_host(lectic)

reprise_link_hosts()
