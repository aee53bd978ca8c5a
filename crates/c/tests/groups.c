// Formations, and standing round a body.

#include "crowd_scene.h"

static void add_four(navmesh_mesh mesh, navmesh_crowd crowd, navmesh_agent_id *ids) {
    for (int index = 0; index < 4; index++)
        ids[index] = add(crowd, mesh, vec3(3 + 2 * (float)index, 0, 3), small());
}

// The sizes along x and z of the box round the members, once they have had time to arrive.
static void expect_extent(navmesh_mesh mesh, navmesh_crowd crowd, const navmesh_agent_id *ids,
                          double x, double z) {
    navmesh_vec3 low = {99, 0, 99}, high = {0, 0, 0};
    run_for(crowd, mesh, 15);
    for (int index = 0; index < 4; index++) {
        navmesh_agent_details details = details_of(crowd, ids[index]);
        EXPECT(details.has_place && details.target_kind == NAVMESH_TARGET_FORMATION);
        NEAR(agent_of(crowd, ids[index]).point.x, details.place.x, 0.3);
        low = vec3(fminf(low.x, details.place.x), 0, fminf(low.z, details.place.z));
        high = vec3(fmaxf(high.x, details.place.x), 0, fmaxf(high.z, details.place.z));
    }
    NEAR(high.x - low.x, x, 0.05);
    NEAR(high.z - low.z, z, 0.05);
}

static void formations_have_their_shapes(navmesh_mesh mesh, navmesh_crowd crowd) {
    const float diamond[] = {0, 3, -2, 0, 2, 0, 0, -3};
    navmesh_formation formation = navmesh_formation_default();
    navmesh_agent_id ids[4];
    add_four(mesh, crowd, ids);
    OK(navmesh_crowd_go_together(crowd, ids, 4, vec3(6, 0, 9), NULL));
    expect_extent(mesh, crowd, ids, 1.5, 1.5);

    formation.shape = NAVMESH_FORMATION_LINE;
    formation.gap = 1;
    formation.facing = vec3(1, 0, 0);
    OK(navmesh_crowd_go_together(crowd, ids, 4, vec3(6, 0, 15), &formation));
    expect_extent(mesh, crowd, ids, 0, 6);
    formation.shape = NAVMESH_FORMATION_COLUMN;
    OK(navmesh_crowd_go_together(crowd, ids, 4, vec3(7, 0, 6), &formation));
    expect_extent(mesh, crowd, ids, 6, 0);

    formation.shape = NAVMESH_FORMATION_CUSTOM;
    FAILS(navmesh_crowd_go_together(crowd, ids, 4, WEST, &formation), NAVMESH_INVALID_VALUE,
          "places");
    formation.places = diamond;
    formation.place_count = 4;
    OK(navmesh_crowd_go_together(crowd, ids, 4, vec3(7, 0, 15), &formation));
    expect_extent(mesh, crowd, ids, 6, 4);
}

static void three_surround_a_fourth(navmesh_mesh mesh, navmesh_crowd crowd) {
    navmesh_agent_id ids[4];
    add_four(mesh, crowd, ids);
    OK(navmesh_crowd_teleport(crowd, mesh, ids[3], vec3(7, 0, 15)));
    OK(navmesh_crowd_surround(crowd, ids, 3, ids[3]));
    run_for(crowd, mesh, 15);
    for (int index = 0; index < 3; index++) {
        navmesh_agent_details details = details_of(crowd, ids[index]);
        navmesh_vec3 point = agent_of(crowd, ids[index]).point;
        EXPECT(details.target_kind == NAVMESH_TARGET_SURROUND && details.leader == ids[3]);
        NEAR(hypotf(point.x - 7, point.z - 15), 1.3, 0.5);
    }
}

void test_groups(navmesh_mesh mesh) {
    with_a_crowd(mesh, formations_have_their_shapes);
    with_a_crowd(mesh, three_surround_a_fourth);
}
