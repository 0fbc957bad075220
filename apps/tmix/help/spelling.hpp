#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tmix::cli {

/// " (did you mean X?)" for the choice that `given` is most like, or nothing if none is close.
/// Of equally close choices, the first is taken.
std::string did_you_mean(std::string_view given, const std::vector<std::string>& choices);

}  // namespace tmix::cli
