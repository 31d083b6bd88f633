#pragma once

#include "proto/text/mask.hpp"
