// Headings, masses, and the speeds and events of areas.

#include "crowd_scene.h"

static void turning_takes_time(navmesh_mesh mesh, navmesh_crowd crowd) {
    navmesh_agent_settings settings = small();
    settings.turn_rate = 0.5F;
    settings.mass = 7;
    navmesh_agent_id id = add(crowd, mesh, WEST, settings);
    OK(navmesh_crowd_set_heading(crowd, id, vec3(1, 0, 0)));
    OK(navmesh_crowd_face(crowd, id, vec3(0, 0, 1)));
    run_for(crowd, mesh, 2);
    NEAR(agent_of(crowd, id).heading.z, sin(1), 0.02);
    EXPECT(details_of(crowd, id).settings.mass == 7);
}

static void mud_slows_and_reports(navmesh_mesh mesh, navmesh_crowd crowd) {
    navmesh_area_settings mud = navmesh_area_settings_default();
    navmesh_area_visit visit;
    mud.speed_factor = 0.1F;
    mud.events = true;
    mud.notice = 1;
    OK(navmesh_crowd_set_area_settings(crowd, MUD, &mud));
    navmesh_agent_id id = add(crowd, mesh, vec3(5, 0, 15), small());
    OK(navmesh_crowd_go_to(crowd, id, IN_MUD));
    navmesh_event ahead = run_until(crowd, mesh, NAVMESH_EVENT_AREA_AHEAD);
    EXPECT(ahead.area == MUD);
    NEAR(ahead.point.z, 24, 0.3);
    run_until(crowd, mesh, NAVMESH_EVENT_AREA_ENTERED);
    run_for(crowd, mesh, 1);
    NEAR(agent_of(crowd, id).velocity.z, 0.35, 0.02);
    OK(navmesh_crowd_area_visits(crowd, id, &visit, 1, NULL));
    EXPECT(visit.area == MUD && visit.point.z == ahead.point.z);
    OK(navmesh_crowd_go_to(crowd, id, WEST));
    run_until(crowd, mesh, NAVMESH_EVENT_AREA_LEFT);
}

void test_bodies(navmesh_mesh mesh) {
    with_a_crowd(mesh, turning_takes_time);
    with_a_crowd(mesh, mud_slows_and_reports);
}
