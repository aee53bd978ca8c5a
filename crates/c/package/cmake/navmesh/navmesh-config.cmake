# find_package(navmesh) gives navmesh::navmesh, the static library, and navmesh::shared.
# Paths start from this file, so the package may be moved.

if(TARGET navmesh::navmesh)
  return()
endif()

get_filename_component(_navmesh_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(navmesh::navmesh STATIC IMPORTED)
set_target_properties(navmesh::navmesh PROPERTIES
  IMPORTED_LOCATION "${_navmesh_prefix}/lib/@STATIC_LIBRARY@"
  INTERFACE_INCLUDE_DIRECTORIES "${_navmesh_prefix}/include"
  INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")

add_library(navmesh::shared SHARED IMPORTED)
set_target_properties(navmesh::shared PROPERTIES
  IMPORTED_LOCATION "${_navmesh_prefix}/lib/@SHARED_LIBRARY@"
  INTERFACE_INCLUDE_DIRECTORIES "${_navmesh_prefix}/include")
if(WIN32)
  set_target_properties(navmesh::shared PROPERTIES
    IMPORTED_IMPLIB "${_navmesh_prefix}/lib/navmesh.dll.lib")
endif()

unset(_navmesh_prefix)
