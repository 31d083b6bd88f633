// The headers of libraries that nearly every source file includes. Each file still names its own.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include <boost/describe.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>
