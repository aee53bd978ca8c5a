# Tests an installed package, as a user's project would find it. `cargo xtask test c` runs this in a
# folder that also has the examples, the page's snippets, the citadel and the pinned hashes.

cmake_minimum_required(VERSION 3.18)
project(navmesh_tests C CXX)
enable_testing()

option(BAKER "The package has the baker" ON)
find_package(navmesh 0.1 REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-g -Wall -Wextra -Wpedantic -Wshadow -Werror -fsanitize=address,undefined
  -fno-sanitize-recover=all "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
add_link_options(-fsanitize=address,undefined)
link_libraries(Threads::Threads m)
add_compile_definitions(BAKER=$<BOOL:${BAKER}> VERSION="${navmesh_VERSION}")

get_filename_component(top .. ABSOLUTE)
function(add_run name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${top})
endfunction()

add_executable(pinned pinned.c)
target_link_libraries(pinned navmesh::navmesh)
add_run(pinned pinned)

if(BAKER)
  add_executable(c_tests main.c scene.c baking.c bodies.c crowds.c files.c groups.c meshes.c
    misuse.c moving_ground.c paths.c surface.c threads.c worlds.c)
  add_executable(cpp_tests wrapper.cpp scene.c)
  add_executable(snippets snippets.c)
  target_include_directories(snippets PRIVATE ${top})
  foreach(program c_tests cpp_tests snippets)
    target_link_libraries(${program} navmesh::shared)
    add_run(${program} ${program})
  endforeach()
else()
  # The example prints the same path on Detour and on this library, from tiles that Detour wrote.
  find_library(detour Detour REQUIRED)
  find_path(detour_headers DetourNavMesh.h PATH_SUFFIXES recastnavigation REQUIRED)
  add_executable(make_tiles make_tiles.cpp)
  add_executable(before ../examples/from_detour/before.cpp)
  foreach(program make_tiles before)
    target_include_directories(${program} SYSTEM PRIVATE ${detour_headers})
    target_link_libraries(${program} ${detour})
  endforeach()
  add_executable(after_c ../examples/from_detour/after.c)
  target_link_libraries(after_c navmesh::navmesh)
  add_executable(after_cpp ../examples/from_detour/after.cpp)
  target_link_libraries(after_cpp navmesh::shared)

  add_run(make_tiles make_tiles)
  set_tests_properties(make_tiles PROPERTIES FIXTURES_SETUP tiles)
  foreach(program before after_c after_cpp)
    add_run(${program} ${program} 0.tile 1.tile 2.tile 3.tile)
    set_tests_properties(${program} PROPERTIES FIXTURES_REQUIRED tiles
      PASS_REGULAR_EXPRESSION "^2.0 0.0 8.0\n10.0 0.0 10.0\n12.0 0.0 18.0\n$")
  endforeach()
endif()
