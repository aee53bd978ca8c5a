// Polygons, links, overrides, tables, sizes and debug geometry.

#include "scene.h"

#define ALL NAVMESH_DEFAULT_FILTER

static void polygons(navmesh_mesh mesh) {
    navmesh_mesh_info info = info_of(mesh);
    EXPECT(info.tile_count == 9 && info.settings.tile_width == 10 && !info.has_tables);
    NEAR(info.bounds.high.x, 29.5, 0.05);
    navmesh_polygon all[256], mud;
    size_t count;
    OK(navmesh_mesh_polygons(mesh, all, 256, &count));
    EXPECT(count == info.polygon_count);
    OK(navmesh_polygons_in_box(mesh, (navmesh_box){IN_MUD, IN_MUD}, ALL, all, 256, &count));
    mud = all[0];
    EXPECT(count >= 1 && mud.area == MUD && mud.flags == MUD_FLAG && mud.tile.z == 2);

    navmesh_vec3 corners[6];
    navmesh_portal portals[16];
    navmesh_position closest;
    OK(navmesh_polygon_corners(mesh, mud.id, corners, 6, &count));
    for (size_t index = 0; index < count; index++) NEAR(corners[index].x, 5, 3.5);
    OK(navmesh_polygon_portals(mesh, mud.id, portals, 16, &count));
    EXPECT(count >= 3);
    OK(navmesh_polygon_closest_point(mesh, mud.id, mud.centre, &closest));
    EXPECT(closest.point.x == mud.centre.x);

    OK(navmesh_mesh_set_flags(mesh, mud.id, 9));
    OK(navmesh_mesh_set_area(mesh, mud.id, 200));
    OK(navmesh_mesh_set_hidden(mesh, &mud.id, 1, true));
    OK(navmesh_mesh_polygon(mesh, mud.id, &mud));
    EXPECT(mud.flags == 9 && mud.area == 200 && mud.is_hidden);
    EXPECT(navmesh_island_of(mesh, mud.id, NULL) == NAVMESH_NOT_FOUND);
    FAILS(navmesh_mesh_area_id(mesh, "lava", NULL), NAVMESH_NOT_FOUND, "lava");
}

static void links(navmesh_mesh mesh) {
    navmesh_link link = navmesh_link_default(WEST, EAST);
    link.two_way = false;
    link.user_id = 1ULL << 40;
    navmesh_link_id id, listed;
    navmesh_link_ends ends;
    size_t faults;
    OK(navmesh_mesh_add_link(mesh, &link, &id));
    NEAR(route(mesh, WEST, EAST, ALL).length, 20, 0.01);
    NEAR(route(mesh, EAST, WEST, ALL).length, WAY_ROUND, 0.5);
    OK(navmesh_mesh_links(mesh, &listed, 1, NULL));
    OK(navmesh_mesh_link(mesh, listed, &link));
    EXPECT(link.user_id == 1ULL << 40 && link.cost == NAVMESH_UNSET && !link.two_way);

    link.end.x = 99;
    OK(navmesh_mesh_set_link(mesh, id, &link));
    OK(navmesh_mesh_link_ends(mesh, id, &ends));
    EXPECT(ends.is_start_attached && ends.start.point.x == 5 && !ends.is_end_attached);
    OK(navmesh_mesh_validate(mesh, &faults));
    EXPECT(faults == 1 && strstr(navmesh_warnings(), "link"));
    OK(navmesh_mesh_remove_link(mesh, id));
    EXPECT(navmesh_mesh_remove_link(mesh, id) == NAVMESH_STALE_LINK);
}

static void a_wide_link_is_crossed_anywhere(navmesh_mesh mesh) {
    navmesh_link link =
        navmesh_link_wide(vec3(13, 0, 2), vec3(13, 0, 18), vec3(17, 0, 2), vec3(17, 0, 18));
    navmesh_link_id id;
    OK(navmesh_mesh_add_link(mesh, &link, &id));
    NEAR(route(mesh, WEST, EAST, ALL).length, 20, 0.05);
    OK(navmesh_mesh_link(mesh, id, &link));
    EXPECT(link.is_wide && link.start.z == 10 && link.end_edge[1].z == 18);
    link.start_edge[0].z = link.end_edge[0].z = 11;
    OK(navmesh_mesh_set_link(mesh, id, &link));
    NEAR(route(mesh, WEST, EAST, ALL).length, 10 + 4 + 10, 0.05);
    OK(navmesh_mesh_remove_link(mesh, id));
}

static void an_override_parts_the_yard(navmesh_mesh mesh) {
    navmesh_position west = place(mesh, WEST), east = place(mesh, EAST), found;
    navmesh_override gate = navmesh_override_default(vec3(14.9F, -1, 22), vec3(15.1F, 1, 30));
    gate.has_flags = true;
    gate.user_id = 12;
    navmesh_override_id id;
    navmesh_revision before;
    navmesh_tile_key keys[64];
    size_t count;
    uint32_t islands[2];
    bool can_reach;
    OK(navmesh_mesh_revision(mesh, &before));
    OK(navmesh_mesh_add_override(mesh, &gate, NULL));
    OK(navmesh_mesh_tiles_changed_since(mesh, before, keys, 64, &count));
    EXPECT(count > 0 && keys[0].z >= 1);
    before.history++;
    EXPECT(navmesh_mesh_tiles_changed_since(mesh, before, keys, 64, NULL) == NAVMESH_NOT_FOUND);

    EXPECT(route(mesh, WEST, EAST, ALL).status == NAVMESH_PATH_UNREACHABLE);
    OK(navmesh_can_reach(mesh, west, east, ALL, &can_reach));
    OK(navmesh_island_of(mesh, west.polygon, &islands[0]));
    OK(navmesh_island_of(mesh, east.polygon, &islands[1]));
    OK(navmesh_nearest_on_island(mesh, WEST, vec3(99, 9, 99), islands[1], &found));
    EXPECT(!can_reach && islands[0] != islands[1]);
    NEAR(found.point.x, 16.5, 0.1);

    OK(navmesh_mesh_overrides(mesh, &id, 1, NULL));
    gate.user_id = 0;
    OK(navmesh_mesh_override(mesh, id, &gate));
    EXPECT(gate.user_id == 12 && gate.has_flags && !gate.has_area);
    OK(navmesh_mesh_remove_override(mesh, id));
    EXPECT(navmesh_mesh_remove_override(mesh, id) == NAVMESH_STALE_OVERRIDE);
    OK(navmesh_can_reach(mesh, west, east, ALL, &can_reach));
    EXPECT(can_reach);
}

static void tables_and_sizes(navmesh_mesh mesh) {
    const float radius = 1.5F;
    navmesh_mesh wider;
    bool is_done;
    OK(navmesh_mesh_build_shortest_tables(mesh));
    OK(navmesh_mesh_set_radii(mesh, &radius, 1));
    OK(navmesh_mesh_for_radius(mesh, radius, &wider));
    EXPECT(info_of(wider).has_tables && info_of(mesh).table_bytes > 0);
    NEAR(place(wider, vec3(13.4F, 0, 5)).point.x, 12.5, 0.05);
    OK(navmesh_mesh_destroy(wider));

    OK(navmesh_mesh_set_manual_repair(mesh, true));
    OK(navmesh_mesh_set_flags(mesh, place(mesh, EAST).polygon, 0));
    OK(navmesh_mesh_repair_tables(mesh, 0, &is_done));
    EXPECT(!is_done);
    OK(navmesh_mesh_repair_tables(mesh, SIZE_MAX, &is_done));
    OK(navmesh_mesh_drop_tables(mesh));
    EXPECT(is_done && !info_of(mesh).has_tables);
}

static void the_drawing_covers_the_ground(navmesh_mesh mesh) {
    static navmesh_vertex vertices[4096];
    navmesh_drawing drawing;
    size_t count;
    OK(navmesh_drawing_create(&drawing));
    OK(navmesh_draw_mesh(drawing, mesh));
    OK(navmesh_drawing_triangles(drawing, vertices, 4096, &count));
    double area = 0;
    for (size_t index = 0; index < count; index += 3) {
        navmesh_vec3 a = vertices[index].point, b = vertices[index + 1].point,
                     c = vertices[index + 2].point;
        area += ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z)) / 2;
    }
    NEAR(area, 29 * 29 - 3 * 22, 3);
    OK(navmesh_drawing_lines(drawing, vertices, 4096, &count));
    EXPECT(count > 0 && count % 2 == 0 && vertices[0].colour[3] > 0);
    OK(navmesh_drawing_clear(drawing));
    OK(navmesh_drawing_lines(drawing, NULL, 0, NULL));
    OK(navmesh_drawing_destroy(drawing));
}

void test_meshes(navmesh_mesh mesh) {
    the_drawing_covers_the_ground(mesh);
    links(mesh);
    a_wide_link_is_crossed_anywhere(mesh);
    an_override_parts_the_yard(mesh);
    polygons(mesh);
    tables_and_sizes(mesh);
}
