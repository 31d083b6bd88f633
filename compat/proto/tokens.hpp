#pragma once

#include "proto/text/tokens.hpp"
