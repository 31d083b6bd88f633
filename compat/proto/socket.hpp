#pragma once

#include "proto/os/socket.hpp"
