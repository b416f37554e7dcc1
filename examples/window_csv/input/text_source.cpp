#include "input/text_source.hpp"

#include <cerrno>
#include <cstdio>
#include <span>
#include <system_error>

#include "failure.hpp"

namespace window_csv {
namespace {

class text_source : public io::ByteSourceBase {
 public:
  explicit text_source(const std::string& path)
      : path_(path), file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
    if (!file_) throw unreadable();
  }

  int read(char* buffer, int size) override {
    const auto wanted = static_cast<std::size_t>(size);
    if (std::feof(file_.get()) != 0) return 0;
    auto count = std::fread(buffer, 1, wanted, file_.get());
    if (std::ferror(file_.get()) != 0) throw unreadable();
    if (count < wanted) buffer[count++] = '\n';
    check_and_end_lines({buffer, count});
    return static_cast<int>(count);
  }

 private:
  struct closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  failure unreadable() const {
    return failure("cannot read {}: {}", path_, std::generic_category().message(errno));
  }

  void check_and_end_lines(std::span<char> bytes) {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (bytes[i] == '\r' && (i + 1 < bytes.size() ? bytes[i + 1] : peek()) != '\n') bytes[i] = '\n';
      if (bytes[i] == '\n') ++line_;
      if (bytes[i] == '\0') {
        throw failure("line {} has a NUL byte, as UTF-16 and binary files do; save it as UTF-8 CSV", line_);
      }
    }
  }

  int peek() { return std::ungetc(std::getc(file_.get()), file_.get()); }

  std::string path_;
  std::unique_ptr<std::FILE, closer> file_;
  std::size_t line_ = 1;
};

}  // namespace

std::unique_ptr<io::ByteSourceBase> open_text(const std::string& path) {
  return std::make_unique<text_source>(path);
}

}  // namespace window_csv
