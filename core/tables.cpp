#include "core/tables.hpp"

#include <tuple>

#include "core/recent.hpp"

namespace sungpu {
namespace {

using Name = std::tuple<Serial, std::optional<Serial>, std::int64_t, int, const void*>;

struct NamedImage {
  std::size_t bytes() const { return image.bytes(); }

  Name name;
  TableImage image;
};

}  // namespace

std::shared_ptr<const TableImage> find_image(const void* recipe, int device, TableKey key,
                                             const std::function<TableImage()>& make) {
  if (key.pattern == Serial::none || key.plan == Serial::none) {
    return std::make_shared<TableImage>(make());
  }
  // The cache is never destroyed, because other threads, or the user's own destructors, may still
  // use it at exit.
  static auto* const images =
      new Recent<NamedImage>(/*most_items=*/256, /*most_bytes=*/std::size_t{64} << 20);
  const Name name{key.pattern, key.plan, key.variant, device, recipe};
  const auto make_named = [&] {
    auto named = std::make_shared<NamedImage>(NamedImage{name, make()});
    named->image.serial = next_serial();
    return named;
  };
  const auto named =
      images->find_or_make([&](const NamedImage& known) { return known.name == name; }, make_named);
  return {named, &named->image};
}

}  // namespace sungpu
