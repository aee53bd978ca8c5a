// Navigation meshes for C99 and later: bake a level, find paths across it, and steer crowds.
// navmesh.hpp adds ownership for C++17. This file is generated from the library's source.
//
// Results
//   A function that can fail returns a navmesh_result, and navmesh_error_message() says why it did.
//   What it finds goes through its last pointers. Any of those may be null, except one for a new
//   handle. After an error a new handle is null, a count is 0, and the rest mean nothing.
//
// Handles
//   Objects are named by small structs, to copy freely. One that is all zero is null. Each that a
//   function makes is yours to destroy, in any order; destroying a null one does nothing. After that,
//   every use of it is NAVMESH_STALE_HANDLE. Ids of polygons, links and agents are checked too.
//
// Settings
//   Start a struct that ends in `reserved` from its function, such as navmesh_settings_default(), and
//   change what you need; one that is only zeroed is refused. Later releases put new fields in the
//   reserved words, so programs need no rebuild. A null pointer to settings means the defaults.
//   Lengths are in world units, and Y is up.
//
// Strings, arrays and buffers
//   These are the only things that the library cannot check. A string ends in a zero, and is UTF-8
//   unless it is a file's name on Unix. An array has as many items as its count. A buffer has room
//   for `capacity` items, and overlaps no other argument. With a count of 0, either may be null.
//   Nothing is read or written after the call returns.
//   A buffer gets as many results as fit, and its count says how many there are. If that is more,
//   the result is NAVMESH_SHORT_BUFFER, which alone among errors leaves both usable. So a capacity
//   of 0 asks for the size.
//
// Threads
//   Any function may be called from any thread, and objects may move between threads. Any number of
//   calls may read one object at once, and the handles of meshes and filters do not contend. A
//   call that changes or destroys an object needs it alone. One that would break this rule does
//   nothing and gives NAVMESH_BUSY; it never waits.
//     - A query reads its mesh and its filter. A search changes its path, so keep one for each thread.
//     - A crowd's step and its orders change the crowd, and read the mesh.
//     - Edits and updates change the mesh or the world. To search meanwhile, use navmesh_mesh_clone.
//     - navmesh_job_run touches only its job.
//   Bakes, large updates and large crowds use a pool of workers: see navmesh_start_workers. Workers
//   never end, so do not unload the shared library once they have started.
//
// Callbacks
//   They must return, and never throw or longjmp. They may call this library, within the rule above.
//
// The build without the baker
//   It has the functions before navmesh_level_settings_default: all but levels, bakes and worlds.

#ifndef NAVMESH_H
#define NAVMESH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In a setting that says so: no value, which leaves the choice to the library.
#define NAVMESH_UNSET (-1.0F)

// In place of a navmesh_filter: the mesh's own.
#ifdef __cplusplus
#define NAVMESH_DEFAULT_FILTER (navmesh_filter{0})
#else
#define NAVMESH_DEFAULT_FILTER ((navmesh_filter){0})
#endif

// In place of a 64-bit id, such as of a link or an agent: none. 0 is an id like any other.
#define NAVMESH_NO_ID 18446744073709551615ull

// How a call ended. After anything but `NAVMESH_OK`, `navmesh_error_message` says more.
// Later releases may add codes.
enum navmesh_result
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // It did what was asked.
    NAVMESH_OK = 0,
    // A setting or an argument is out of range, or a pointer is null.
    NAVMESH_INVALID_VALUE,
    // The object was destroyed, or never made.
    NAVMESH_STALE_HANDLE,
    // Another call is using the object, on another thread or round this callback.
    NAVMESH_BUSY,
    // The buffer holds as many results as fit, and the count says how many there are.
    NAVMESH_SHORT_BUFFER,
    // No ground is within reach of the point.
    NAVMESH_NO_GROUND,
    // There is no such wall, goal, link, area or tile.
    NAVMESH_NOT_FOUND,
    // The polygon's tile was replaced or removed, or is another mesh's.
    NAVMESH_STALE_POLYGON,
    // The link was removed.
    NAVMESH_STALE_LINK,
    // The override was removed.
    NAVMESH_STALE_OVERRIDE,
    // The agent was removed.
    NAVMESH_STALE_AGENT,
    // The dock was removed.
    NAVMESH_STALE_DOCK,
    // The volume was removed.
    NAVMESH_STALE_VOLUME,
    // The geometry was removed.
    NAVMESH_STALE_GEOMETRY,
    // Reading or writing failed.
    NAVMESH_IO,
    // Data is damaged, or of an unknown format.
    NAVMESH_MALFORMED,
    // A line of a text file is wrong.
    NAVMESH_SYNTAX,
    // A tile makes no sense, or does not fit the mesh's grid.
    NAVMESH_INVALID_TILE,
    // The format cannot hold the mesh.
    NAVMESH_EXPORT,
    // Triangles, a shape or a transform make no sense.
    NAVMESH_GEOMETRY,
    // The input is past a documented limit.
    NAVMESH_LIMIT,
    // A bake left no ground. The message names the setting to change.
    NAVMESH_NOTHING_WALKABLE,
    // The progress callback stopped a bake.
    NAVMESH_CANCELLED,
    // Shards are not exactly one bake.
    NAVMESH_SHARDS,
    // The mesh was baked for smaller agents.
    NAVMESH_TOO_LARGE,
    // The filter's id is another crowd's.
    NAVMESH_UNKNOWN_FILTER,
    // A restored crowd lacks a filter with callbacks: set it again.
    NAVMESH_MISSING_FILTER,
    // A step was given fewer meshes than the agents use.
    NAVMESH_MISSING_MESH,
    // The agent is not on a link.
    NAVMESH_NOT_ON_LINK,
    // The crowd moves this agent, so the game may only teleport it.
    NAVMESH_MOVED_BY_CROWD,
    // A fault in this library. Destroy what the call was changing; all else stays usable.
    NAVMESH_PANIC,
};
#ifndef __cplusplus
typedef uint32_t navmesh_result;
#endif // __cplusplus

// How a search ended. All of these are answers, with `NAVMESH_OK`.
enum navmesh_path_status
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // The path ends at the goal.
    NAVMESH_PATH_COMPLETE,
    // There is no way to the goal. The path ends as close to it as can be reached.
    NAVMESH_PATH_UNREACHABLE,
    // The way may lie over tiles that are not loaded. The path ends where the loaded ground does.
    NAVMESH_PATH_UNLOADED,
    // A sliced search is not over. The path ends as close to the goal as it has come.
    NAVMESH_PATH_BUDGET_SPENT,
    // An end is not on the mesh, and the path is empty.
    NAVMESH_PATH_OFF_MESH,
};
#ifndef __cplusplus
typedef uint32_t navmesh_path_status;
#endif // __cplusplus

// Why a path has a point.
enum navmesh_waypoint_kind
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    NAVMESH_WAYPOINT_START,
    NAVMESH_WAYPOINT_CORNER,
    // It passes straight on into another polygon.
    NAVMESH_WAYPOINT_CROSSING,
    // It enters a link, which leads to the next point.
    NAVMESH_WAYPOINT_LINK_ENTRY,
    NAVMESH_WAYPOINT_LINK_EXIT,
    NAVMESH_WAYPOINT_END,
};
#ifndef __cplusplus
typedef uint32_t navmesh_waypoint_kind;
#endif // __cplusplus

// How the making of a curve ended.
enum navmesh_curve_status
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // It ends where the path does.
    NAVMESH_CURVE_COMPLETE,
    // There was no room to turn. It ends as near as it came.
    NAVMESH_CURVE_NO_ROOM,
    // The budget ran out. It ends as near as it came.
    NAVMESH_CURVE_BUDGET_SPENT,
    // The path is empty.
    NAVMESH_CURVE_EMPTY,
};
#ifndef __cplusplus
typedef uint32_t navmesh_curve_status;
#endif // __cplusplus

// What an agent is doing.
enum navmesh_state
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // It has no target.
    NAVMESH_STATE_IDLE,
    // It waits for a path, and meanwhile keeps to its old one or heads straight for the target.
    NAVMESH_STATE_PLANNING,
    // It is on its way, or waits for its turn at a narrow stretch or a link.
    NAVMESH_STATE_WALKING,
    NAVMESH_STATE_ON_LINK,
    // It is at its target, or among those who stand round it.
    NAVMESH_STATE_ARRIVED,
    // Others have held it up for several seconds. It keeps trying.
    NAVMESH_STATE_BLOCKED,
    // No path leads to its target. It goes as near as it can.
    NAVMESH_STATE_UNREACHABLE,
    // There is no ground under it. It waits until there is.
    NAVMESH_STATE_OFF_MESH,
    NAVMESH_STATE_PAUSED,
    // Its way is on ground that is not loaded. It goes as far as it can.
    NAVMESH_STATE_UNLOADED,
};
#ifndef __cplusplus
typedef uint32_t navmesh_state;
#endif // __cplusplus

// What an agent was last told to do.
enum navmesh_target_kind
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    NAVMESH_TARGET_NONE,
    NAVMESH_TARGET_POINT,
    NAVMESH_TARGET_AGENT,
    NAVMESH_TARGET_VELOCITY,
    // A point in the coordinates of `target_mesh`.
    NAVMESH_TARGET_POINT_ON,
    // A point, as a member of a group.
    NAVMESH_TARGET_FORMATION,
    NAVMESH_TARGET_SURROUND,
};
#ifndef __cplusplus
typedef uint32_t navmesh_target_kind;
#endif // __cplusplus

// What can happen to an agent. Later releases may add kinds: skip those that you do not know.
enum navmesh_event_kind
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // It has reached its target, or those who stand round it.
    NAVMESH_EVENT_ARRIVED,
    // No path leads to its target.
    NAVMESH_EVENT_UNREACHABLE,
    // Its target, or the way there, is on ground that is not loaded.
    NAVMESH_EVENT_UNLOADED,
    // Others have held it up for several seconds.
    NAVMESH_EVENT_BLOCKED,
    // The agent that it followed was removed.
    NAVMESH_EVENT_TARGET_LOST,
    // The ground under it is gone.
    NAVMESH_EVENT_OFF_MESH,
    // Its ground was built on or closed, and it has been put on the nearest.
    NAVMESH_EVENT_DISPLACED,
    // It stands at a link; its details say which.
    NAVMESH_EVENT_LINK_STARTED,
    // The crowd has carried it across a link.
    NAVMESH_EVENT_LINK_FINISHED,
    // It has left a link without crossing.
    NAVMESH_EVENT_LINK_CANCELLED,
    // It could be in an area within that area's notice. Entering or cancelling follows.
    NAVMESH_EVENT_AREA_AHEAD,
    // Its centre has come into an area that has events. Leaving follows.
    NAVMESH_EVENT_AREA_ENTERED,
    // Its whole body is out of the area.
    NAVMESH_EVENT_AREA_LEFT,
    // It is not coming to the area after all.
    NAVMESH_EVENT_AREA_CANCELLED,
    // It has crossed a dock, and its settings name the mesh beyond.
    NAVMESH_EVENT_DOCK_CROSSED,
};
#ifndef __cplusplus
typedef uint32_t navmesh_event_kind;
#endif // __cplusplus

// Who moves an agent.
enum navmesh_control
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // The crowd steers it and moves it.
    NAVMESH_CONTROL_CROWD,
    // The crowd steers it. Give its velocity to your physics, and answer with `navmesh_crowd_set_point`.
    NAVMESH_CONTROL_PHYSICS,
    // The game does both, as for the player. Agents avoid the body and cannot push it.
    NAVMESH_CONTROL_GAME,
};
#ifndef __cplusplus
typedef uint32_t navmesh_control;
#endif // __cplusplus

// How the agent's height, radius and climb are held against the level.
enum navmesh_fit
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // They mean what they say.
    NAVMESH_FIT_EXACT,
    // They round to whole cells, which gives the surface that C++ Recast gives.
    NAVMESH_FIT_CELLS,
};
#ifndef __cplusplus
typedef uint32_t navmesh_fit;
#endif // __cplusplus

// What `navmesh_mesh_to_bytes` writes.
enum navmesh_format
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // A .nav file, to ship or to stream. It keeps the contents, and not the ids.
    NAVMESH_FORMAT_NAV,
    // The same, smaller and quicker, for a mesh that will not be streamed.
    NAVMESH_FORMAT_NAV_WITHOUT_COARSE_GRAPH,
    // For a saved game. It also keeps the ids, the revision, the tables and the radii.
    NAVMESH_FORMAT_SNAPSHOT,
    // A tile set for RecastDemo and C++ Detour.
    NAVMESH_FORMAT_DETOUR_32,
    // The same for Detour built with DT_POLYREF64.
    NAVMESH_FORMAT_DETOUR_64,
    // The surface as the text of an OBJ file, with no zero at its end.
    NAVMESH_FORMAT_OBJ,
    // The surface as binary glTF.
    NAVMESH_FORMAT_GLB,
};
#ifndef __cplusplus
typedef uint32_t navmesh_format;
#endif // __cplusplus

// The shapes that a group can take.
enum navmesh_formation_shape
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // About as wide as it is deep.
    NAVMESH_FORMATION_BLOCK,
    // All side by side.
    NAVMESH_FORMATION_LINE,
    // Ranks of `files` agents, one behind the other.
    NAVMESH_FORMATION_COLUMN,
    // A filled triangle, point first.
    NAVMESH_FORMATION_WEDGE,
    // The members as they stand now.
    NAVMESH_FORMATION_CURRENT,
    // The `places` that you give.
    NAVMESH_FORMATION_CUSTOM,
};
#ifndef __cplusplus
typedef uint32_t navmesh_formation_shape;
#endif // __cplusplus

// How the ground is cut into regions.
enum navmesh_partition
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    NAVMESH_PARTITION_WATERSHED,
    NAVMESH_PARTITION_MONOTONE,
    NAVMESH_PARTITION_LAYERS,
};
#ifndef __cplusplus
typedef uint32_t navmesh_partition;
#endif // __cplusplus

// Which parts of a level a pattern picks.
enum navmesh_selector
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    // All of them. The pattern is ignored.
    NAVMESH_SELECT_ALL,
    // Those whose material's name matches.
    NAVMESH_SELECT_MATERIAL,
    // Those of the nodes whose name matches, and of the nodes below them.
    NAVMESH_SELECT_NODE,
};
#ifndef __cplusplus
typedef uint32_t navmesh_selector;
#endif // __cplusplus

// The axis that points up in a level's source.
enum navmesh_up
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    NAVMESH_UP_Y,
    // The source's (x, y, z) becomes the mesh's (x, z, -y).
    NAVMESH_UP_Z,
};
#ifndef __cplusplus
typedef uint32_t navmesh_up;
#endif // __cplusplus

// The shapes of volumes. Each has a function that makes it.
enum navmesh_volume_shape
#ifdef __cplusplus
  : uint32_t
#endif // __cplusplus
 {
    NAVMESH_VOLUME_CYLINDER,
    NAVMESH_VOLUME_CUBOID,
    NAVMESH_VOLUME_TURNED_CUBOID,
    NAVMESH_VOLUME_PRISM,
};
#ifndef __cplusplus
typedef uint32_t navmesh_volume_shape;
#endif // __cplusplus

// The life of one worker. It never returns.
typedef void (*navmesh_worker_fn)(void *worker);

// Starts a thread that calls `run(worker)` once, or returns false to leave that to the library.
typedef bool (*navmesh_spawn_fn)(void *user, navmesh_worker_fn run, void *worker);

// A point or a direction. Y is up.
typedef struct {
    float x;
    float y;
    float z;
} navmesh_vec3;

// A mesh's grid of tiles, and the agent that it was made for.
typedef struct {
    // The low corner of the tile at x = 0, z = 0.
    navmesh_vec3 origin;
    // A tile's size along x.
    float tile_width;
    // A tile's size along z.
    float tile_depth;
    float agent_radius;
    float agent_height;
    // The highest step. Tiles join where their borders are no further apart in height.
    float max_climb;
    uint32_t reserved[8];
} navmesh_mesh_settings;

// Walkable ground: tiles of convex polygons, joined by portals and off-mesh links.
typedef struct {
    uint64_t id;
} navmesh_mesh;

// A box along the axes.
typedef struct {
    // Its lowest corner.
    navmesh_vec3 low;
    // Its highest corner.
    navmesh_vec3 high;
} navmesh_box;

// A mesh's counts and sizes.
typedef struct {
    navmesh_mesh_settings settings;
    size_t tile_count;
    // Hidden polygons do not count.
    size_t polygon_count;
    size_t link_count;
    // The memory that the search tables take.
    size_t table_bytes;
    // The box round all tiles; zero if there is no ground.
    navmesh_box bounds;
    // How far `navmesh_nearest` looks along each axis.
    navmesh_vec3 snap_reach;
    bool has_tables;
    // Whether it is the loaded part of a larger mesh.
    bool is_streamed;
    uint32_t reserved[8];
} navmesh_mesh_info;

// Where a tile belongs: a column of the grid, and a layer within it.
typedef struct {
    int32_t x;
    int32_t z;
    uint32_t layer;
} navmesh_tile_key;

// Names one state of a mesh. Two are the same if both numbers are.
typedef struct {
    // Rises with every edit.
    uint64_t count;
    uint64_t history;
} navmesh_revision;

// Names a polygon of one mesh and its clones, until its tile is replaced or removed.
// Two are the same if their bytes are.
typedef struct {
    uint32_t bits[3];
} navmesh_polygon_id;

// A convex polygon of a mesh, with its run-time changes.
typedef struct {
    navmesh_polygon_id id;
    navmesh_tile_key tile;
    // The mean of its corners.
    navmesh_vec3 centre;
    // With none, it is closed to every query.
    uint32_t flags;
    uint8_t area;
    bool is_hidden;
    uint32_t reserved[4];
} navmesh_polygon;

// The stretch of a polygon's edge that leads to a neighbour.
typedef struct {
    // The end on the right of one who leaves through it.
    navmesh_vec3 start;
    navmesh_vec3 end;
    // It may be closed or hidden.
    navmesh_polygon_id neighbour;
} navmesh_portal;

// A point on the ground with its polygon, which settles the storey and the side of a wall.
// Any that a query gives is a valid start for the next.
typedef struct {
    navmesh_vec3 point;
    navmesh_polygon_id polygon;
} navmesh_position;

// A way between two places that is not a walk: a jump, a ladder, a lift or a teleporter.
typedef struct {
    navmesh_vec3 start;
    navmesh_vec3 end;
    // If it `is_wide`, it leads from all of this edge to all of the next, and the points above are
    // ignored. Read back, they are the edges' middles.
    navmesh_vec3 start_edge[2];
    navmesh_vec3 end_edge[2];
    // Yours to use. Unlike a link's id, it survives in a .nav file.
    uint64_t user_id;
    // How far each end looks for ground. Default 1.
    float radius;
    // What taking it costs. Default `NAVMESH_UNSET`: its length, at its area's cost.
    float cost;
    // The radius of the widest agent that may take it. Default `NAVMESH_UNSET`: any.
    float max_radius;
    // With none it is closed. Default 1.
    uint32_t flags;
    uint8_t area;
    // Whether it can also be taken from `end`. Default true.
    bool two_way;
    bool is_wide;
    uint32_t reserved[13];
} navmesh_link;

// Names an off-mesh link of one mesh and its clones.
typedef uint64_t navmesh_link_id;

// Where a link is attached. It can be taken only while both ends are.
typedef struct {
    navmesh_position start;
    navmesh_position end;
    bool is_start_attached;
    bool is_end_attached;
} navmesh_link_ends;

// Changes the flags or the area of the polygons that meet a box, and of those that later take their
// place. It cuts no polygon: to lock just a doorway, bake that with an area of its own.
typedef struct {
    navmesh_box bounds;
    // Yours to use. Unlike an override's id, it survives in a .nav file.
    uint64_t user_id;
    // The flags that replace theirs, if `has_flags`. 0 closes them.
    uint32_t flags;
    // Bits to clear after that.
    uint32_t clear_flags;
    // Bits to set, last of all.
    uint32_t set_flags;
    // The area that they get, if `has_area`.
    uint8_t area;
    // If `has_only_area`, it covers only polygons that were built with this area.
    uint8_t only_area;
    bool has_flags;
    bool has_area;
    bool has_only_area;
    uint32_t reserved[9];
} navmesh_override;

// Names an override of one mesh and its clones.
typedef uint64_t navmesh_override_id;

// Which tiles a streamer keeps loaded.
typedef struct {
    // A tile loads when it is this near to a point. Default 100.
    float radius;
    // It unloads when it is this much further from all. Default `NAVMESH_UNSET`: a quarter of the radius.
    float margin;
    // The most tiles that one update loads, nearest first. Default: no limit.
    uint32_t max_loads;
    uint32_t reserved[9];
} navmesh_stream_settings;

// Loads and unloads the tiles of a .nav file as points move.
typedef struct {
    uint64_t id;
} navmesh_streamer;

// Reads exactly `size` bytes from `offset` in a .nav file, and says whether it could.
typedef bool (*navmesh_read_fn)(void *user, uint64_t offset, void *bytes, size_t size);

// A tile of a streamer's file.
typedef struct {
    navmesh_tile_key key;
    navmesh_box bounds;
} navmesh_stored_tile;

// How many tiles an update loaded, unloaded, and held back for `max_loads`.
typedef struct {
    size_t loaded;
    size_t unloaded;
    size_t waiting;
} navmesh_stream_update;

// Whether a polygon that passes the flags may be entered.
typedef bool (*navmesh_allows_fn)(void *user, const navmesh_polygon *polygon);

// What a unit of distance costs on a polygon, given what its area costs.
typedef float (*navmesh_cost_fn)(void *user, const navmesh_polygon *polygon, float cost);

// What a link that passes the flags costs, given what it would cost otherwise, and no less.
// A negative answer refuses it.
typedef float (*navmesh_link_cost_fn)(void *user, const navmesh_link *link, float cost);

// How a filter judges ground. Each callback may be null. They run on the thread of the query, and
// for a crowd on several workers at once. Their answers must not change during a search.
typedef struct {
    navmesh_allows_fn allows;
    navmesh_cost_fn cost;
    navmesh_link_cost_fn link_cost;
    // Passed to the callbacks. It must outlive the filter, and any crowd that was given the filter.
    void *user;
    // Ground must have one of these flags. Default: all.
    uint32_t include;
    // Ground must have none of these flags. Default: none.
    uint32_t exclude;
    // The least that `cost` returns. If it is too high, searches miss cheap detours.
    // Default `NAVMESH_UNSET`: the cost of the cheapest area.
    float least_cost;
    // Gives it search tables of its own, so that it is as fast as the mesh's own filter. Use it on
    // one mesh and its clones. It cannot have callbacks. Default false.
    bool is_prepared;
    uint32_t reserved[12];
} navmesh_filter_settings;

// Decides where a query may go, and what that costs. `NAVMESH_DEFAULT_FILTER`, the null handle,
// stands for the mesh's own: all open ground, at the costs that it was baked with.
typedef struct {
    uint64_t id;
} navmesh_filter;

// The answer for one point of `navmesh_nearest_many`.
typedef struct {
    // Zero unless it was found.
    navmesh_position position;
    bool is_found;
} navmesh_nearest_place;

// A way across a mesh, which searches write over. Reuse one: once warm, they allocate nothing.
typedef struct {
    uint64_t id;
} navmesh_path;

// A path in brief.
typedef struct {
    navmesh_path_status status;
    // The length of the straight lines between its points.
    float length;
    size_t point_count;
    // What its remainder costs, roughly; 0 if it has none.
    float remainder_cost;
    uint32_t reserved[3];
} navmesh_path_info;

// A point of a path.
typedef struct {
    // The point, with the polygon in which the path goes on from it.
    navmesh_position position;
    // The link that it enters or leaves, or `NAVMESH_NO_ID`.
    navmesh_link_id link;
    navmesh_waypoint_kind kind;
    // The index of its polygon among the path's.
    uint32_t step;
} navmesh_waypoint;

// A link that a path takes, with where it is entered and left.
typedef struct {
    navmesh_link_id link;
    navmesh_position entry;
    navmesh_position exit;
} navmesh_path_link;

// A path search that advances by a budget of steps, and survives edits of the mesh. Each of its
// functions changes it.
typedef struct {
    uint64_t id;
} navmesh_search;

// From any place, the cost to the cheapest of some goals, and the way there. It follows edits. Each
// of its functions changes it; pass all of them the same filter, the default or a prepared one.
typedef struct {
    uint64_t id;
} navmesh_cost_field;

// How a path is shaped. All default to 0 or false, but for the budget.
typedef struct {
    // The distance to keep from the mesh's walls, where there is room.
    float wall_distance;
    // The radius to round corners with, where there is room.
    float corner_radius;
    // A radius that no turn is ever tighter than.
    float turning_radius;
    // The way that a body with a turning radius faces at the start. Zero leaves it free.
    navmesh_vec3 heading;
    // The most poses that the search for a turning radius expands. Default 20,000.
    uint32_t budget;
    bool may_reverse;
    uint32_t reserved[8];
} navmesh_curve_settings;

// A path as lines and arcs, which `navmesh_find_curve` writes over.
typedef struct {
    uint64_t id;
} navmesh_curve;

// A curve at some distance along it.
typedef struct {
    navmesh_position position;
    // The link that it is on, or `NAVMESH_NO_ID`.
    navmesh_link_id link;
    // The level unit vector in which a body here faces.
    navmesh_vec3 direction;
    // One over the radius of the turn: positive to the left, and 0 on a line.
    float curvature;
    bool is_reversing;
} navmesh_curve_point;

// A stretch of a polygon's outline that cannot be crossed.
typedef struct {
    navmesh_vec3 start;
    navmesh_vec3 end;
    // The level unit vector from the wall into the ground.
    navmesh_vec3 normal;
    navmesh_polygon_id polygon;
} navmesh_wall;

// How far a straight walk got.
typedef struct {
    // Where it ended, on the ground.
    navmesh_position position;
    // What stopped it; zero unless it is blocked.
    navmesh_wall wall;
    // The share of the way that it went, from 0 to 1.
    float fraction;
    // How far it went, seen from above.
    float distance;
    // What walking that far costs.
    float cost;
    bool is_blocked;
    // Whether what stopped it is only the end of the loaded ground.
    bool is_unloaded;
} navmesh_ray;

// The wall nearest to a place.
typedef struct {
    navmesh_wall wall;
    // Its closest point.
    navmesh_position position;
    // How far away that is, seen from above.
    float distance;
} navmesh_wall_hit;

// The polygons that can be reached from a place within a circle or a shape, and the way to each.
typedef struct {
    uint64_t id;
} navmesh_exploration;

// A polygon that an exploration reached.
typedef struct {
    // The polygon, and where it was entered.
    navmesh_position entry;
    // The polygon before it. The start's is its own.
    navmesh_polygon_id parent;
    // What the way there costs, from entry to entry.
    float cost;
} navmesh_reached;

// A place that `navmesh_best_place` tries, or chooses.
typedef struct {
    navmesh_position position;
    // How far the walk there is, seen from above.
    float distance;
} navmesh_place;

// Writes a place's score and returns true, or rules the place out by returning false.
typedef bool (*navmesh_score_fn)(void *user, const navmesh_place *place, float *score);

// Draws random places from some ground, evenly by area. Cover the ground again after edits.
typedef struct {
    uint64_t id;
} navmesh_sampler;

// Gives numbers that are even from 0 to 1.
typedef float (*navmesh_random_fn)(void *user);

// Keeps a path right while its walker and its goal move, with no new search. A crowd does all of
// this for you, and adds avoidance.
typedef struct {
    uint64_t id;
} navmesh_corridor;

// How much path planning a step may do.
typedef struct {
    // The work for each step, at about one unit a polygon. The default, 100,000, shrinks with the
    // crowd; any other value is spent in full.
    uint32_t planning_budget;
    // How many searches share it, from 1 to 64. Default 4.
    uint8_t searches;
    uint32_t reserved[10];
} navmesh_crowd_settings;

// Agents that walk on meshes and keep clear of each other. It is handed the mesh at each step, and
// notices edits by itself.
typedef struct {
    uint64_t id;
} navmesh_crowd;

// Names a filter that a crowd was given.
typedef uint64_t navmesh_crowd_filter_id;

// One agent's body and behaviour, in world units and seconds.
typedef struct {
    // Yours to use, such as for the game's entity.
    uint64_t user_id;
    // From `navmesh_crowd_add_filter`. Default `NAVMESH_NO_ID`: the mesh's own.
    navmesh_crowd_filter_id filter;
    // The room that it takes among other agents. Default 0.6.
    float radius;
    // Default 2.
    float height;
    // Its top speed. Default 3.5.
    float speed;
    // Default 8.
    float acceleration;
    // How near its target it stops. Default 0.1.
    float arrival_distance;
    // How far others may push it off its place before it walks back. Default 0.1.
    float leeway;
    // The distance that it prefers to keep from the mesh's walls. Default 0.
    float wall_distance;
    // The radius that it rounds corners with. Default 0.
    float corner_radius;
    // Above 0 it is a vehicle, which turns no more tightly than this. Default 0.
    float turning_radius;
    // The most that it turns in a second, in radians. It then walks only the way that it faces.
    // Default 0, with which it turns at once.
    float turn_rate;
    // The lighter of two agents dodges more, and is pushed further. Default 1.
    float mass;
    // The avoidance layers that it is in, one bit each. Default 1.
    uint32_t layers;
    // It avoids the bodies in these layers, and walks through the rest. Default: all.
    uint32_t avoids;
    // A `navmesh_control`.
    uint32_t control;
    // Of two agents, the lower gives way. Default 128.
    uint8_t priority;
    // Its mesh, as an index into those of `navmesh_crowd_step_on`. Default 0.
    uint8_t mesh;
    // Whether it makes way for others. Default true.
    bool pushable;
    // Whether the game carries it across links, and calls `navmesh_crowd_finish_link`.
    bool manual_links;
    // Lets it be larger than the mesh was baked for, and so poke through walls.
    bool oversized;
    // Lets it be wider than the mesh was baked for, and keeps it that much further from walls.
    // See `navmesh_mesh_set_radii`.
    bool keeps_radius;
    // Whether a vehicle may drive backwards.
    bool may_reverse;
    uint32_t reserved[20];
} navmesh_agent_settings;

// How many agents a link takes, and how fast.
typedef struct {
    // The most agents on it at once. Default: as many as fit.
    uint32_t capacity;
    // The speed along it. Default `NAVMESH_UNSET`: each agent's own.
    float speed;
    // The seconds that a crossing takes, in place of a speed. Default `NAVMESH_UNSET`.
    float duration;
    uint32_t reserved[9];
} navmesh_link_settings;

// Names an agent of one crowd. Its low 32 bits are a small number that no other present agent has,
// for indexing arrays of your own.
typedef uint64_t navmesh_agent_id;

// How a group stands, and how it marches where there is room.
typedef struct {
    // Two floats for each place: how far it is to the right of the order's point, and ahead of it.
    const float *places;
    size_t place_count;
    // A `navmesh_formation_shape`. Default: a block.
    uint32_t shape;
    // How many stand side by side in a column. Default 1.
    uint32_t files;
    // The room between neighbours' bodies. Default `NAVMESH_UNSET`: one radius.
    float gap;
    // The direction that it faces at the end. Default zero: the way that it came in.
    navmesh_vec3 facing;
    uint32_t reserved[10];
} navmesh_formation;

// What a game reads of each agent in each frame.
typedef struct {
    navmesh_agent_id id;
    // From its settings.
    uint64_t user_id;
    // Where its feet are.
    navmesh_vec3 point;
    // Seen from above, so y is 0.
    navmesh_vec3 velocity;
    // The level unit vector in which it faces; zero until it walks or is given one.
    navmesh_vec3 heading;
    navmesh_state state;
    uint32_t reserved[2];
} navmesh_agent;

// Names a dock of one crowd.
typedef uint64_t navmesh_dock_id;

// The rest of what is known of an agent. What does not apply is zero, or `NAVMESH_NO_ID`.
typedef struct {
    navmesh_agent_settings settings;
    // The agent that it follows or surrounds.
    navmesh_agent_id leader;
    // The dock that it is bound for, waits at or crosses.
    navmesh_dock_id dock;
    // The link that it is on.
    navmesh_link_id link;
    // Where it left the ground for that link.
    navmesh_vec3 link_entry;
    // Where it will land.
    navmesh_vec3 link_exit;
    navmesh_target_kind target_kind;
    // The point or the velocity.
    navmesh_vec3 target;
    // What it would steer for if nobody but vehicles were in its way.
    navmesh_vec3 wanted_velocity;
    // Where it is to stand in its group, if it `has_place`.
    navmesh_vec3 place;
    // Its point and polygon, from which any query can start, if it `has_position`.
    navmesh_position position;
    // False off the mesh, on a link, and under `NAVMESH_CONTROL_GAME`.
    bool has_position;
    bool has_place;
    uint8_t target_mesh;
    uint32_t reserved[16];
} navmesh_agent_details;

// Something that happened to an agent.
typedef struct {
    navmesh_agent_id agent;
    // From the agent's settings; 0 if it has been removed since.
    uint64_t user_id;
    navmesh_event_kind kind;
    // With an area, where the agent entered it or was first due to. It is the same in all events of
    // one visit, and so tells one door from another.
    navmesh_vec3 point;
    // The area, if the event is about one.
    uint8_t area;
    uint32_t reserved[7];
} navmesh_event;

// The speed in an area, and its events.
typedef struct {
    // Multiplies the top speed of agents on its ground. Default 1.
    float speed_factor;
    // If above 0, events also tell when an agent could be there in this many seconds. Default 0.
    float notice;
    // Whether agents report entering and leaving its ground and its links. Default false.
    bool events;
    uint32_t reserved[9];
} navmesh_area_settings;

// A visit to an area that events have begun and not yet ended.
typedef struct {
    // As in its events.
    navmesh_vec3 point;
    uint8_t area;
} navmesh_area_visit;

// A rotation, as a quaternion of length 1. {0, 0, 0, 1} is none.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} navmesh_quat;

// A way between two meshes, which is open while a point of one rests at a point of the other. Meshes
// are indices into those of `navmesh_crowd_step_on`, and each point is in its own mesh's coordinates.
typedef struct {
    navmesh_vec3 shore_point;
    navmesh_vec3 carrier_point;
    // It is open while the points are this near. Default 0.5.
    float reach;
    // The distance that an agent would rather walk than cross here. Default 10.
    float cost;
    // Nobody boards here while this many are on the carrier. Default: no limit.
    uint32_t capacity;
    // The mesh on which agents wait to board.
    uint8_t shore;
    // The mesh that they board. Those who leave it go first.
    uint8_t carrier;
    uint32_t reserved[10];
} navmesh_dock;

// How things stood at a dock after the last step: what you need to call a lift, or to hold its doors.
typedef struct {
    // How many wait on the shore, or are nearly there.
    uint32_t boarding;
    // How many do so on the carrier.
    uint32_t leaving;
    bool is_open;
    // Whether an agent is between the two meshes.
    bool is_in_use;
} navmesh_dock_status;

// Coloured lines and triangles for your renderer. Each function `navmesh_draw_...` adds to it.
typedef struct {
    uint64_t id;
} navmesh_drawing;

// A corner of a triangle or an end of a line, laid out for a vertex buffer.
typedef struct {
    navmesh_vec3 point;
    // Red, green, blue and opacity, in sRGB.
    uint8_t colour[4];
} navmesh_vertex;

// What is taken from a level's source, and how its axes and units convert. In a pattern, * stands for
// any text and ? for one character.
typedef struct {
    // If there are any, only the nodes that match these patterns are taken, with those below them.
    const char *const *only;
    size_t only_count;
    // The nodes that match these patterns are left out, with those below them.
    const char *const *exclude;
    size_t exclude_count;
    // The name of a node to take alone, without its ancestors' transforms, or null.
    const char *root;
    // The name or index of a glTF file's scene, or null for its default.
    const char *scene;
    // A `navmesh_up`.
    uint32_t up;
    // World units for one of the source: 0.01 turns centimetres into metres. Default 1.
    float scale;
    uint32_t reserved[16];
} navmesh_level_settings;

// Triangles to bake, in parts that the baker treats alike. A triangle faces the side from which its
// corners run anticlockwise, and only one that faces up can be walked on.
typedef struct {
    uint64_t id;
} navmesh_level;

// Where a point's x, y and z axes and its origin go: the columns of a matrix. Null is the identity.
typedef struct {
    navmesh_vec3 x_axis;
    navmesh_vec3 y_axis;
    navmesh_vec3 z_axis;
    navmesh_vec3 translation;
} navmesh_transform;

// A closed outline, seen from above. It may be concave, and wound either way.
typedef struct {
    // An x and a z for each corner.
    const float *corners;
    size_t corner_count;
} navmesh_outline;

// A part of space that blocks the way, or gives its ground an area. Start from the function of its
// shape, whose arguments name the fields that the shape uses.
typedef struct {
    const navmesh_vec3 *corners;
    size_t corner_count;
    // A `navmesh_volume_shape`.
    uint32_t shape;
    navmesh_vec3 point;
    navmesh_vec3 half_extents;
    navmesh_vec3 low;
    navmesh_vec3 high;
    float radius;
    float height;
    float angle;
    // How far it reaches past its shape, seen from above. Default 0.
    float margin;
    // Whether agents keep their radius away from it. Default true.
    bool is_obstacle;
    // The area that it gives, if it is no obstacle.
    uint8_t area;
    uint32_t reserved[8];
} navmesh_volume;

// Which drops and jumps become links by themselves.
typedef struct {
    // How far below its start a link may end. Default 4.
    float max_drop;
    // How far above its start it may end. Default 1.25.
    float max_rise;
    // The longest link, seen from above. Default 4.
    float max_distance;
    // How far the feet rise over the higher end. Default 0.5.
    float arc_height;
    // The least distance between links that join the same two places. Default 4.
    float spacing;
    // How much shorter than the walk a link must be. Default 5.
    float min_saving;
    // The links' flags. Default 1.
    uint32_t flags;
    // The links' area. Default 0.
    uint8_t area;
    // Whether each is as wide as its ledge, in place of a row of links between points. Default false.
    bool wide;
    // Whether there are any. Default false.
    bool is_enabled;
    uint32_t reserved[8];
} navmesh_generated_links;

// A kind of ground. Its name, cost and flags travel in the mesh.
typedef struct {
    const char *name;
    // For each unit of distance. Default 1.
    float cost;
    // The flags that its polygons are baked with. Default 1.
    uint32_t flags;
    // Ground with less headroom than this gets the area. Default `NAVMESH_UNSET`.
    float headroom_under;
    // The number that its polygons carry; 0 is plain ground.
    uint8_t id;
    uint32_t reserved[6];
} navmesh_area;

// One profile of a settings file, as `navmesh bake` reads it.
typedef struct {
    uint64_t id;
} navmesh_settings_file;

// Hears of each finished tile, on any thread and from several at once. False cancels the bake.
typedef bool (*navmesh_progress_fn)(void *user, size_t done, size_t total);

// All that decides which mesh a level gives, with the settings file's names, in world units. For most
// levels the agent's numbers are all there is to set. Those that can be `NAVMESH_UNSET` start so.
typedef struct {
    // The headroom that the agent needs. Default 2.
    float agent_height;
    // How far the mesh stays from walls and ledges. Default 0.6.
    float agent_radius;
    // The highest step. Default 0.9.
    float max_climb;
    // Slopes of this many degrees or more are too steep. Default 45.
    float max_slope;
    // Without seeds, smaller islands are pruned. Default 0.
    float min_island_area;
    // The longest edge along a wall, or 0 for no limit. Default 12.
    float max_edge_length;
    // The widest crack in the ground that carries the agent. Unset: half the radius.
    float max_crack;
    // The width of a voxel. Unset: about half the radius.
    float cell_size;
    // The height of a voxel. Unset: a tenth of the agent's height.
    float cell_height;
    // Smaller patches of ground are dropped. Unset: 64 cells.
    float min_region_area;
    // Smaller regions join a neighbour. Unset: 800 cells.
    float merge_region_area;
    // How far an outline may stray from its cells. Unset: about one cell.
    float max_edge_error;
    // Between samples of the ground's height, or 0 for no detail. Unset: 6 cells.
    float detail_spacing;
    // How far the mesh may lie from a sample. Unset: one cell height.
    float detail_error;
    // The side of a tile, in cells. Default 64.
    uint32_t tile_size;
    // The most corners of a polygon. Default 6.
    uint32_t max_corners;
    // A `navmesh_fit`.
    uint32_t fit;
    // A `navmesh_partition`.
    uint32_t partition;
    // Whether closed shapes that face outward are solid. Default false.
    bool fill_closed_shapes;
    // Whether the agent steps onto low obstacles, however steep. Default true.
    bool filter_low_obstacles;
    // Whether the cell at the edge of a drop is removed. Default true.
    bool filter_ledges;
    // Whether ground without headroom is removed. Default true.
    bool filter_low_ceilings;
    // Whether specks of area are removed. Default false.
    bool smooth_areas;
    bool has_bounds;
    // The box to bake, if it `has_bounds`.
    navmesh_box bounds;
    navmesh_generated_links generated_links;
    const navmesh_area *areas;
    size_t area_count;
    // Where two mark the same ground, the later wins.
    const navmesh_volume *volumes;
    size_t volume_count;
    const navmesh_link *links;
    size_t link_count;
    // If there are any, the ground that none of these points reaches is pruned.
    const navmesh_vec3 *seeds;
    size_t seed_count;
    // Unless null, a file whose areas, volumes, links and seeds come before those above.
    navmesh_settings_file file;
    // For `navmesh_bake` and `navmesh_bake_shard`, as are the next two. May be null.
    navmesh_progress_fn progress;
    // Passed to `progress`.
    void *user;
    // The most workers to use, or 0 for all. With 1, the calling thread does the work. Default 0.
    uint32_t threads;
    uint32_t reserved[31];
} navmesh_settings;

// A level with its mesh, which obstacles, areas and further geometry change at run time. An update
// bakes only the tiles that the edits touch. For the thread rules, a world and its mesh are one object.
typedef struct {
    uint64_t id;
} navmesh_world;

// What an update did. `navmesh_mesh_tiles_changed_since` names the tiles.
typedef struct {
    // How many tiles were added, replaced or removed.
    size_t tile_count;
    // How many must still be baked before the mesh shows every edit.
    size_t pending_tiles;
    // Whether a reload had to start another mesh. Its handle stays, but all ids are stale, and crowds
    // need `navmesh_crowd_mesh_replaced`.
    bool is_new_mesh;
} navmesh_world_changes;

// Names an obstacle or an area volume of a world. It stays good in a save.
typedef uint64_t navmesh_volume_id;

// Names geometry that was added to a world. It stays good in a save.
typedef uint64_t navmesh_geometry_id;

// The bake of one tile. It holds all that it needs, so its world may be edited, searched or destroyed
// while it runs.
typedef struct {
    uint64_t id;
} navmesh_job;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A sentence on the last call of this thread that failed. It lasts until another fails.
const char *navmesh_error_message(void);

// The warnings of this thread's last call that "gives warnings", a line for each, or "".
// The text lasts until the next such call.
const char *navmesh_warnings(void);

// The library's version, such as "0.1.0".
const char *navmesh_version(void);

// How many objects have been made and not destroyed, to check a program for leaks.
size_t navmesh_object_count(void);

// Starts `count` workers, or one for each core if that is 0. With 1, crowds step on the calling
// thread alone. `spawn` lets an engine make the threads, with its own names and affinities; it may
// be null. Give each a stack of 2 MiB.
//
// Call it once, before any bake, world or step. Otherwise the first of those that has enough work
// starts a worker for each core.
navmesh_result navmesh_start_workers(uint32_t count, navmesh_spawn_fn spawn, void *user);

// Frees the memory that searches keep on the calling thread, as the thread's end does.
void navmesh_release_thread_memory(void);

// A grid at the origin, and a human in metres.
navmesh_mesh_settings navmesh_mesh_settings_default(void);

// Makes a mesh without tiles.
navmesh_result navmesh_mesh_create(const navmesh_mesh_settings *settings, navmesh_mesh *mesh);

// Reads a .nav file, a snapshot, a RecastDemo tile set, a single Detour tile, or a mesh of
// habitat-sim, recast4j, DotRecast, TrinityCore or MaNGOS.
navmesh_result navmesh_mesh_load(const char *path, navmesh_mesh *mesh);

// As `navmesh_mesh_load`, from memory.
navmesh_result navmesh_mesh_from_bytes(const void *bytes, size_t size, navmesh_mesh *mesh);

// Makes a snapshot, which copies a few pointers. Edits to one never show in the other, and ids are
// good in both. Hand these to the threads that search while the original is edited.
navmesh_result navmesh_mesh_clone(navmesh_mesh mesh, navmesh_mesh *clone);

// A world's own mesh is refused: it goes with the world.
navmesh_result navmesh_mesh_destroy(navmesh_mesh mesh);

// Writes a .nav file, whole or not at all.
navmesh_result navmesh_mesh_save(navmesh_mesh mesh, const char *path);

// Writes the mesh in a `navmesh_format`. Detour's give warnings of what they cannot hold.
// Asking for the size costs as much as writing, so keep the buffer from save to save.
navmesh_result navmesh_mesh_to_bytes(navmesh_mesh mesh,
                                     uint32_t format,
                                     void *bytes,
                                     size_t capacity,
                                     size_t *size);

// Counts the mesh, in time that grows with its size.
navmesh_result navmesh_mesh_get_info(navmesh_mesh mesh, navmesh_mesh_info *info);

// The number of the area with a name, such as "water", or `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_mesh_area_id(navmesh_mesh mesh, const char *name, uint8_t *area);

// Counts the faulty polygons and the loose links, and gives warnings that name each.
navmesh_result navmesh_mesh_validate(navmesh_mesh mesh, size_t *fault_count);

// The key of every loaded tile.
navmesh_result navmesh_mesh_tiles(navmesh_mesh mesh,
                                  navmesh_tile_key *keys,
                                  size_t capacity,
                                  size_t *count);

// The key of layer 0 in the column over a point, loaded or not.
navmesh_result navmesh_mesh_column_at(navmesh_mesh mesh, navmesh_vec3 point, navmesh_tile_key *key);

// Adds or replaces a tile, from what `navmesh_mesh_tile_to_bytes` wrote as `NAVMESH_FORMAT_NAV`.
navmesh_result navmesh_mesh_insert_tile(navmesh_mesh mesh,
                                        const void *bytes,
                                        size_t size,
                                        navmesh_tile_key *key);

// Adds or replaces a tile and its off-mesh connections, from what dtCreateNavMeshData made or from
// an .mmtile. The bytes stay yours.
navmesh_result navmesh_mesh_insert_detour_tile(navmesh_mesh mesh,
                                               const void *bytes,
                                               size_t size,
                                               navmesh_tile_key *key);

// Removes a tile. Its links and overrides stay, and apply again when it returns.
navmesh_result navmesh_mesh_remove_tile(navmesh_mesh mesh, navmesh_tile_key key);

// Writes one tile as `NAVMESH_FORMAT_NAV`, or in one of Detour's formats, which give warnings.
navmesh_result navmesh_mesh_tile_to_bytes(navmesh_mesh mesh,
                                          navmesh_tile_key key,
                                          uint32_t format,
                                          void *bytes,
                                          size_t capacity,
                                          size_t *size);

// Says that the mesh is the loaded part of a larger one, so that paths can be
// `NAVMESH_PATH_UNLOADED`. A streamer does this by itself.
navmesh_result navmesh_mesh_set_streamed(navmesh_mesh mesh, bool streamed);

// Changes with every edit of tiles, links, flags or areas.
navmesh_result navmesh_mesh_revision(navmesh_mesh mesh, navmesh_revision *revision);

// The tiles that edits, updates and streaming have touched since a revision; some come twice.
// `NAVMESH_NOT_FOUND` means that any may have changed: the revision is another mesh's, was rolled
// back, or is thousands of edits old.
navmesh_result navmesh_mesh_tiles_changed_since(navmesh_mesh mesh,
                                                navmesh_revision revision,
                                                navmesh_tile_key *keys,
                                                size_t capacity,
                                                size_t *count);

// Every polygon that is not hidden, tile by tile.
navmesh_result navmesh_mesh_polygons(navmesh_mesh mesh,
                                     navmesh_polygon *polygons,
                                     size_t capacity,
                                     size_t *count);

// The polygon behind an id.
navmesh_result navmesh_mesh_polygon(navmesh_mesh mesh,
                                    navmesh_polygon_id id,
                                    navmesh_polygon *polygon);

// Its corners, anticlockwise seen from above.
navmesh_result navmesh_polygon_corners(navmesh_mesh mesh,
                                       navmesh_polygon_id id,
                                       navmesh_vec3 *corners,
                                       size_t capacity,
                                       size_t *count);

// Its portals, in order round it.
navmesh_result navmesh_polygon_portals(navmesh_mesh mesh,
                                       navmesh_polygon_id id,
                                       navmesh_portal *portals,
                                       size_t capacity,
                                       size_t *count);

// The place on its ground that is closest to a point, seen from above.
navmesh_result navmesh_polygon_closest_point(navmesh_mesh mesh,
                                             navmesh_polygon_id id,
                                             navmesh_vec3 point,
                                             navmesh_position *position);

// Sets a polygon's flags until its tile is replaced. For a change that lasts, add an override.
navmesh_result navmesh_mesh_set_flags(navmesh_mesh mesh, navmesh_polygon_id id, uint32_t flags);

// Sets a polygon's area until its tile is replaced.
navmesh_result navmesh_mesh_set_area(navmesh_mesh mesh, navmesh_polygon_id id, uint8_t area);

// Hides polygons, which closes them and keeps their flags, or shows them again.
navmesh_result navmesh_mesh_set_hidden(navmesh_mesh mesh,
                                       const navmesh_polygon_id *ids,
                                       size_t count,
                                       bool hidden);

// A link between two points, with the defaults.
navmesh_link navmesh_link_default(navmesh_vec3 start, navmesh_vec3 end);

// A link from the edge between two points to that between two others, for a ledge, a low wall or a
// gap. Paths cross it wherever suits them, and agents cross abreast.
navmesh_link navmesh_link_wide(navmesh_vec3 start_a,
                               navmesh_vec3 start_b,
                               navmesh_vec3 end_a,
                               navmesh_vec3 end_b);

// Adds a link. Its ends attach themselves again whenever the ground changes.
navmesh_result navmesh_mesh_add_link(navmesh_mesh mesh,
                                     const navmesh_link *link,
                                     navmesh_link_id *id);

// Changes a link and keeps its id.
navmesh_result navmesh_mesh_set_link(navmesh_mesh mesh,
                                     navmesh_link_id id,
                                     const navmesh_link *link);

navmesh_result navmesh_mesh_remove_link(navmesh_mesh mesh, navmesh_link_id id);

// The link behind an id.
navmesh_result navmesh_mesh_link(navmesh_mesh mesh, navmesh_link_id id, navmesh_link *link);

// Where a link's ends have found ground.
navmesh_result navmesh_mesh_link_ends(navmesh_mesh mesh,
                                      navmesh_link_id id,
                                      navmesh_link_ends *ends);

// Every link, attached or not.
navmesh_result navmesh_mesh_links(navmesh_mesh mesh,
                                  navmesh_link_id *ids,
                                  size_t capacity,
                                  size_t *count);

// An override of a box that changes nothing yet.
navmesh_override navmesh_override_default(navmesh_vec3 low, navmesh_vec3 high);

navmesh_result navmesh_mesh_add_override(navmesh_mesh mesh,
                                         const navmesh_override *change,
                                         navmesh_override_id *id);

// What it set goes back to what the tile and the other overrides say.
navmesh_result navmesh_mesh_remove_override(navmesh_mesh mesh, navmesh_override_id id);

// The override behind an id.
navmesh_result navmesh_mesh_override(navmesh_mesh mesh,
                                     navmesh_override_id id,
                                     navmesh_override *change);

// Every override, oldest first.
navmesh_result navmesh_mesh_overrides(navmesh_mesh mesh,
                                      navmesh_override_id *ids,
                                      size_t capacity,
                                      size_t *count);

// Builds tables that make long searches tens of times faster. Call it once: they follow every edit.
navmesh_result navmesh_mesh_build_tables(navmesh_mesh mesh);

// The same, and a graph of corners for `navmesh_find_shortest_path`, which follows edits too.
navmesh_result navmesh_mesh_build_shortest_tables(navmesh_mesh mesh);

navmesh_result navmesh_mesh_drop_tables(navmesh_mesh mesh);

// Leaves the repair of the tables to `navmesh_mesh_repair_tables`. From an edit until that is done,
// searches go without them.
navmesh_result navmesh_mesh_set_manual_repair(navmesh_mesh mesh, bool is_manual);

// Repairs the tables for about `budget` steps, and says whether nothing is left. Otherwise the next
// search does it, so call this with SIZE_MAX before you hand a clone to other threads.
navmesh_result navmesh_mesh_repair_tables(navmesh_mesh mesh, size_t budget, bool *is_done);

// Names up to 16 larger radii for which the mesh keeps its ground up to date through edits.
navmesh_result navmesh_mesh_set_radii(navmesh_mesh mesh, const float *radii, size_t count);

// Makes a snapshot of the mesh as a wider agent finds it, with polygon ids of its own. That is as
// cheap as a clone for a radius given to `navmesh_mesh_set_radii`, and a pass over the mesh for others.
navmesh_result navmesh_mesh_for_radius(navmesh_mesh mesh,
                                       float radius,
                                       navmesh_mesh *wider);

navmesh_stream_settings navmesh_stream_settings_default(void);

// Reads the head of a .nav file, and keeps the file open.
navmesh_result navmesh_streamer_open(const char *path, navmesh_streamer *streamer);

// The same for `size` bytes in an archive of yours. `read` is called within this streamer's calls,
// on their thread, so `user` must outlive the streamer.
navmesh_result navmesh_streamer_create(navmesh_read_fn read,
                                       void *user,
                                       uint64_t size,
                                       navmesh_streamer *streamer);

navmesh_result navmesh_streamer_destroy(navmesh_streamer streamer);

// Makes a mesh to stream into. It has the file's settings, links and overrides, and no tiles.
navmesh_result navmesh_streamer_empty_mesh(navmesh_streamer streamer, navmesh_mesh *mesh);

// Every tile of the file.
navmesh_result navmesh_streamer_tiles(navmesh_streamer streamer,
                                      navmesh_stored_tile *tiles,
                                      size_t capacity,
                                      size_t *count);

// Loads the tiles near any of the points, and unloads those far from all. It changes both the
// streamer and the mesh. If it fails, the mesh is as it was.
navmesh_result navmesh_streamer_update(navmesh_streamer streamer,
                                       navmesh_mesh mesh,
                                       const navmesh_vec3 *points,
                                       size_t count,
                                       const navmesh_stream_settings *settings,
                                       navmesh_stream_update *update);

// Loads tiles of your own choice. `navmesh_mesh_remove_tile` unloads them.
navmesh_result navmesh_streamer_load_tiles(navmesh_streamer streamer,
                                           navmesh_mesh mesh,
                                           const navmesh_tile_key *keys,
                                           size_t count);

navmesh_filter_settings navmesh_filter_settings_default(void);

// Makes a filter that starts with a mesh's costs for areas, or with 1 for all if the mesh is null.
navmesh_result navmesh_filter_create(navmesh_mesh mesh,
                                     const navmesh_filter_settings *settings,
                                     navmesh_filter *filter);

navmesh_result navmesh_filter_destroy(navmesh_filter filter);

// Sets what a unit of distance costs in an area: any finite value above 0.
navmesh_result navmesh_filter_set_cost(navmesh_filter filter, uint8_t area, float cost);

// What a unit of distance costs in an area, before any callback.
navmesh_result navmesh_filter_area_cost(navmesh_filter filter, uint8_t area, float *cost);

// Ground must have one of the flags of `include`, and none of `exclude`.
navmesh_result navmesh_filter_set_flags(navmesh_filter filter, uint32_t include, uint32_t exclude);

// The nearest place on open ground within the mesh's `snap_reach`, or `NAVMESH_NO_GROUND`.
navmesh_result navmesh_nearest(navmesh_mesh mesh, navmesh_vec3 point, navmesh_position *position);

// The same with a filter, and within `reach` along each axis, which may be infinite.
navmesh_result navmesh_nearest_within(navmesh_mesh mesh,
                                      navmesh_vec3 point,
                                      navmesh_vec3 reach,
                                      navmesh_filter filter,
                                      navmesh_position *position);

// The nearest place within `snap_reach` for each of `count` points. `places` has room for as many.
navmesh_result navmesh_nearest_many(navmesh_mesh mesh,
                                    const navmesh_vec3 *points,
                                    size_t count,
                                    navmesh_filter filter,
                                    navmesh_nearest_place *places);

// The height of the nearest open ground straight under or over a point, or `NAVMESH_NO_GROUND`.
navmesh_result navmesh_height_at(navmesh_mesh mesh, navmesh_vec3 point, float *height);

// The polygons that meet a box.
navmesh_result navmesh_polygons_in_box(navmesh_mesh mesh,
                                       navmesh_box bounds,
                                       navmesh_filter filter,
                                       navmesh_polygon *polygons,
                                       size_t capacity,
                                       size_t *count);

// The number of a polygon's island: the open ground that can be walked without a link. It holds until
// the next edit. A closed polygon gives `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_island_of(navmesh_mesh mesh,
                                 navmesh_polygon_id polygon,
                                 uint32_t *island);

// The nearest place on one island, or `NAVMESH_NO_GROUND`.
navmesh_result navmesh_nearest_on_island(navmesh_mesh mesh,
                                         navmesh_vec3 point,
                                         navmesh_vec3 reach,
                                         uint32_t island,
                                         navmesh_position *position);

// Whether there is a way between two places. With the default filter this takes no search.
navmesh_result navmesh_can_reach(navmesh_mesh mesh,
                                 navmesh_position from,
                                 navmesh_position to,
                                 navmesh_filter filter,
                                 bool *can_reach);

// Makes an empty path.
navmesh_result navmesh_path_create(navmesh_path *path);

navmesh_result navmesh_path_destroy(navmesh_path path);

navmesh_result navmesh_path_get_info(navmesh_path path, navmesh_path_info *info);

// The start, each corner, the two ends of each link, and the end.
navmesh_result navmesh_path_points(navmesh_path path,
                                   navmesh_vec3 *points,
                                   size_t capacity,
                                   size_t *count);

// The same points, each with its polygon and its reason.
navmesh_result navmesh_path_waypoints(navmesh_path path,
                                      navmesh_waypoint *waypoints,
                                      size_t capacity,
                                      size_t *count);

// The polygons that it passes, each joined to the next by a portal or a link.
navmesh_result navmesh_path_polygons(navmesh_path path,
                                     navmesh_polygon_id *polygons,
                                     size_t capacity,
                                     size_t *count);

// The links that it takes, in order.
navmesh_result navmesh_path_links(navmesh_path path,
                                  navmesh_path_link *links,
                                  size_t capacity,
                                  size_t *count);

// The rough rest of a `NAVMESH_PATH_UNLOADED` path, about a point for each tile, if the streamed
// file knows a way. The lines between the points may cross walls.
navmesh_result navmesh_path_remainder(navmesh_path path,
                                      navmesh_vec3 *points,
                                      size_t capacity,
                                      size_t *count);

// The waypoints, with one more at every portal, or only at those between different areas.
navmesh_result navmesh_path_crossings(navmesh_path path,
                                      navmesh_mesh mesh,
                                      bool only_areas,
                                      navmesh_waypoint *waypoints,
                                      size_t capacity,
                                      size_t *count);

// The path as a line that lies on the ground, over every bump. Links stay straight.
navmesh_result navmesh_path_follow_ground(navmesh_path path,
                                          navmesh_mesh mesh,
                                          navmesh_vec3 *points,
                                          size_t capacity,
                                          size_t *count);

// What it costs under a filter; infinite if the filter refuses any of it.
navmesh_result navmesh_path_cost(navmesh_path path,
                                 navmesh_mesh mesh,
                                 navmesh_filter filter,
                                 float *cost);

// Whether it can still be walked after edits.
navmesh_result navmesh_path_is_valid(navmesh_path path,
                                     navmesh_mesh mesh,
                                     navmesh_filter filter,
                                     bool *is_valid);

// Changes the path into the shortest way through polygons of your own.
navmesh_result navmesh_path_pull_through(navmesh_path path,
                                         navmesh_mesh mesh,
                                         const navmesh_polygon_id *polygons,
                                         size_t count,
                                         navmesh_vec3 start,
                                         navmesh_vec3 end,
                                         navmesh_path_status *status);

// Finds a cheap path between two places, and writes it over `path`. It may start on ground that
// the filter refuses, so that an agent can walk out.
navmesh_result navmesh_find_path(navmesh_mesh mesh,
                                 navmesh_position from,
                                 navmesh_position to,
                                 navmesh_filter filter,
                                 navmesh_path path,
                                 navmesh_path_status *status);

// The same between the places nearest to two points. On a streamed mesh, `to` may lie over tiles
// that are not loaded.
navmesh_result navmesh_find_path_between(navmesh_mesh mesh,
                                         navmesh_vec3 from,
                                         navmesh_vec3 to,
                                         navmesh_filter filter,
                                         navmesh_path path,
                                         navmesh_path_status *status);

// `navmesh_find_path_between` for `count` pairs, on the calling thread. `infos` has room for as many,
// and is filled even if `points` is too short. The points of each path follow those of the last.
navmesh_result navmesh_find_paths(navmesh_mesh mesh,
                                  const navmesh_vec3 *from,
                                  const navmesh_vec3 *to,
                                  size_t count,
                                  navmesh_filter filter,
                                  navmesh_path_info *infos,
                                  navmesh_vec3 *points,
                                  size_t capacity,
                                  size_t *point_count);

// Finds the exact shortest path, seen from above. The filter's refusals count, and its costs do not.
navmesh_result navmesh_find_shortest_path(navmesh_mesh mesh,
                                          navmesh_position from,
                                          navmesh_position to,
                                          navmesh_filter filter,
                                          navmesh_path path,
                                          navmesh_path_status *status);

// Finds the way to the goal that is cheapest to walk to, and gives its index, or `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_find_path_to_nearest(navmesh_mesh mesh,
                                            navmesh_position from,
                                            const navmesh_position *goals,
                                            size_t count,
                                            navmesh_filter filter,
                                            navmesh_path path,
                                            size_t *goal);

navmesh_result navmesh_search_create(navmesh_search *search);

navmesh_result navmesh_search_destroy(navmesh_search search);

// Begins a search, dropping any earlier one.
navmesh_result navmesh_search_begin(navmesh_search search,
                                    navmesh_mesh mesh,
                                    navmesh_position from,
                                    navmesh_position to);

// The same towards a point that may be anywhere, such as in a building or on unloaded ground.
navmesh_result navmesh_search_begin_towards(navmesh_search search,
                                            navmesh_mesh mesh,
                                            navmesh_position from,
                                            navmesh_vec3 to,
                                            navmesh_filter filter);

// Takes up to `budget` steps of about a polygon each. Pass the same filter each time.
navmesh_result navmesh_search_advance(navmesh_search search,
                                      navmesh_mesh mesh,
                                      navmesh_filter filter,
                                      size_t budget,
                                      bool *is_over);

// Writes the answer over `path`, or the best so far if the search is not over.
navmesh_result navmesh_search_path(navmesh_search search,
                                   navmesh_mesh mesh,
                                   navmesh_filter filter,
                                   navmesh_path path,
                                   navmesh_path_status *status);

// Drops the search, and the snapshot of the mesh that an unfinished one holds.
navmesh_result navmesh_search_cancel(navmesh_search search);

navmesh_result navmesh_cost_field_create(navmesh_cost_field *field);

navmesh_result navmesh_cost_field_destroy(navmesh_cost_field field);

navmesh_result navmesh_cost_field_set_goals(navmesh_cost_field field,
                                            navmesh_mesh mesh,
                                            const navmesh_position *goals,
                                            size_t count);

// The cost to the cheapest goal, a few percent above that of the path, or `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_cost_field_cost_from(navmesh_cost_field field,
                                            navmesh_mesh mesh,
                                            navmesh_position from,
                                            navmesh_filter filter,
                                            float *cost);

// Writes the way to the cheapest goal over `path` and gives its index, or `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_cost_field_find_path(navmesh_cost_field field,
                                            navmesh_mesh mesh,
                                            navmesh_position from,
                                            navmesh_filter filter,
                                            navmesh_path path,
                                            size_t *goal);

navmesh_curve_settings navmesh_curve_settings_default(void);

navmesh_result navmesh_curve_create(navmesh_curve *curve);

navmesh_result navmesh_curve_destroy(navmesh_curve curve);

// Shapes a path, and writes the result over `curve`. Pass the filter that the path was found with.
navmesh_result navmesh_find_curve(navmesh_mesh mesh,
                                  navmesh_path path,
                                  navmesh_filter filter,
                                  const navmesh_curve_settings *settings,
                                  navmesh_curve curve,
                                  navmesh_curve_status *status);

// Its length seen from above, in which a link counts with its true length.
navmesh_result navmesh_curve_length(navmesh_curve curve, float *length);

// The curve at a distance from its start. A distance beyond an end gives that end.
navmesh_result navmesh_curve_sample(navmesh_curve curve,
                                    navmesh_mesh mesh,
                                    float distance,
                                    navmesh_curve_point *point);

// The curve as a line that lies on the ground, to draw.
navmesh_result navmesh_curve_follow_ground(navmesh_curve curve,
                                           navmesh_mesh mesh,
                                           navmesh_vec3 *points,
                                           size_t capacity,
                                           size_t *count);

// Walks straight towards a point until a wall, or ground that the filter refuses, is in the way.
// It ignores the point's height, so it may end under or over it.
navmesh_result navmesh_cast_ray(navmesh_mesh mesh,
                                navmesh_position from,
                                navmesh_vec3 to,
                                navmesh_filter filter,
                                navmesh_ray *ray);

// The polygons that such a ray passes, the start's first.
navmesh_result navmesh_trace_ray(navmesh_mesh mesh,
                                 navmesh_position from,
                                 navmesh_vec3 to,
                                 navmesh_filter filter,
                                 navmesh_polygon_id *polygons,
                                 size_t capacity,
                                 size_t *count);

// Whether a straight walk arrives at a place, on its own storey and its own side of any wall.
navmesh_result navmesh_can_walk_straight(navmesh_mesh mesh,
                                         navmesh_position from,
                                         navmesh_position to,
                                         navmesh_filter filter,
                                         bool *can_walk);

// Moves towards a point, sliding along walls, and gives where the move ends.
navmesh_result navmesh_move_along_surface(navmesh_mesh mesh,
                                          navmesh_position from,
                                          navmesh_vec3 to,
                                          navmesh_filter filter,
                                          navmesh_position *position);

// The polygons that such a move passes, the start's first.
navmesh_result navmesh_trace_move(navmesh_mesh mesh,
                                  navmesh_position from,
                                  navmesh_vec3 to,
                                  navmesh_filter filter,
                                  navmesh_polygon_id *polygons,
                                  size_t capacity,
                                  size_t *count);

// The nearest wall within a radius, which may be infinite, or `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_nearest_wall(navmesh_mesh mesh,
                                    navmesh_position centre,
                                    float radius,
                                    navmesh_filter filter,
                                    navmesh_wall_hit *hit);

// The polygons that can be walked to without leaving a circle of a few steps, the centre's first.
// None lies over another.
navmesh_result navmesh_neighbourhood(navmesh_mesh mesh,
                                     navmesh_position centre,
                                     float radius,
                                     navmesh_filter filter,
                                     navmesh_polygon_id *polygons,
                                     size_t capacity,
                                     size_t *count);

// The walls of that neighbourhood that come within the radius.
navmesh_result navmesh_walls_near(navmesh_mesh mesh,
                                  navmesh_position centre,
                                  float radius,
                                  navmesh_filter filter,
                                  navmesh_wall *walls,
                                  size_t capacity,
                                  size_t *count);

// A polygon's walls, in order round it. A portal to ground that the filter refuses is one too.
navmesh_result navmesh_walls_of(navmesh_mesh mesh,
                                navmesh_polygon_id polygon,
                                navmesh_filter filter,
                                navmesh_wall *walls,
                                size_t capacity,
                                size_t *count);

navmesh_result navmesh_exploration_create(navmesh_exploration *exploration);

navmesh_result navmesh_exploration_destroy(navmesh_exploration exploration);

// Explores afresh, through the portals that meet a circle. The radius may be infinite.
navmesh_result navmesh_exploration_within_circle(navmesh_exploration exploration,
                                                 navmesh_mesh mesh,
                                                 navmesh_position centre,
                                                 float radius,
                                                 navmesh_filter filter);

// The same for a convex outline.
navmesh_result navmesh_exploration_within_shape(navmesh_exploration exploration,
                                                navmesh_mesh mesh,
                                                navmesh_position start,
                                                const navmesh_vec3 *outline,
                                                size_t count,
                                                navmesh_filter filter);

// What was reached, by rising cost.
navmesh_result navmesh_exploration_reached(navmesh_exploration exploration,
                                           navmesh_reached *reached,
                                           size_t capacity,
                                           size_t *count);

// Writes the way to a place over `path` with no further search, or gives `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_exploration_path_to(navmesh_exploration exploration,
                                           navmesh_mesh mesh,
                                           navmesh_position to,
                                           navmesh_path path);

// The place with the highest score within `distance` on foot, such as for cover, or
// `NAVMESH_NOT_FOUND`. It tries places `spacing` apart on the ground and along the walls, nearest
// first. Of equal scores the nearest wins. The filter's costs do not count.
navmesh_result navmesh_best_place(navmesh_mesh mesh,
                                  navmesh_position from,
                                  float distance,
                                  float spacing,
                                  navmesh_filter filter,
                                  navmesh_score_fn score,
                                  void *user,
                                  navmesh_place *place);

navmesh_result navmesh_sampler_create(navmesh_sampler *sampler);

navmesh_result navmesh_sampler_destroy(navmesh_sampler sampler);

// Changes it to cover all the ground that a filter allows.
navmesh_result navmesh_sampler_cover_mesh(navmesh_sampler sampler,
                                          navmesh_mesh mesh,
                                          navmesh_filter filter);

// Changes it to cover what can be reached inside a circle without leaving it.
navmesh_result navmesh_sampler_cover_circle(navmesh_sampler sampler,
                                            navmesh_mesh mesh,
                                            navmesh_position centre,
                                            float radius,
                                            navmesh_filter filter);

// Draws `count` places; the same numbers give the same ones. It gives `NAVMESH_NO_GROUND` if nothing
// is covered, or a draw falls on ground that an edit has taken.
navmesh_result navmesh_sampler_sample(navmesh_sampler sampler,
                                      navmesh_mesh mesh,
                                      navmesh_random_fn random,
                                      void *user,
                                      navmesh_position *positions,
                                      size_t count);

// Makes a corridor whose walker is at its goal.
navmesh_result navmesh_corridor_create(navmesh_position position, navmesh_corridor *corridor);

navmesh_result navmesh_corridor_destroy(navmesh_corridor corridor);

// Puts the walker and the goal at one place.
navmesh_result navmesh_corridor_reset(navmesh_corridor corridor, navmesh_position position);

// Takes up a path, from its start to its end.
navmesh_result navmesh_corridor_set_path(navmesh_corridor corridor,
                                         navmesh_mesh mesh,
                                         navmesh_path path);

// Where the walker is.
navmesh_result navmesh_corridor_position(navmesh_corridor corridor, navmesh_position *position);

// Where the corridor ends.
navmesh_result navmesh_corridor_goal(navmesh_corridor corridor, navmesh_position *goal);

// The next turns, as far as the goal or the entry of a link. Only as many as fit are worked out, so
// `count` is the number written and the buffer is never short. Steer towards the first.
navmesh_result navmesh_corridor_corners(navmesh_corridor corridor,
                                        navmesh_waypoint *corners,
                                        size_t capacity,
                                        size_t *count);

// Its polygons, from the walker's to the goal's.
navmesh_result navmesh_corridor_polygons(navmesh_corridor corridor,
                                         navmesh_polygon_id *polygons,
                                         size_t capacity,
                                         size_t *count);

// Slides the walker towards a point, and gives where it ends.
navmesh_result navmesh_corridor_move_to(navmesh_corridor corridor,
                                        navmesh_mesh mesh,
                                        navmesh_vec3 point,
                                        navmesh_filter filter,
                                        navmesh_position *position);

// Slides the goal in the same way, to follow something that walks.
navmesh_result navmesh_corridor_move_goal_to(navmesh_corridor corridor,
                                             navmesh_mesh mesh,
                                             navmesh_vec3 point,
                                             navmesh_filter filter,
                                             navmesh_position *goal);

// Puts the walker at the far end of the next link, or gives `NAVMESH_NOT_FOUND`.
navmesh_result navmesh_corridor_cross_link(navmesh_corridor corridor,
                                           navmesh_mesh mesh,
                                           navmesh_path_link *link);

// Whether the walker's polygon and the next `ahead` can still be walked. SIZE_MAX checks all.
navmesh_result navmesh_corridor_is_valid(navmesh_corridor corridor,
                                         navmesh_mesh mesh,
                                         navmesh_filter filter,
                                         size_t ahead,
                                         bool *is_valid);

// Cuts off what can no longer be walked, so that the walker can go on while a new path is found.
navmesh_result navmesh_corridor_trim(navmesh_corridor corridor,
                                     navmesh_mesh mesh,
                                     navmesh_filter filter,
                                     bool *was_cut);

// Cuts across towards a point, such as the second corner, if that costs no more.
navmesh_result navmesh_corridor_shortcut_towards(navmesh_corridor corridor,
                                                 navmesh_mesh mesh,
                                                 navmesh_vec3 point,
                                                 navmesh_filter filter,
                                                 bool *has_changed);

// Searches afresh for the way over the next `ahead` polygons, and takes it if it costs no more.
navmesh_result navmesh_corridor_replan_ahead(navmesh_corridor corridor,
                                             navmesh_mesh mesh,
                                             size_t ahead,
                                             navmesh_filter filter,
                                             bool *has_changed);

navmesh_crowd_settings navmesh_crowd_settings_default(void);

navmesh_result navmesh_crowd_create(const navmesh_crowd_settings *settings, navmesh_crowd *crowd);

// Makes a copy that goes on exactly as the original does, to roll back to.
navmesh_result navmesh_crowd_clone(navmesh_crowd crowd, navmesh_crowd *clone);

navmesh_result navmesh_crowd_destroy(navmesh_crowd crowd);

// Writes its state, without its mesh, its filters' callbacks and the last step's events.
navmesh_result navmesh_crowd_to_bytes(navmesh_crowd crowd,
                                      void *bytes,
                                      size_t capacity,
                                      size_t *size);

// Brings a saved crowd back, with the same ids. On a snapshot or a world that was saved with it, it
// goes on bit for bit. Set its filters with callbacks again before the first step.
navmesh_result navmesh_crowd_from_bytes(const void *bytes, size_t size, navmesh_crowd *crowd);

// Plans paths within the budget, and moves the crowd on. `mesh` is the one of the last step, or an
// edited version or a clone of it. A large crowd uses the workers, with the same results.
navmesh_result navmesh_crowd_step(navmesh_crowd crowd, navmesh_mesh mesh, float seconds);

// The same for agents on several meshes, such as one for each climb or each ship. An agent's setting `mesh` is an
// index into `meshes`.
navmesh_result navmesh_crowd_step_on(navmesh_crowd crowd,
                                     const navmesh_mesh *meshes,
                                     size_t count,
                                     float seconds);

// Says that the next step brings a different mesh, such as a new bake, and not an edit of the last.
navmesh_result navmesh_crowd_mesh_replaced(navmesh_crowd crowd);

navmesh_agent_settings navmesh_agent_settings_default(void);

navmesh_link_settings navmesh_link_settings_default(void);

// Gives the crowd a copy of a filter, for agents to name in their settings. One without callbacks
// gets search tables and is saved with the crowd.
navmesh_result navmesh_crowd_add_filter(navmesh_crowd crowd,
                                        navmesh_filter filter,
                                        navmesh_crowd_filter_id *id);

// Replaces one of its filters, whose agents plan again. Do so too when a callback's answers change.
navmesh_result navmesh_crowd_set_filter(navmesh_crowd crowd,
                                        navmesh_crowd_filter_id id,
                                        navmesh_filter filter);

// Says how one link is crossed.
navmesh_result navmesh_crowd_set_link_settings(navmesh_crowd crowd,
                                               navmesh_mesh mesh,
                                               navmesh_link_id link,
                                               const navmesh_link_settings *settings);

// The same for all links of an area that have no settings of their own, such as every ladder.
navmesh_result navmesh_crowd_set_area_link_settings(navmesh_crowd crowd,
                                                    uint8_t area,
                                                    const navmesh_link_settings *settings);

// Adds an idle agent on the ground nearest to a point. `mesh` is the one that it will walk on.
navmesh_result navmesh_crowd_add(navmesh_crowd crowd,
                                 navmesh_mesh mesh,
                                 navmesh_vec3 point,
                                 const navmesh_agent_settings *settings,
                                 navmesh_agent_id *id);

// The same for `count` points, with room in `ids` for as many. If one fails, none is added.
navmesh_result navmesh_crowd_add_many(navmesh_crowd crowd,
                                      navmesh_mesh mesh,
                                      const navmesh_vec3 *points,
                                      size_t count,
                                      const navmesh_agent_settings *settings,
                                      navmesh_agent_id *ids);

navmesh_result navmesh_crowd_remove(navmesh_crowd crowd, navmesh_agent_id id);

// Changes an agent's settings. `mesh` is the one that it walks on from now on.
navmesh_result navmesh_crowd_retune(navmesh_crowd crowd,
                                    navmesh_mesh mesh,
                                    navmesh_agent_id id,
                                    const navmesh_agent_settings *settings);

// Sends an agent to the ground nearest to a point, or as near as it can get. An event gives the
// outcome. Calling it in every frame is cheap.
navmesh_result navmesh_crowd_go_to(navmesh_crowd crowd, navmesh_agent_id id, navmesh_vec3 point);

// Has an agent walk up to another, and keep up with it.
navmesh_result navmesh_crowd_follow(navmesh_crowd crowd,
                                    navmesh_agent_id id,
                                    navmesh_agent_id leader);

// Has an agent walk at a velocity, as far as its speed, walls and others allow.
navmesh_result navmesh_crowd_move_at(navmesh_crowd crowd,
                                     navmesh_agent_id id,
                                     navmesh_vec3 velocity);

// Takes away an agent's target. It slows to a stop, and still makes way.
navmesh_result navmesh_crowd_stop(navmesh_crowd crowd, navmesh_agent_id id);

// Freezes an agent, which keeps its target and is walked round, or lets it go on.
navmesh_result navmesh_crowd_set_paused(navmesh_crowd crowd, navmesh_agent_id id, bool paused);

// Puts an agent at rest on the ground nearest to a point. It keeps its target.
navmesh_result navmesh_crowd_teleport(navmesh_crowd crowd,
                                      navmesh_mesh mesh,
                                      navmesh_agent_id id,
                                      navmesh_vec3 point);

// Turns an agent at once.
navmesh_result navmesh_crowd_set_heading(navmesh_crowd crowd,
                                         navmesh_agent_id id,
                                         navmesh_vec3 direction);

// Has an agent turn to a direction whenever it stands, until a direction of zero ends that.
navmesh_result navmesh_crowd_face(navmesh_crowd crowd, navmesh_agent_id id, navmesh_vec3 direction);

// Says where the game has moved an agent that it controls, or carries across a link.
navmesh_result navmesh_crowd_set_point(navmesh_crowd crowd,
                                       navmesh_agent_id id,
                                       navmesh_vec3 point);

// Ends a crossing: the agent is put at the link's far end, and walks on.
navmesh_result navmesh_crowd_finish_link(navmesh_crowd crowd, navmesh_agent_id id);

// `navmesh_crowd_go_to` for `count` agents. All orders that can be given are, and the result is that
// of the first that cannot.
navmesh_result navmesh_crowd_go_to_many(navmesh_crowd crowd,
                                        const navmesh_agent_id *ids,
                                        const navmesh_vec3 *points,
                                        size_t count);

// `navmesh_crowd_move_at` in the same way.
navmesh_result navmesh_crowd_move_at_many(navmesh_crowd crowd,
                                          const navmesh_agent_id *ids,
                                          const navmesh_vec3 *velocities,
                                          size_t count);

// `navmesh_crowd_set_point` in the same way.
navmesh_result navmesh_crowd_set_point_many(navmesh_crowd crowd,
                                            const navmesh_agent_id *ids,
                                            const navmesh_vec3 *points,
                                            size_t count);

navmesh_formation navmesh_formation_default(void);

// Sends agents to a point as a group: on one search, in formation, and at the pace of the slowest.
// Each reports its own outcome. Any other order takes a member out of the group.
navmesh_result navmesh_crowd_go_together(navmesh_crowd crowd,
                                         const navmesh_agent_id *members,
                                         size_t count,
                                         navmesh_vec3 point,
                                         const navmesh_formation *formation);

// Has agents stand round a body, and keep round it when it moves. Those who find no place wait behind.
navmesh_result navmesh_crowd_surround(navmesh_crowd crowd,
                                      const navmesh_agent_id *members,
                                      size_t count,
                                      navmesh_agent_id body);

// Every agent, in order of the low half of its id.
navmesh_result navmesh_crowd_agents(navmesh_crowd crowd,
                                    navmesh_agent *agents,
                                    size_t capacity,
                                    size_t *count);

// One agent.
navmesh_result navmesh_crowd_agent(navmesh_crowd crowd, navmesh_agent_id id, navmesh_agent *agent);

navmesh_result navmesh_crowd_agent_details(navmesh_crowd crowd,
                                           navmesh_agent_id id,
                                           navmesh_agent_details *details);

// The next one or two corners of an agent's path.
navmesh_result navmesh_crowd_agent_corners(navmesh_crowd crowd,
                                           navmesh_agent_id id,
                                           navmesh_vec3 *corners,
                                           size_t capacity,
                                           size_t *count);

// The polygons from an agent's own to the end of its path.
navmesh_result navmesh_crowd_agent_corridor(navmesh_crowd crowd,
                                            navmesh_agent_id id,
                                            navmesh_polygon_id *polygons,
                                            size_t capacity,
                                            size_t *count);

// The agents that one is near enough to avoid. It looks at every agent, and is meant for debugging.
navmesh_result navmesh_crowd_neighbours(navmesh_crowd crowd,
                                        navmesh_agent_id id,
                                        navmesh_agent *agents,
                                        size_t capacity,
                                        size_t *count);

// What happened during the last step. Reading does not clear it.
navmesh_result navmesh_crowd_events(navmesh_crowd crowd,
                                    navmesh_event *events,
                                    size_t capacity,
                                    size_t *count);

navmesh_area_settings navmesh_area_settings_default(void);

// Gives an area a speed and events, on all of the crowd's meshes.
navmesh_result navmesh_crowd_set_area_settings(navmesh_crowd crowd,
                                               uint8_t area,
                                               const navmesh_area_settings *settings);

// An agent's open visits. A removed agent has no more events, so ask first which doors it holds open.
navmesh_result navmesh_crowd_area_visits(navmesh_crowd crowd,
                                         navmesh_agent_id id,
                                         navmesh_area_visit *visits,
                                         size_t capacity,
                                         size_t *count);

// Says where the mesh with an index in `navmesh_crowd_step_on` lies in the world: turned about its
// origin, and then moved. Set it first in each frame; the step carries its agents there. Their points
// and directions are in the world, but their `position` and their events' points are the mesh's.
navmesh_result navmesh_crowd_set_transform(navmesh_crowd crowd,
                                           uint8_t mesh,
                                           navmesh_vec3 translation,
                                           navmesh_quat rotation);

// As `navmesh_crowd_go_to`, for a point in the coordinates of the mesh with an index, wherever that
// is or goes.
navmesh_result navmesh_crowd_go_to_on(navmesh_crowd crowd,
                                      navmesh_agent_id id,
                                      uint8_t mesh,
                                      navmesh_vec3 point);

// A dock between two points, with the defaults.
navmesh_dock navmesh_dock_default(uint8_t shore,
                                  navmesh_vec3 shore_point,
                                  uint8_t carrier,
                                  navmesh_vec3 carrier_point);

// Agents plan through a dock whether it is open or not, and wait at it until it is.
navmesh_result navmesh_crowd_add_dock(navmesh_crowd crowd,
                                      const navmesh_dock *dock,
                                      navmesh_dock_id *id);

navmesh_result navmesh_crowd_remove_dock(navmesh_crowd crowd, navmesh_dock_id id);

// Keeps a dock closed wherever its carrier is, as locked doors do, or lets it open again.
navmesh_result navmesh_crowd_set_dock_locked(navmesh_crowd crowd, navmesh_dock_id id, bool locked);

navmesh_result navmesh_crowd_dock_status(navmesh_crowd crowd,
                                         navmesh_dock_id id,
                                         navmesh_dock_status *status);

// A `navmesh_path_status` as a word that lasts, such as "off_mesh".
const char *navmesh_path_status_name(uint32_t status);

// The same for a `navmesh_state`.
const char *navmesh_state_name(uint32_t state);

// The same for a `navmesh_event_kind`.
const char *navmesh_event_kind_name(uint32_t kind);

navmesh_result navmesh_drawing_create(navmesh_drawing *drawing);

navmesh_result navmesh_drawing_destroy(navmesh_drawing drawing);

navmesh_result navmesh_drawing_clear(navmesh_drawing drawing);

// Three vertices for each triangle. Ground lies at its true height, so lift it or bias its depth.
navmesh_result navmesh_drawing_triangles(navmesh_drawing drawing,
                                         navmesh_vertex *corners,
                                         size_t capacity,
                                         size_t *count);

// Two vertices for each line. Draw them over the triangles.
navmesh_result navmesh_drawing_lines(navmesh_drawing drawing,
                                     navmesh_vertex *ends,
                                     size_t capacity,
                                     size_t *count);

// The ground coloured by area, with walls, portals and links.
navmesh_result navmesh_draw_mesh(navmesh_drawing drawing, navmesh_mesh mesh);

// Every agent as a disc in the colour of its state, with a line for its velocity.
navmesh_result navmesh_draw_agents(navmesh_drawing drawing, navmesh_crowd crowd);

// One agent's corridor, next corners, wanted velocity and neighbours.
navmesh_result navmesh_draw_intentions(navmesh_drawing drawing,
                                       navmesh_crowd crowd,
                                       navmesh_mesh mesh,
                                       navmesh_agent_id id);

navmesh_level_settings navmesh_level_settings_default(void);

// Makes a level of one part, from three floats for each vertex and three indices for each triangle.
// With none of either it is empty, to append others to.
navmesh_result navmesh_level_create(const float *vertices,
                                    size_t vertex_count,
                                    const uint32_t *triangles,
                                    size_t triangle_count,
                                    const navmesh_level_settings *settings,
                                    navmesh_level *level);

// Reads an OBJ, glTF, GLB, PLY or STL file, or outlines in JSON. A height map needs a settings file.
navmesh_result navmesh_level_load(const char *path,
                                  const navmesh_level_settings *settings,
                                  navmesh_level *level);

navmesh_result navmesh_level_destroy(navmesh_level level);

// Adds a copy of another level's parts.
navmesh_result navmesh_level_append(navmesh_level level,
                                    navmesh_level other,
                                    const navmesh_transform *transform);

// The box round its triangles, or `NAVMESH_NOT_FOUND` if it has none.
navmesh_result navmesh_level_bounds(navmesh_level level, navmesh_box *bounds);

// Gives an area to the ground on the parts that a `navmesh_selector` picks, and counts those.
navmesh_result navmesh_level_set_area(navmesh_level level,
                                      uint32_t selector,
                                      const char *pattern,
                                      uint8_t area,
                                      size_t *picked);

// Says whether agents may stand on such parts, or are only blocked by them.
navmesh_result navmesh_level_set_walkable(navmesh_level level,
                                          uint32_t selector,
                                          const char *pattern,
                                          bool walkable,
                                          size_t *picked);

// Says whether such parts are filled, so that no ground lies inside them.
navmesh_result navmesh_level_set_solid(navmesh_level level,
                                       uint32_t selector,
                                       const char *pattern,
                                       bool solid,
                                       size_t *picked);

// Makes a level of a solid box round the origin. Place it with `navmesh_level_append` or
// `navmesh_world_add_geometry`, as you do the next five.
navmesh_result navmesh_level_cuboid(navmesh_vec3 half_extents, navmesh_level *level);

navmesh_result navmesh_level_sphere(float radius, navmesh_level *level);

// An upright capsule. `half_height` is that of its straight part.
navmesh_result navmesh_level_capsule(float radius, float half_height, navmesh_level *level);

navmesh_result navmesh_level_cylinder(float radius, float half_height, navmesh_level *level);

navmesh_result navmesh_level_convex_hull(const navmesh_vec3 *points,
                                         size_t count,
                                         navmesh_level *level);

// Terrain that starts at the origin. A row of `columns` heights runs along x, and rows follow along z.
navmesh_result navmesh_level_height_map(const float *heights,
                                        size_t count,
                                        size_t columns,
                                        float spacing_x,
                                        float spacing_z,
                                        navmesh_level *level);

// Makes a flat level of all that lies inside a boundary and inside no hole. It is baked exactly,
// without voxels.
navmesh_result navmesh_level_from_outlines(const navmesh_outline *boundaries,
                                           size_t boundary_count,
                                           const navmesh_outline *holes,
                                           size_t hole_count,
                                           navmesh_level *level);

// The same for the cells of a grid whose byte is 0. A row runs along x, and rows follow along z.
navmesh_result navmesh_level_from_grid(const uint8_t *blocked,
                                       size_t count,
                                       size_t columns,
                                       float cell_width,
                                       float cell_depth,
                                       navmesh_level *level);

// An upright cylinder that stands on `point`.
navmesh_volume navmesh_cylinder(navmesh_vec3 point, float radius, float height);

// A box along the axes.
navmesh_volume navmesh_cuboid(navmesh_vec3 low, navmesh_vec3 high);

// A box round `point`, turned by `angle` radians about the vertical, from z towards x.
navmesh_volume navmesh_turned_cuboid(navmesh_vec3 point, navmesh_vec3 half_extents, float angle);

// A convex outline drawn up between two heights, which are kept in `low.y` and `high.y`. The corners
// are not copied until the volume is used.
navmesh_volume navmesh_prism(const navmesh_vec3 *corners,
                             size_t corner_count,
                             float low,
                             float high);

// The settings for a human, in a level that is measured in metres.
navmesh_settings navmesh_settings_default(void);

// An area with a number and a name, which is not copied until the area is used.
navmesh_area navmesh_area_default(uint8_t id, const char *name);

// Reads a file. `profile` is null unless it has several.
navmesh_result navmesh_settings_file_load(const char *path,
                                          const char *profile,
                                          navmesh_settings_file *file);

navmesh_result navmesh_settings_file_destroy(navmesh_settings_file file);

// Its settings, which you may change. They name the file for its lists, so keep that while you use them.
navmesh_result navmesh_settings_file_settings(navmesh_settings_file file,
                                              navmesh_settings *settings);

// Makes a level of the files that it names, and marks it. It gives warnings of unused patterns.
navmesh_result navmesh_settings_file_load_level(navmesh_settings_file file, navmesh_level *level);

// Changes a level of your own by the file's patterns for materials and nodes. It gives warnings.
navmesh_result navmesh_settings_file_mark(navmesh_settings_file file, navmesh_level level);

// Bakes a level, on the workers. It gives warnings, such as of a level that seems to lie on its side.
navmesh_result navmesh_bake(navmesh_level level,
                            const navmesh_settings *settings,
                            navmesh_mesh *mesh);

// Bakes share `number` of `count`, counted from 1, into a file.
navmesh_result navmesh_bake_shard(navmesh_level level,
                                  const navmesh_settings *settings,
                                  uint32_t number,
                                  uint32_t count,
                                  const char *path);

// Joins the files of all shares into the very mesh that one bake gives. It gives warnings.
navmesh_result navmesh_merge_shards(const char *const *paths, size_t count, navmesh_mesh *mesh);

// Makes a mesh of a DetourTileCache set, as RecastDemo saves it.
navmesh_result navmesh_bake_tile_cache(const void *bytes, size_t size, navmesh_mesh *mesh);

// Says what became of the ground at a point, and which setting to change. The sentence ends in a zero,
// which counts in `size`; 1,024 bytes are ample.
navmesh_result navmesh_why(navmesh_level level,
                           const navmesh_settings *settings,
                           navmesh_vec3 point,
                           char *sentence,
                           size_t capacity,
                           size_t *size);

// Says in the same way whether two points are joined, and if not, what parts them. It may bake the
// whole level several times.
navmesh_result navmesh_why_between(navmesh_level level,
                                   const navmesh_settings *settings,
                                   navmesh_vec3 from,
                                   navmesh_vec3 to,
                                   char *sentence,
                                   size_t capacity,
                                   size_t *size);

// One stage of a bake: "slopes", "chunks", "spans", "filters", "erosion", "distances", "regions",
// "contours", "polygons" or "detail". It stops at about four million triangles.
navmesh_result navmesh_draw_stage(navmesh_drawing drawing,
                                  navmesh_level level,
                                  const navmesh_settings *settings,
                                  const char *stage);

// Bakes a copy of a level, on the workers. A level without ground is no error here, but it gives
// warnings if the level looks wrong.
navmesh_result navmesh_world_create(navmesh_level level,
                                    const navmesh_settings *settings,
                                    navmesh_world *world);

// The same, with no tile baked until `navmesh_world_load_tiles` asks for it.
navmesh_result navmesh_world_create_unloaded(navmesh_level level,
                                             const navmesh_settings *settings,
                                             navmesh_world *world);

// Makes a copy that shares its memory and goes on exactly as the original would, to roll back to.
navmesh_result navmesh_world_clone(navmesh_world world, navmesh_world *clone);

navmesh_result navmesh_world_destroy(navmesh_world world);

// The world's own mesh, as the last update left it. The handle is good for as long as the world's is.
// Use it for queries, crowds, links, overrides and tables; its tiles are the world's to replace.
navmesh_mesh navmesh_world_mesh(navmesh_world world);

// Makes a copy of the mesh as a bake gives it, in which pruned ground is gone and not just hidden.
navmesh_result navmesh_world_pruned_mesh(navmesh_world world, navmesh_mesh *mesh);

// Writes its triangles, settings, mesh and edits to a file, whole or not at all.
navmesh_result navmesh_world_save(navmesh_world world, const char *path);

// Reads a saved world, which has the same ids and goes on bit for bit.
navmesh_result navmesh_world_load(const char *path, navmesh_world *world);

// As `navmesh_world_save`, to memory.
navmesh_result navmesh_world_to_bytes(navmesh_world world,
                                      void *bytes,
                                      size_t capacity,
                                      size_t *size);

// As `navmesh_world_load`, from memory.
navmesh_result navmesh_world_from_bytes(const void *bytes, size_t size, navmesh_world *world);

// Brings all edits into the mesh, on the workers if they touch more than a few tiles.
navmesh_result navmesh_world_update(navmesh_world world, navmesh_world_changes *changes);

// Bakes at most this many tiles, on the calling thread. The mesh never shows half an edit.
navmesh_result navmesh_world_update_some(navmesh_world world,
                                         size_t tiles,
                                         navmesh_world_changes *changes);

// Replaces the level and the settings, and updates the mesh. All that was added stays.
navmesh_result navmesh_world_reload(navmesh_world world,
                                    navmesh_level level,
                                    const navmesh_settings *settings,
                                    navmesh_world_changes *changes);

// Updates the world, and finds all its generated links afresh.
navmesh_result navmesh_world_regenerate_links(navmesh_world world, navmesh_world_changes *changes);

// How many tiles must still be baked before the mesh shows every edit.
navmesh_result navmesh_world_pending_tiles(navmesh_world world, size_t *count);

// The tiles that are behind the edits because their last bake failed.
navmesh_result navmesh_world_failed_tiles(navmesh_world world,
                                          navmesh_tile_key *keys,
                                          size_t capacity,
                                          size_t *count);

// Bounds the memory that keeps the voxels of lately edited tiles. The default is 32 MiB.
navmesh_result navmesh_world_set_cache_limit(navmesh_world world, size_t bytes);

// Adds an obstacle or an area. Like every edit, it shows at the next update.
navmesh_result navmesh_world_add_volume(navmesh_world world,
                                        const navmesh_volume *volume,
                                        navmesh_volume_id *id);

// Gives a volume the place and shape of `volume`. It keeps its effect and its margin.
navmesh_result navmesh_world_move_volume(navmesh_world world,
                                         navmesh_volume_id id,
                                         const navmesh_volume *volume);

navmesh_result navmesh_world_remove_volume(navmesh_world world, navmesh_volume_id id);

// The volumes that were added, oldest first.
navmesh_result navmesh_world_volumes(navmesh_world world,
                                     navmesh_volume_id *ids,
                                     size_t capacity,
                                     size_t *count);

// Adds a copy of a level, such as a bridge. Unlike an obstacle, it can be walked on.
navmesh_result navmesh_world_add_geometry(navmesh_world world,
                                          navmesh_level geometry,
                                          const navmesh_transform *transform,
                                          navmesh_geometry_id *id);

navmesh_result navmesh_world_move_geometry(navmesh_world world,
                                           navmesh_geometry_id id,
                                           const navmesh_transform *transform);

navmesh_result navmesh_world_remove_geometry(navmesh_world world, navmesh_geometry_id id);

// The key of every tile that has geometry, loaded or not.
navmesh_result navmesh_world_tile_keys(navmesh_world world,
                                       navmesh_tile_key *keys,
                                       size_t capacity,
                                       size_t *count);

// Brings unloaded tiles into the mesh, with all that has happened there.
navmesh_result navmesh_world_load_tiles(navmesh_world world,
                                        const navmesh_tile_key *keys,
                                        size_t count);

// Takes tiles out of the mesh. Edits there cost no baking until they are loaded again.
navmesh_result navmesh_world_unload_tiles(navmesh_world world,
                                          const navmesh_tile_key *keys,
                                          size_t count);

// Hands out jobs for the tiles that wait for a bake, as many as fit. `count` is the number written,
// and the rest wait for the next call.
navmesh_result navmesh_world_take_jobs(navmesh_world world,
                                       navmesh_job *jobs,
                                       size_t capacity,
                                       size_t *count);

// Bakes the tile on the calling thread, which may be any. Running it again does nothing.
navmesh_result navmesh_job_run(navmesh_job job);

// Takes in jobs that have run, in any order and any number at a time, and destroys them. An edit shows
// once all its tiles, and those of earlier edits, are in. If any job is stale, running or not yet
// run, none is taken.
navmesh_result navmesh_world_apply(navmesh_world world,
                                   const navmesh_job *jobs,
                                   size_t count,
                                   navmesh_world_changes *changes);

// Drops a job in place of applying it. Its tile is handed out again.
navmesh_result navmesh_job_destroy(navmesh_job job);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NAVMESH_H */
