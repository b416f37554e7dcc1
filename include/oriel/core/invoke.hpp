// std::invoke and std::identity without <functional>, which would add a tenth to the time that oriel takes to
// include.
#pragma once

#include <algorithm>  // IWYU pragma: export, since its declarations name std::identity
#include <oriel/core/compiler.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

namespace no_adl {
template <class Function, class... Arguments>
ORIEL_DETAIL_INLINE constexpr std::invoke_result_t<Function, Arguments...> invoke(Function&& function,
                                                                                  Arguments&&... arguments) {
  if constexpr (!std::is_member_pointer_v<std::remove_cvref_t<Function>>) {
    return std::forward<Function>(function)(std::forward<Arguments>(arguments)...);
  } else {
    return std::apply(function, std::forward_as_tuple(std::forward<Arguments>(arguments)...));
  }
}
}  // namespace no_adl

}  // namespace oriel::detail
