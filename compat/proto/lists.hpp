#pragma once

#include "proto/text/lists.hpp"
