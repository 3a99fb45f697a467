#pragma once

// The modules of the program that a file was exported from, as a plan may keep them.

#include <string>
#include <string_view>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

/// The nodes in a module and in those within it, and the constants that no others read. The parts
/// of the path may be joined by dots or by slashes.
std::vector<OriginId> members_of_module(const Program& program, std::string_view path);

/// The path of each module that holds a node, and of those around it.
std::vector<std::string> module_paths(const Origins& origins);

}  // namespace ulpscope
