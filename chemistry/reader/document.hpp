// A YAML file as a tree, within limits that bound the work of whatever walks it.
#pragma once

#include <yaml-cpp/yaml.h>

#include <string>

namespace kinetics {

// Throws std::runtime_error with file, line and cause.
YAML::Node load_document(const std::string& path);

}  // namespace kinetics
