# What `cmake --install` copies, so that find_package(oriel) gives oriel::oriel.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(oriel_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/oriel")

install(DIRECTORY include/oriel TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/oriel")
install(TARGETS oriel EXPORT oriel INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
# With no dependency to find, the exported target is the whole package configuration.
install(EXPORT oriel NAMESPACE oriel:: FILE orielConfig.cmake DESTINATION "${oriel_package_dir}")

write_basic_package_version_file(orielConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/orielConfigVersion.cmake" DESTINATION "${oriel_package_dir}")
