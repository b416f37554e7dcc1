# Sets oriel_version from include/oriel/version.hpp, the one place where it is written.
set(oriel_version_header "${CMAKE_CURRENT_LIST_DIR}/../include/oriel/version.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${oriel_version_header}")
file(STRINGS "${oriel_version_header}" oriel_version REGEX "^#define ORIEL_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM oriel_version REPLACE "^.* " "")
list(JOIN oriel_version "." oriel_version)
