#include "tmix/io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>

#include "tmix/base/error.hpp"

namespace tmix {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

void write_directly(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream out(path, std::ios::binary);
  require(out.is_open());
  write(out);
  out.close();
  require(out.good());
}

void replace(const fs::path& target, const std::function<void(std::ostream&)>& write) {
  const bool exists = fs::exists(target);
  if (exists) require(access(target.c_str(), W_OK) == 0);
  const fs::path draft = target.parent_path() / fmt::format(".tmix-{:08x}", std::random_device()());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  require(descriptor >= 0);
  try {
    if (exists) fs::permissions(draft, fs::status(target).permissions());
    write_directly(draft, write);
    require(fsync(descriptor) == 0);
    fs::rename(draft, target);
  } catch (...) {
    close(descriptor);
    unlink(draft.c_str());
    throw;
  }
  close(descriptor);
}

}  // namespace

void write_atomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  try {
    if (fs::exists(path) && !fs::is_regular_file(path)) return write_directly(path, write);
    replace(fs::weakly_canonical(fs::absolute(path)), write);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot write {}: {}", path.string(), error.code().message()));
  }
}

}  // namespace tmix
