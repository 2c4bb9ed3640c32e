// What designs.toml launches.
#pragma once

#include "host/model/testing/batches.hpp"
