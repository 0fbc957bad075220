find_package(CLI11 REQUIRED CONFIG)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS tmix/*.cpp)
add_executable(tmix_cli ${sources})
set_target_properties(tmix_cli PROPERTIES OUTPUT_NAME tmix
                                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tmix_cli PRIVATE tmix)
target_link_libraries(tmix_cli PRIVATE tmix CLI11::CLI11 Threads::Threads)
set_source_files_properties(tmix/help/help.cpp PROPERTIES
  COMPILE_DEFINITIONS TMIX_VERSION="${PROJECT_VERSION}")

# Only the models have inner loops. The rest compiles in half the time at this level.
list(FILTER sources EXCLUDE REGEX "/models/[^/]*$")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
