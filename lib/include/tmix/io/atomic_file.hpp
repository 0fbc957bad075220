#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace tmix {

/// Replaces the file with what `write` gives, or leaves it untouched if anything fails. A link is
/// followed, permissions are kept, and a device or pipe is written directly. Throws InputError,
/// with the system's reason, if the file cannot be written.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(std::ostream&)>& write);

}  // namespace tmix
