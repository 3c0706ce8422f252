// What most tests reach.
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "standard.hpp"
