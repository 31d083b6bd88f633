#pragma once

#include <string>

#include <boost/describe/class.hpp>

namespace reprise {

/// A file that Reprise could not use, and why.
struct Problem {
  std::string path;
  std::string reason;

  bool operator==(const Problem&) const = default;
};
BOOST_DESCRIBE_STRUCT(Problem, (), (path, reason))

}  // namespace reprise
