#pragma once

#include "proto/os/process.hpp"
