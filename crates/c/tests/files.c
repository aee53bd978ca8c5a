// Files, single tiles and streaming.

#include "scene.h"

#define ALL NAVMESH_DEFAULT_FILTER

static void every_format(navmesh_mesh mesh) {
    navmesh_mesh loaded;
    size_t size;
    for (navmesh_format format = 0; format <= NAVMESH_FORMAT_DETOUR_64; format++) {
        unsigned char *bytes = bytes_of(mesh, format, &size);
        OK(navmesh_mesh_from_bytes(bytes, size, &loaded));
        NEAR(route(loaded, WEST, EAST, ALL).length, WAY_ROUND, 0.5);
        OK(navmesh_mesh_destroy(loaded));
        EXPECT(navmesh_mesh_from_bytes(bytes, size / 2, &loaded) == NAVMESH_MALFORMED);
        free(bytes);
    }
    EXPECT(strstr(navmesh_warnings(), "area"));
    unsigned char *glb = bytes_of(mesh, NAVMESH_FORMAT_GLB, &size);
    unsigned char *obj = bytes_of(mesh, NAVMESH_FORMAT_OBJ, &size);
    obj[size - 1] = 0;
    EXPECT(memcmp(glb, "glTF", 4) == 0 && strstr((char *)obj, "mud"));
    free(glb);
    free(obj);

    // A name that is not UTF-8 is a name all the same.
    OK(navmesh_mesh_save(mesh, "yard-\xE9.nav"));
    OK(navmesh_mesh_load("yard-\xE9.nav", &loaded));
    EXPECT(have_equal_files(mesh, loaded));
    OK(navmesh_mesh_destroy(loaded));
    FAILS(navmesh_mesh_save(mesh, "absent/yard.nav"), NAVMESH_IO, "absent/yard.nav");
}

static void tile_by_tile(navmesh_mesh mesh) {
    static unsigned char bytes[1 << 16];
    navmesh_mesh_settings settings = navmesh_mesh_settings_default();
    settings.tile_width = settings.tile_depth = 10;
    navmesh_mesh copy;
    navmesh_tile_key keys[9], key;
    size_t size;
    OK(navmesh_mesh_create(&settings, &copy));
    OK(navmesh_mesh_tiles(mesh, keys, 9, NULL));
    for (int index = 0; index < 9; index++) {
        navmesh_format format = index % 2 ? NAVMESH_FORMAT_DETOUR_32 : NAVMESH_FORMAT_NAV;
        OK(navmesh_mesh_tile_to_bytes(mesh, keys[index], format, bytes, sizeof bytes, &size));
        OK(index % 2 ? navmesh_mesh_insert_detour_tile(copy, bytes, size, &key)
                     : navmesh_mesh_insert_tile(copy, bytes, size, &key));
        EXPECT(key.x == keys[index].x && key.z == keys[index].z);
    }
    NEAR(route(copy, WEST, EAST, ALL).length, WAY_ROUND, 0.5);

    OK(navmesh_mesh_column_at(copy, vec3(15, 0, 25), &key));
    OK(navmesh_mesh_remove_tile(copy, key));
    EXPECT(navmesh_mesh_remove_tile(copy, key) == NAVMESH_NOT_FOUND);
    EXPECT(route(copy, WEST, EAST, ALL).status == NAVMESH_PATH_UNREACHABLE);
    OK(navmesh_mesh_set_streamed(copy, true));
    EXPECT(route(copy, WEST, EAST, ALL).status == NAVMESH_PATH_UNLOADED);
    OK(navmesh_mesh_destroy(copy));
}

typedef struct {
    unsigned char *bytes;
    size_t size;
    bool is_broken;
} Archive;

static bool read_archive(void *user, uint64_t offset, void *bytes, size_t size) {
    Archive *archive = user;
    EXPECT(offset + size <= archive->size);
    memcpy(bytes, archive->bytes + offset, size);
    return !archive->is_broken;
}

static void streaming_through_a_callback(navmesh_mesh whole) {
    Archive archive = {0};
    archive.bytes = bytes_of(whole, NAVMESH_FORMAT_NAV, &archive.size);
    navmesh_streamer streamer;
    navmesh_mesh mesh;
    navmesh_stream_update update;
    navmesh_stream_settings settings = navmesh_stream_settings_default();
    const navmesh_vec3 west = WEST, east = EAST;
    EXPECT(navmesh_streamer_create(read_archive, &archive, 40, &streamer) == NAVMESH_MALFORMED);
    OK(navmesh_streamer_create(read_archive, &archive, archive.size, &streamer));
    OK(navmesh_streamer_empty_mesh(streamer, &mesh));
    settings.radius = 6;
    settings.max_loads = 2;
    OK(navmesh_streamer_update(streamer, mesh, &west, 1, &settings, &update));
    EXPECT(update.loaded == 2 && update.waiting == 1 && info_of(mesh).is_streamed);

    archive.is_broken = true;
    FAILS(navmesh_streamer_update(streamer, mesh, &east, 1, &settings, NULL), NAVMESH_IO,
          "callback");
    EXPECT(has_ground(mesh, 5, 5));
    archive.is_broken = false;
    OK(navmesh_streamer_update(streamer, mesh, &east, 1, &settings, &update));
    EXPECT(update.unloaded >= 1 && !has_ground(mesh, 5, 5) && has_ground(mesh, 25, 5));
    OK(navmesh_mesh_destroy(mesh));
    OK(navmesh_streamer_destroy(streamer));
    free(archive.bytes);
}

// A file of over 64 tiles knows the way over those that are not loaded.
static void the_rest_of_an_unloaded_path(void) {
    navmesh_level level = floor_level();
    navmesh_settings settings = yard_settings();
    navmesh_mesh mesh;
    settings.tile_size = 12;
    OK(navmesh_bake(level, &settings, &mesh));
    OK(navmesh_mesh_save(mesh, "small-tiles.nav"));
    OK(navmesh_mesh_destroy(mesh));
    OK(navmesh_level_destroy(level));

    navmesh_streamer streamer;
    navmesh_stored_tile tiles[100];
    navmesh_path path;
    navmesh_vec3 rest[100];
    size_t count;
    FAILS(navmesh_streamer_open("absent.nav", &streamer), NAVMESH_IO, "absent.nav");
    OK(navmesh_streamer_open("small-tiles.nav", &streamer));
    OK(navmesh_streamer_empty_mesh(streamer, &mesh));
    OK(navmesh_streamer_tiles(streamer, tiles, 100, &count));
    for (size_t index = 0; index < count; index++)
        if (tiles[index].bounds.high.x < 10 && tiles[index].bounds.high.z < 10)
            OK(navmesh_streamer_load_tiles(streamer, mesh, &tiles[index].key, 1));
    navmesh_path_info info = route(mesh, WEST, EAST, ALL);
    EXPECT(info.status == NAVMESH_PATH_UNLOADED);
    NEAR(info.length + info.remainder_cost, WAY_ROUND, 6);
    OK(navmesh_path_create(&path));
    OK(navmesh_find_path_between(mesh, WEST, EAST, ALL, path, NULL));
    OK(navmesh_path_remainder(path, rest, 100, &count));
    EXPECT(count > 2 && rest[count - 1].x == 25);
    OK(navmesh_path_destroy(path));
    OK(navmesh_mesh_destroy(mesh));
    OK(navmesh_streamer_destroy(streamer));
}

void test_files(navmesh_mesh mesh) {
    every_format(mesh);
    tile_by_tile(mesh);
    streaming_through_a_callback(mesh);
    the_rest_of_an_unloaded_path();
}
