#pragma once

#include "proto/os/lock_record.hpp"
