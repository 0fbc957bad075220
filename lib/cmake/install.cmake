# The library, its headers, and the package that find_package(tmix) reads.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tmix)

install(TARGETS tmix EXPORT tmixTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tmix TYPE INCLUDE)
install(EXPORT tmixTargets NAMESPACE tmix:: DESTINATION ${package_folder})

get_target_property(searches tmix TMIX_SEARCHES)
get_target_property(libraries tmix LINK_LIBRARIES)
list(FILTER libraries INCLUDE REGEX "^tmix_dependency::")
configure_file(cmake/tmixConfig.cmake.in tmixConfig.cmake @ONLY)
write_basic_package_version_file(tmixConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/import_library.cmake ${CMAKE_CURRENT_BINARY_DIR}/tmixConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/tmixConfigVersion.cmake
        DESTINATION ${package_folder})
