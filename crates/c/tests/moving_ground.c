// A second yard as a ferry, which docks at the first one's eastern edge.

#include "crowd_scene.h"

static void sail(navmesh_crowd crowd, navmesh_mesh mesh, int seconds) {
    const navmesh_mesh meshes[] = {mesh, mesh};
    for (int second = 0; second < seconds; second++) OK(navmesh_crowd_step_on(crowd, meshes, 2, 1));
}

static void an_agent_waits_boards_and_is_carried(navmesh_mesh mesh, navmesh_crowd crowd) {
    const navmesh_quat upright = {0, 0, 0, 1}, turned_round = {0, 1, 0, 0}, too_long = {0, 0, 0, 2};
    navmesh_dock dock = navmesh_dock_default(0, vec3(30, 0, 5), 1, vec3(0, 0, 5));
    navmesh_dock_id dock_id;
    navmesh_dock_status status;
    EXPECT(navmesh_crowd_set_transform(crowd, 1, WEST, too_long) == NAVMESH_INVALID_VALUE);
    OK(navmesh_crowd_set_transform(crowd, 1, vec3(30, 0, 0), upright));
    OK(navmesh_crowd_add_dock(crowd, &dock, &dock_id));
    OK(navmesh_crowd_set_dock_locked(crowd, dock_id, true));
    navmesh_agent_id id = add(crowd, mesh, EAST, small());
    OK(navmesh_crowd_go_to_on(crowd, id, 1, WEST));
    sail(crowd, mesh, 5);
    OK(navmesh_crowd_dock_status(crowd, dock_id, &status));
    navmesh_agent_details details = details_of(crowd, id);
    EXPECT(!status.is_open && status.boarding == 1 && status.leaving == 0);
    EXPECT(details.dock == dock_id && details.target_kind == NAVMESH_TARGET_POINT_ON);
    EXPECT(details.target_mesh == 1 && details.settings.mesh == 0);

    OK(navmesh_crowd_set_dock_locked(crowd, dock_id, false));
    bool has_crossed = false;
    for (int second = 0; second < 10; second++) {
        navmesh_event events[8];
        size_t count;
        sail(crowd, mesh, 1);
        OK(navmesh_crowd_events(crowd, events, 8, &count));
        for (size_t index = 0; index < count; index++)
            has_crossed |= events[index].kind == NAVMESH_EVENT_DOCK_CROSSED;
    }
    EXPECT(has_crossed && details_of(crowd, id).settings.mesh == 1);
    OK(navmesh_crowd_set_transform(crowd, 1, vec3(100, 0, 0), turned_round));
    sail(crowd, mesh, 1);
    NEAR(agent_of(crowd, id).point.x, 95, 0.11);
    OK(navmesh_crowd_remove_dock(crowd, dock_id));
    EXPECT(navmesh_crowd_set_dock_locked(crowd, dock_id, true) == NAVMESH_STALE_DOCK);
}

void test_moving_ground(navmesh_mesh mesh) {
    with_a_crowd(mesh, an_agent_waits_boards_and_is_carried);
}
