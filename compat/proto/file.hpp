#pragma once

#include "proto/os/file.hpp"
