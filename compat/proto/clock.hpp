#pragma once

#include "proto/os/clock.hpp"
