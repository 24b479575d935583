# edb25519 as the target edb25519::edb25519: static, or shared with BUILD_SHARED_LIBS.
cmake_minimum_required(VERSION 3.15)

file(STRINGS include/edb25519.h VERSION REGEX "define EDB_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" VERSION "${VERSION}")
project(edb25519 VERSION ${VERSION} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(EDB25519_INSTALL "Install edb25519" ${top_level})
option(EDB25519_TEST "Build the self-test of edb25519, for CTest" ${top_level})
if(NOT DEFINED EDB25519_VARIANT)
  set(EDB25519_VARIANT fast CACHE STRING "One of the Makefile's variants")
endif()
if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The Makefile has the one list of variants that may be shipped.
file(STRINGS Makefile variants REGEX "^variant_[a-z0-9-]+ := ")
list(TRANSFORM variants REPLACE "^variant_([^ ]+) .*" "\\1")
if(NOT EDB25519_VARIANT IN_LIST variants)
  list(JOIN variants ", " variants)
  message(FATAL_ERROR "${EDB25519_VARIANT} is not an installable variant; use one of ${variants}")
endif()
string(MAKE_C_IDENTIFIER "EDB_VARIANT_${EDB25519_VARIANT}" variant_macro)
string(TOUPPER ${variant_macro} variant_macro)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(edb25519 ${sources})
add_library(edb25519::edb25519 ALIAS edb25519)
target_compile_definitions(edb25519 PRIVATE EDB_VARIANT=${variant_macro})
target_include_directories(edb25519 PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
if(EDB25519_VARIANT STREQUAL "fiat")
  if(NOT EXISTS "${FIAT_DIR}/curve25519_64.h")
    message(FATAL_ERROR "fiat needs FIAT_DIR, the folder of fiat-crypto's curve25519_64.h")
  endif()
  target_include_directories(edb25519 SYSTEM PRIVATE "${FIAT_DIR}")
endif()
# So that a program keeps only the calls that it makes.
target_compile_options(edb25519 PRIVATE
  "$<$<C_COMPILER_ID:GNU,Clang>:-ffunction-sections;-fdata-sections>")
set_target_properties(edb25519 PROPERTIES
  C_STANDARD 11
  C_STANDARD_REQUIRED ON
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL EDB_BUILDING_DLL
  SOVERSION ${PROJECT_VERSION_MAJOR})

# A bare-metal program needs its board's start-up code, so there the user calls edb_self_test.
if(EDB25519_TEST AND NOT CMAKE_SYSTEM_NAME MATCHES "^Generic")
  enable_testing()
  add_executable(edb25519_self_test tools/self_test.c)
  target_link_libraries(edb25519_self_test PRIVATE edb25519)
  add_test(NAME edb25519_self_test COMMAND edb25519_self_test)
endif()

if(EDB25519_INSTALL)
  set(VARIANT ${EDB25519_VARIANT})
  file(READ edb25519.pc.in pc)
  string(CONFIGURE "prefix=\${pcfiledir}/../..\n${pc}" pc @ONLY)
  file(WRITE "${PROJECT_BINARY_DIR}/edb25519.pc" "${pc}")
  configure_file(cmake/edb25519-config-version.cmake.in edb25519-config-version.cmake @ONLY)
  set_target_properties(edb25519 PROPERTIES POSITION_INDEPENDENT_CODE ON)

  install(TARGETS edb25519 EXPORT edb25519-config
    ARCHIVE DESTINATION lib LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
  install(EXPORT edb25519-config NAMESPACE edb25519:: DESTINATION lib/cmake/edb25519)
  install(FILES "${PROJECT_BINARY_DIR}/edb25519-config-version.cmake" DESTINATION lib/cmake/edb25519)
  install(FILES "${PROJECT_BINARY_DIR}/edb25519.pc" DESTINATION lib/pkgconfig)
  install(FILES include/edb25519.h DESTINATION include)
endif()
