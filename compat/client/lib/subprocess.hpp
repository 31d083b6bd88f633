#pragma once

#include "proto/os/filter.hpp"
