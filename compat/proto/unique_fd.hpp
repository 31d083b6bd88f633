#pragma once

#include "proto/os/unique_fd.hpp"
