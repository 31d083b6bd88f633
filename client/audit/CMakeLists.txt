reprise_sources(reprise_cli audit.cpp scratch_calls.cpp survey.cpp)
