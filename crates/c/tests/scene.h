// The scene of most tests, for an agent of radius 0.5. A floor runs from 0 to 30 along x and z. A
// wall from x = 14 to 16 runs from its edge to z = 22. Mud, area 3 with flag 2, lies from x = 2 to
// 8 and z = 24 to 28.

#ifndef SCENE_H
#define SCENE_H

#include "check.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MUD = 3, MUD_FLAG = 2 };

// On either side of the wall, and the way round its end: twice hypot(8.5, 17.5), and 3.
#define WEST vec3(5, 0, 5)
#define EAST vec3(25, 0, 5)
#define WAY_ROUND 41.9
#define IN_MUD vec3(5, 0, 26)

navmesh_level floor_level(void);
navmesh_settings yard_settings(void);
navmesh_mesh yard(void);

navmesh_position place(navmesh_mesh mesh, navmesh_vec3 point);
navmesh_path_info route(navmesh_mesh mesh, navmesh_vec3 from, navmesh_vec3 to,
                        navmesh_filter filter);
navmesh_mesh_info info_of(navmesh_mesh mesh);
bool has_ground(navmesh_mesh mesh, float x, float z);
// The caller frees them.
unsigned char *bytes_of(navmesh_mesh mesh, navmesh_format format, size_t *size);
bool have_equal_files(navmesh_mesh first, navmesh_mesh second);

#ifdef __cplusplus
}
#endif

#endif
