// Numbers as people like to read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

/// "41,200"
std::string grouped(std::int64_t number);

/// "950", "9.4k", "412k", "1.2M"
std::string rounded(std::int64_t number);

/// "1 skill", "2 skills"
std::string counted(std::int64_t number, std::string_view noun);

}  // namespace reprise
