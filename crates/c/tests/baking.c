// Levels, settings and bakes.

#include "scene.h"

static navmesh_transform moved_by(float x, float y, float z) {
    return (navmesh_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, y, z}};
}

// Takes the level.
static navmesh_mesh baked(navmesh_level level, const navmesh_settings *settings) {
    navmesh_mesh mesh;
    OK(navmesh_bake(level, settings, &mesh));
    OK(navmesh_level_destroy(level));
    return mesh;
}

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void solids_have_their_sizes(void) {
    const navmesh_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 5, 0}, {0, 0, 1}};
    const float heights[] = {0, 0, 0, 6};
    const float tops[] = {1, 2, 3, 4, 5, 6};
    navmesh_level solids[6];
    OK(navmesh_level_cuboid(vec3(7, 1, 7), &solids[0]));
    OK(navmesh_level_sphere(2, &solids[1]));
    OK(navmesh_level_capsule(1, 2, &solids[2]));
    OK(navmesh_level_cylinder(1, 4, &solids[3]));
    OK(navmesh_level_convex_hull(points, 4, &solids[4]));
    OK(navmesh_level_height_map(heights, 4, 2, 1, 1, &solids[5]));
    for (int index = 0; index < 6; index++) {
        navmesh_level level;
        navmesh_box bounds;
        navmesh_transform up = moved_by(0, 10, 0);
        OK(navmesh_level_create(NULL, 0, NULL, 0, NULL, &level));
        EXPECT(navmesh_level_bounds(level, &bounds) == NAVMESH_NOT_FOUND);
        OK(navmesh_level_append(level, solids[index], &up));
        OK(navmesh_level_bounds(level, &bounds));
        NEAR(bounds.high.y, 10 + tops[index], 0.2);
        OK(navmesh_level_destroy(level));
        OK(navmesh_level_destroy(solids[index]));
    }
}

static void flat_levels(void) {
    const float room[] = {0, 0, 20, 0, 20, 10, 0, 10}, pillar[] = {4, 4, 6, 4, 6, 6, 4, 6};
    const navmesh_outline boundary = {room, 4}, hole = {pillar, 4};
    const uint8_t blocked[] = {0, 7, 0, 0};
    navmesh_level level;
    OK(navmesh_level_from_outlines(&boundary, 1, &hole, 1, &level));
    navmesh_mesh mesh = baked(level, NULL);
    EXPECT(has_ground(mesh, 15, 5) && !has_ground(mesh, 5, 5) && !has_ground(mesh, 5, 15));
    OK(navmesh_mesh_destroy(mesh));
    OK(navmesh_level_from_grid(blocked, 4, 2, 4, 6, &level));
    mesh = baked(level, NULL);
    EXPECT(has_ground(mesh, 6, 10) && !has_ground(mesh, 6, 3));
    OK(navmesh_mesh_destroy(mesh));
}

static void a_level_on_its_side_is_named_and_can_be_turned(void) {
    const float vertices[] = {0, 0, 0, 20, 0, 0, 20, 20, 0, 0, 20, 0};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3}, beyond[] = {0, 1, 4};
    navmesh_level level;
    navmesh_mesh mesh;
    EXPECT(navmesh_level_create(vertices, 4, beyond, 1, NULL, &level) == NAVMESH_GEOMETRY);
    OK(navmesh_level_create(vertices, 4, triangles, 2, NULL, &level));
    EXPECT(navmesh_bake(level, NULL, &mesh) == NAVMESH_NOTHING_WALKABLE);
    EXPECT(strstr(navmesh_warnings(), "Z"));
    OK(navmesh_mesh_destroy(baked(floor_level(), NULL)));
    navmesh_world world;
    OK(navmesh_world_create(level, NULL, &world));
    EXPECT(strstr(navmesh_warnings(), "Z"));
    OK(navmesh_world_destroy(world));
    OK(navmesh_level_destroy(level));

    navmesh_level_settings settings = navmesh_level_settings_default();
    settings.up = NAVMESH_UP_Z;
    settings.scale = 0.5F;
    OK(navmesh_level_create(vertices, 4, triangles, 2, &settings, &level));
    mesh = baked(level, NULL);
    EXPECT(*navmesh_warnings() == 0 && has_ground(mesh, 5, -5) && !has_ground(mesh, 15, -5));
    OK(navmesh_mesh_destroy(mesh));
}

static uint8_t area_at(navmesh_mesh mesh, float x, float z) {
    navmesh_polygon polygon;
    OK(navmesh_mesh_polygon(mesh, place(mesh, vec3(x, 0, z)).polygon, &polygon));
    return polygon.area;
}

static void files_and_their_parts(void) {
    write_file("lawns.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nv 18 0 9\nv 18 0 0\n"
                            "o west\nusemtl grass\nf 1 2 3 4\no east\nusemtl ice\nf 4 3 5 6\n");
    const char *const patterns[] = {"ea*"};
    navmesh_level level;
    navmesh_box bounds;
    size_t picked;
    navmesh_level_settings settings = navmesh_level_settings_default();
    settings.exclude = patterns;
    settings.exclude_count = 1;
    FAILS(navmesh_level_load("absent.obj", NULL, &level), NAVMESH_IO, "absent.obj");
    OK(navmesh_level_load("lawns.obj", &settings, &level));
    OK(navmesh_level_bounds(level, &bounds));
    EXPECT(bounds.high.x == 9);
    OK(navmesh_level_destroy(level));

    OK(navmesh_level_load("lawns.obj", NULL, &level));
    OK(navmesh_level_set_solid(level, NAVMESH_SELECT_ALL, NULL, false, &picked));
    EXPECT(picked == 2);
    OK(navmesh_level_set_area(level, NAVMESH_SELECT_MATERIAL, "gr?ss", 9, NULL));
    OK(navmesh_level_set_walkable(level, NAVMESH_SELECT_NODE, "east", false, NULL));
    navmesh_mesh mesh = baked(level, NULL);
    EXPECT(area_at(mesh, 4, 4) == 9 && !has_ground(mesh, 14, 4));
    OK(navmesh_mesh_destroy(mesh));
}

static void a_settings_file_with_changes(void) {
    write_file("lawns.toml", "[level]\nfiles = ['lawns.obj']\n[profile.small]\n"
                             "[profile.large]\nagent_radius = 1.5\n"
                             "[[area]]\nname = 'ice'\nid = 5\nmaterials = ['ice', 'snow']\n");
    navmesh_settings_file file;
    navmesh_settings settings;
    navmesh_level level;
    FAILS(navmesh_settings_file_load("lawns.toml", NULL, &file), NAVMESH_INVALID_VALUE, "large");
    OK(navmesh_settings_file_load("lawns.toml", "large", &file));
    OK(navmesh_settings_file_load_level(file, &level));
    EXPECT(strstr(navmesh_warnings(), "snow"));
    OK(navmesh_settings_file_settings(file, &settings));
    EXPECT(settings.agent_radius == 1.5F && settings.cell_size == NAVMESH_UNSET);
    navmesh_link link = navmesh_link_default(vec3(3, 0, 4), vec3(15, 0, 4));
    settings.links = &link;
    settings.link_count = 1;
    navmesh_mesh mesh = baked(level, &settings);
    uint8_t ice;
    OK(navmesh_mesh_area_id(mesh, "ice", &ice));
    EXPECT(ice == 5 && area_at(mesh, 14, 4) == 5 && info_of(mesh).link_count == 1);
    EXPECT(!has_ground(mesh, 1, 4));
    OK(navmesh_mesh_destroy(mesh));

    level = floor_level();
    OK(navmesh_settings_file_mark(file, level));
    EXPECT(strstr(navmesh_warnings(), "ice"));
    OK(navmesh_settings_file_destroy(file));
    FAILS(navmesh_bake(level, &settings, &mesh), NAVMESH_STALE_HANDLE, "settings file");
    OK(navmesh_level_destroy(level));
}

// A deck two units over the floor has drops, and a low ceiling under it.
static void links_ceilings_and_seeds(void) {
    navmesh_level level = floor_level(), deck;
    navmesh_transform over_the_floor = moved_by(15, 2, 15);
    OK(navmesh_level_cuboid(vec3(4, 0.1F, 4), &deck));
    OK(navmesh_level_append(level, deck, &over_the_floor));
    OK(navmesh_level_destroy(deck));
    navmesh_area crawl = navmesh_area_default(7, "crawl");
    crawl.headroom_under = 2.5F;
    navmesh_settings settings = navmesh_settings_default();
    settings.agent_height = 1;
    settings.areas = &crawl;
    settings.area_count = 1;
    settings.generated_links.is_enabled = true;
    navmesh_mesh mesh;
    OK(navmesh_bake(level, &settings, &mesh));
    size_t narrow_links = info_of(mesh).link_count;
    EXPECT(area_at(mesh, 15, 15) == 7);
    OK(navmesh_mesh_destroy(mesh));
    settings.generated_links.wide = true;
    OK(navmesh_bake(level, &settings, &mesh));
    EXPECT(info_of(mesh).link_count > 0 && info_of(mesh).link_count < narrow_links);
    OK(navmesh_mesh_destroy(mesh));

    const navmesh_vec3 seed = {15, 2.1F, 15};
    settings.generated_links.is_enabled = false;
    settings.seeds = &seed;
    settings.seed_count = 1;
    mesh = baked(level, &settings);
    EXPECT(info_of(mesh).link_count == 0 && !has_ground(mesh, 3, 3));
    OK(navmesh_mesh_destroy(mesh));
}

static bool stop_at_three(void *calls, size_t done, size_t total) {
    size_t *count = calls;
    EXPECT(done == ++*count && total >= 9);
    return done < 3;
}

static void progress_and_shards(navmesh_mesh whole) {
    const char *const shards[] = {"2.shard", "1.shard"};
    navmesh_level level = floor_level();
    navmesh_settings settings = yard_settings();
    navmesh_mesh mesh;
    OK(navmesh_bake_shard(level, &settings, 1, 2, shards[1]));
    OK(navmesh_bake_shard(level, &settings, 2, 2, shards[0]));
    EXPECT(navmesh_merge_shards(shards, 1, &mesh) == NAVMESH_SHARDS);
    OK(navmesh_merge_shards(shards, 2, &mesh));
    EXPECT(have_equal_files(mesh, whole));
    OK(navmesh_mesh_destroy(mesh));

    size_t calls = 0;
    settings.threads = 1;
    settings.progress = stop_at_three;
    settings.user = &calls;
    EXPECT(navmesh_bake(level, &settings, &mesh) == NAVMESH_CANCELLED && calls == 3);
    EXPECT(navmesh_bake_tile_cache("TESM and more", 13, &mesh) == NAVMESH_MALFORMED);
    OK(navmesh_level_destroy(level));
}

static void explanations(void) {
    navmesh_level level = floor_level();
    navmesh_settings settings = yard_settings();
    navmesh_drawing drawing;
    char text[1024];
    size_t size;
    OK(navmesh_why(level, &settings, vec3(15, 0, 5), text, sizeof text, &size));
    EXPECT(strstr(text, "obstacle") && size == strlen(text) + 1);
    EXPECT(navmesh_why_between(level, &settings, WEST, EAST, text, 6, &size) ==
           NAVMESH_SHORT_BUFFER);
    EXPECT(strlen(text) == 5 && size > 6);

    OK(navmesh_drawing_create(&drawing));
    FAILS(navmesh_draw_stage(drawing, level, NULL, "soup"), NAVMESH_INVALID_VALUE, "soup");
    OK(navmesh_draw_stage(drawing, level, NULL, "slopes"));
    EXPECT(navmesh_drawing_triangles(drawing, NULL, 0, &size) == NAVMESH_SHORT_BUFFER && size == 6);
    OK(navmesh_drawing_destroy(drawing));
    OK(navmesh_level_destroy(level));
}

void test_baking(navmesh_mesh mesh) {
    solids_have_their_sizes();
    flat_levels();
    a_level_on_its_side_is_named_and_can_be_turned();
    files_and_their_parts();
    a_settings_file_with_changes();
    links_ceilings_and_seeds();
    progress_and_shards(mesh);
    explanations();
}
