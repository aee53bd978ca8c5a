// navmesh.h for C++17: objects own their handles, arrays are spans, and results carry their errors.
// It needs neither exceptions nor RTTI.
//
// A method is the C function of its name, without the prefixes, and navmesh.h documents it:
// `crowd.go_to(id, point)` is navmesh_crowd_go_to, and `mesh.nearest(point)` is navmesh_nearest.
// Settings, transforms and filters come last, and may be left out. A const method only reads its
// own object, so several threads may call it at once. Functions that cannot fail are used as they
// are. Jobs stay plain handles, to copy into your queues: World::apply destroys them.

#ifndef NAVMESH_HPP
#define NAVMESH_HPP

#include "navmesh_support.hpp"

#include <optional>

namespace navmesh {

using Agent = navmesh_agent;
using AgentDetails = navmesh_agent_details;
using AgentId = navmesh_agent_id;
using AgentSettings = navmesh_agent_settings;
using Area = navmesh_area;
using AreaSettings = navmesh_area_settings;
using AreaVisit = navmesh_area_visit;
using Box = navmesh_box;
using Control = navmesh_control;
using CrowdFilterId = navmesh_crowd_filter_id;
using CrowdSettings = navmesh_crowd_settings;
using CurvePoint = navmesh_curve_point;
using CurveSettings = navmesh_curve_settings;
using CurveStatus = navmesh_curve_status;
using Dock = navmesh_dock;
using DockId = navmesh_dock_id;
using DockStatus = navmesh_dock_status;
using Event = navmesh_event;
using EventKind = navmesh_event_kind;
using FilterSettings = navmesh_filter_settings;
using Fit = navmesh_fit;
using Format = navmesh_format;
using Formation = navmesh_formation;
using FormationShape = navmesh_formation_shape;
using GeneratedLinks = navmesh_generated_links;
using GeometryId = navmesh_geometry_id;
using LevelSettings = navmesh_level_settings;
using Link = navmesh_link;
using LinkEnds = navmesh_link_ends;
using LinkId = navmesh_link_id;
using LinkSettings = navmesh_link_settings;
using MeshInfo = navmesh_mesh_info;
using MeshSettings = navmesh_mesh_settings;
using NearestPlace = navmesh_nearest_place;
using Outline = navmesh_outline;
using Override = navmesh_override;
using OverrideId = navmesh_override_id;
using Partition = navmesh_partition;
using PathInfo = navmesh_path_info;
using PathLink = navmesh_path_link;
using PathStatus = navmesh_path_status;
using Place = navmesh_place;
using Polygon = navmesh_polygon;
using PolygonId = navmesh_polygon_id;
using Portal = navmesh_portal;
using Position = navmesh_position;
using Quat = navmesh_quat;
using Ray = navmesh_ray;
using Reached = navmesh_reached;
using Revision = navmesh_revision;
using Selector = navmesh_selector;
using Settings = navmesh_settings;
using State = navmesh_state;
using StoredTile = navmesh_stored_tile;
using StreamSettings = navmesh_stream_settings;
using StreamUpdate = navmesh_stream_update;
using TargetKind = navmesh_target_kind;
using TileKey = navmesh_tile_key;
using Transform = navmesh_transform;
using Up = navmesh_up;
using Vec3 = navmesh_vec3;
using Vertex = navmesh_vertex;
using Volume = navmesh_volume;
using VolumeId = navmesh_volume_id;
using VolumeShape = navmesh_volume_shape;
using Wall = navmesh_wall;
using WallHit = navmesh_wall_hit;
using Waypoint = navmesh_waypoint;
using WaypointKind = navmesh_waypoint_kind;
using WorldChanges = navmesh_world_changes;

inline constexpr Transform identity{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

class Mesh;

// A mesh that something else owns, such as a world.
class MeshRef : public Ref<navmesh_mesh> {
public:
    using Ref::Ref;

    Result<Mesh> clone() const;
    Result<void> save(const char *path) const { return navmesh_mesh_save(handle_, path); }
    Result<Span<uint8_t>> to_bytes(Format format, Buffer<uint8_t> bytes) const {
        return bytes.fill(navmesh_mesh_to_bytes, handle_, format);
    }
    Result<MeshInfo> info() const { return detail::get<MeshInfo>(navmesh_mesh_get_info, handle_); }
    Result<uint8_t> area_id(const char *name) const {
        return detail::get<uint8_t>(navmesh_mesh_area_id, handle_, name);
    }
    Result<std::size_t> validate() const {
        return detail::get<std::size_t>(navmesh_mesh_validate, handle_);
    }
    Result<Span<TileKey>> tiles(Buffer<TileKey> keys) const {
        return keys.fill(navmesh_mesh_tiles, handle_);
    }
    Result<TileKey> column_at(Vec3 point) const {
        return detail::get<TileKey>(navmesh_mesh_column_at, handle_, point);
    }
    Result<TileKey> insert_tile(Span<const uint8_t> bytes) {
        return detail::get<TileKey>(navmesh_mesh_insert_tile, handle_, bytes.data(), bytes.size());
    }
    Result<TileKey> insert_detour_tile(Span<const uint8_t> bytes) {
        return detail::get<TileKey>(navmesh_mesh_insert_detour_tile, handle_, bytes.data(),
                                    bytes.size());
    }
    Result<void> remove_tile(TileKey key) { return navmesh_mesh_remove_tile(handle_, key); }
    Result<Span<uint8_t>> tile_to_bytes(TileKey key, Format format, Buffer<uint8_t> bytes) const {
        return bytes.fill(navmesh_mesh_tile_to_bytes, handle_, key, format);
    }
    Result<void> set_streamed(bool streamed) {
        return navmesh_mesh_set_streamed(handle_, streamed);
    }
    Result<Revision> revision() const {
        return detail::get<Revision>(navmesh_mesh_revision, handle_);
    }
    Result<Span<TileKey>> tiles_changed_since(Revision revision, Buffer<TileKey> keys) const {
        return keys.fill(navmesh_mesh_tiles_changed_since, handle_, revision);
    }
    Result<Span<Polygon>> polygons(Buffer<Polygon> polygons) const {
        return polygons.fill(navmesh_mesh_polygons, handle_);
    }
    Result<Polygon> polygon(PolygonId id) const {
        return detail::get<Polygon>(navmesh_mesh_polygon, handle_, id);
    }
    Result<Span<Vec3>> polygon_corners(PolygonId id, Buffer<Vec3> corners) const {
        return corners.fill(navmesh_polygon_corners, handle_, id);
    }
    Result<Span<Portal>> polygon_portals(PolygonId id, Buffer<Portal> portals) const {
        return portals.fill(navmesh_polygon_portals, handle_, id);
    }
    Result<Position> polygon_closest_point(PolygonId id, Vec3 point) const {
        return detail::get<Position>(navmesh_polygon_closest_point, handle_, id, point);
    }
    Result<void> set_flags(PolygonId id, uint32_t flags) {
        return navmesh_mesh_set_flags(handle_, id, flags);
    }
    Result<void> set_area(PolygonId id, uint8_t area) {
        return navmesh_mesh_set_area(handle_, id, area);
    }
    Result<void> set_hidden(Span<const PolygonId> ids, bool hidden) {
        return navmesh_mesh_set_hidden(handle_, ids.data(), ids.size(), hidden);
    }
    Result<LinkId> add_link(const Link &link) {
        return detail::get<LinkId>(navmesh_mesh_add_link, handle_, &link);
    }
    Result<void> set_link(LinkId id, const Link &link) {
        return navmesh_mesh_set_link(handle_, id, &link);
    }
    Result<void> remove_link(LinkId id) { return navmesh_mesh_remove_link(handle_, id); }
    Result<Link> link(LinkId id) const { return detail::get<Link>(navmesh_mesh_link, handle_, id); }
    Result<LinkEnds> link_ends(LinkId id) const {
        return detail::get<LinkEnds>(navmesh_mesh_link_ends, handle_, id);
    }
    Result<Span<LinkId>> links(Buffer<LinkId> ids) const {
        return ids.fill(navmesh_mesh_links, handle_);
    }
    Result<OverrideId> add_override(const Override &change) {
        return detail::get<OverrideId>(navmesh_mesh_add_override, handle_, &change);
    }
    Result<void> remove_override(OverrideId id) {
        return navmesh_mesh_remove_override(handle_, id);
    }
    Result<Override> get_override(OverrideId id) const {
        return detail::get<Override>(navmesh_mesh_override, handle_, id);
    }
    Result<Span<OverrideId>> overrides(Buffer<OverrideId> ids) const {
        return ids.fill(navmesh_mesh_overrides, handle_);
    }
    Result<void> build_tables() { return navmesh_mesh_build_tables(handle_); }
    Result<void> build_shortest_tables() { return navmesh_mesh_build_shortest_tables(handle_); }
    Result<void> drop_tables() { return navmesh_mesh_drop_tables(handle_); }
    Result<void> set_manual_repair(bool is_manual) {
        return navmesh_mesh_set_manual_repair(handle_, is_manual);
    }
    Result<bool> repair_tables(std::size_t budget) {
        return detail::get<bool>(navmesh_mesh_repair_tables, handle_, budget);
    }
    Result<void> set_radii(Span<const float> radii) {
        return navmesh_mesh_set_radii(handle_, radii.data(), radii.size());
    }
    Result<Mesh> for_radius(float radius) const;
    Result<Position> nearest(Vec3 point) const {
        return detail::get<Position>(navmesh_nearest, handle_, point);
    }
    Result<Position> nearest_within(Vec3 point, Vec3 reach, navmesh_filter filter = {}) const {
        return detail::get<Position>(navmesh_nearest_within, handle_, point, reach, filter);
    }
    Result<void> nearest_many(Span<const Vec3> points, Span<NearestPlace> places,
                              navmesh_filter filter = {}) const {
        if (places.size() != points.size()) return detail::unequal_sizes();
        return navmesh_nearest_many(handle_, points.data(), points.size(), filter, places.data());
    }
    Result<float> height_at(Vec3 point) const {
        return detail::get<float>(navmesh_height_at, handle_, point);
    }
    Result<Span<Polygon>> polygons_in_box(Box bounds, Buffer<Polygon> polygons,
                                          navmesh_filter filter = {}) const {
        return polygons.fill(navmesh_polygons_in_box, handle_, bounds, filter);
    }
    Result<uint32_t> island_of(PolygonId polygon) const {
        return detail::get<uint32_t>(navmesh_island_of, handle_, polygon);
    }
    Result<Position> nearest_on_island(Vec3 point, Vec3 reach, uint32_t island) const {
        return detail::get<Position>(navmesh_nearest_on_island, handle_, point, reach, island);
    }
    Result<bool> can_reach(Position from, Position to, navmesh_filter filter = {}) const {
        return detail::get<bool>(navmesh_can_reach, handle_, from, to, filter);
    }
    Result<PathStatus> find_path(Position from, Position to, navmesh_path path,
                                 navmesh_filter filter = {}) const {
        return detail::get<PathStatus>(navmesh_find_path, handle_, from, to, filter, path);
    }
    Result<PathStatus> find_path_between(Vec3 from, Vec3 to, navmesh_path path,
                                         navmesh_filter filter = {}) const {
        return detail::get<PathStatus>(navmesh_find_path_between, handle_, from, to, filter, path);
    }
    Result<Span<Vec3>> find_paths(Span<const Vec3> from, Span<const Vec3> to, Span<PathInfo> infos,
                                  Buffer<Vec3> points, navmesh_filter filter = {}) const {
        if (to.size() != from.size() || infos.size() != from.size())
            return {detail::unequal_sizes(), {}};
        return points.fill(navmesh_find_paths, handle_, from.data(), to.data(), from.size(), filter,
                           infos.data());
    }
    Result<PathStatus> find_shortest_path(Position from, Position to, navmesh_path path,
                                          navmesh_filter filter = {}) const {
        return detail::get<PathStatus>(navmesh_find_shortest_path, handle_, from, to, filter, path);
    }
    Result<std::size_t> find_path_to_nearest(Position from, Span<const Position> goals,
                                             navmesh_path path, navmesh_filter filter = {}) const {
        return detail::get<std::size_t>(navmesh_find_path_to_nearest, handle_, from, goals.data(),
                                        goals.size(), filter, path);
    }
    Result<CurveStatus> find_curve(navmesh_path path, navmesh_curve curve,
                                   const CurveSettings &settings = navmesh_curve_settings_default(),
                                   navmesh_filter filter = {}) const {
        return detail::get<CurveStatus>(navmesh_find_curve, handle_, path, filter, &settings,
                                        curve);
    }
    Result<Ray> cast_ray(Position from, Vec3 to, navmesh_filter filter = {}) const {
        return detail::get<Ray>(navmesh_cast_ray, handle_, from, to, filter);
    }
    Result<Span<PolygonId>> trace_ray(Position from, Vec3 to, Buffer<PolygonId> polygons,
                                      navmesh_filter filter = {}) const {
        return polygons.fill(navmesh_trace_ray, handle_, from, to, filter);
    }
    Result<bool> can_walk_straight(Position from, Position to, navmesh_filter filter = {}) const {
        return detail::get<bool>(navmesh_can_walk_straight, handle_, from, to, filter);
    }
    Result<Position> move_along_surface(Position from, Vec3 to, navmesh_filter filter = {}) const {
        return detail::get<Position>(navmesh_move_along_surface, handle_, from, to, filter);
    }
    Result<Span<PolygonId>> trace_move(Position from, Vec3 to, Buffer<PolygonId> polygons,
                                       navmesh_filter filter = {}) const {
        return polygons.fill(navmesh_trace_move, handle_, from, to, filter);
    }
    Result<WallHit> nearest_wall(Position centre, float radius, navmesh_filter filter = {}) const {
        return detail::get<WallHit>(navmesh_nearest_wall, handle_, centre, radius, filter);
    }
    Result<Span<PolygonId>> neighbourhood(Position centre, float radius, Buffer<PolygonId> polygons,
                                          navmesh_filter filter = {}) const {
        return polygons.fill(navmesh_neighbourhood, handle_, centre, radius, filter);
    }
    Result<Span<Wall>> walls_near(Position centre, float radius, Buffer<Wall> walls,
                                  navmesh_filter filter = {}) const {
        return walls.fill(navmesh_walls_near, handle_, centre, radius, filter);
    }
    Result<Span<Wall>> walls_of(PolygonId polygon, Buffer<Wall> walls,
                                navmesh_filter filter = {}) const {
        return walls.fill(navmesh_walls_of, handle_, polygon, filter);
    }
    // `score(place)` gives a float, or a std::optional of one, which rules the place out if it is
    // empty.
    template <class Score>
    Result<Place> best_place(Position from, float distance, float spacing, Score &&score,
                             navmesh_filter filter = {}) const {
        auto judge = [&score](const Place &place) -> std::optional<float> { return score(place); };
        const navmesh_score_fn ask = [](void *user, const Place *place, float *value) {
            const std::optional<float> answer = (*static_cast<decltype(judge) *>(user))(*place);
            *value = answer.value_or(0);
            return answer.has_value();
        };
        return detail::get<Place>(navmesh_best_place, handle_, from, distance, spacing, filter, ask,
                                  &judge);
    }
};

class Mesh : public Owner<MeshRef, navmesh_mesh_destroy> {
public:
    using Owner::Owner;

    static Result<Mesh> create(const MeshSettings &settings = navmesh_mesh_settings_default()) {
        return detail::make<Mesh>(navmesh_mesh_create, &settings);
    }
    static Result<Mesh> load(const char *path) {
        return detail::make<Mesh>(navmesh_mesh_load, path);
    }
    static Result<Mesh> from_bytes(Span<const uint8_t> bytes) {
        return detail::make<Mesh>(navmesh_mesh_from_bytes, bytes.data(), bytes.size());
    }
    static Result<Mesh> merge_shards(Span<const char *const> paths) {
        return detail::make<Mesh>(navmesh_merge_shards, paths.data(), paths.size());
    }
    static Result<Mesh> bake_tile_cache(Span<const uint8_t> bytes) {
        return detail::make<Mesh>(navmesh_bake_tile_cache, bytes.data(), bytes.size());
    }
};

inline Result<Mesh> MeshRef::clone() const {
    return detail::make<Mesh>(navmesh_mesh_clone, handle_);
}

inline Result<Mesh> MeshRef::for_radius(float radius) const {
    return detail::make<Mesh>(navmesh_mesh_for_radius, handle_, radius);
}

class Streamer : public Owner<Ref<navmesh_streamer>, navmesh_streamer_destroy> {
public:
    using Owner::Owner;

    static Result<Streamer> open(const char *path) {
        return detail::make<Streamer>(navmesh_streamer_open, path);
    }
    static Result<Streamer> create(navmesh_read_fn read, void *user, uint64_t size) {
        return detail::make<Streamer>(navmesh_streamer_create, read, user, size);
    }
    Result<Mesh> empty_mesh() const {
        return detail::make<Mesh>(navmesh_streamer_empty_mesh, handle_);
    }
    Result<Span<StoredTile>> tiles(Buffer<StoredTile> tiles) const {
        return tiles.fill(navmesh_streamer_tiles, handle_);
    }
    Result<StreamUpdate>
    update(navmesh_mesh mesh, Span<const Vec3> points,
           const StreamSettings &settings = navmesh_stream_settings_default()) {
        return detail::get<StreamUpdate>(navmesh_streamer_update, handle_, mesh, points.data(),
                                         points.size(), &settings);
    }
    Result<void> load_tiles(navmesh_mesh mesh, Span<const TileKey> keys) {
        return navmesh_streamer_load_tiles(handle_, mesh, keys.data(), keys.size());
    }
};

class Filter : public Owner<Ref<navmesh_filter>, navmesh_filter_destroy> {
public:
    using Owner::Owner;

    static Result<Filter>
    create(navmesh_mesh mesh = {},
           const FilterSettings &settings = navmesh_filter_settings_default()) {
        return detail::make<Filter>(navmesh_filter_create, mesh, &settings);
    }
    Result<void> set_cost(uint8_t area, float cost) {
        return navmesh_filter_set_cost(handle_, area, cost);
    }
    Result<float> area_cost(uint8_t area) const {
        return detail::get<float>(navmesh_filter_area_cost, handle_, area);
    }
    Result<void> set_flags(uint32_t include, uint32_t exclude) {
        return navmesh_filter_set_flags(handle_, include, exclude);
    }
};

class Path : public Owner<Ref<navmesh_path>, navmesh_path_destroy> {
public:
    using Owner::Owner;

    static Result<Path> create() { return detail::make<Path>(navmesh_path_create); }
    Result<PathInfo> info() const { return detail::get<PathInfo>(navmesh_path_get_info, handle_); }
    Result<Span<Vec3>> points(Buffer<Vec3> points) const {
        return points.fill(navmesh_path_points, handle_);
    }
    Result<Span<Waypoint>> waypoints(Buffer<Waypoint> waypoints) const {
        return waypoints.fill(navmesh_path_waypoints, handle_);
    }
    Result<Span<PolygonId>> polygons(Buffer<PolygonId> polygons) const {
        return polygons.fill(navmesh_path_polygons, handle_);
    }
    Result<Span<PathLink>> links(Buffer<PathLink> links) const {
        return links.fill(navmesh_path_links, handle_);
    }
    Result<Span<Vec3>> remainder(Buffer<Vec3> points) const {
        return points.fill(navmesh_path_remainder, handle_);
    }
    Result<Span<Waypoint>> crossings(navmesh_mesh mesh, bool only_areas,
                                     Buffer<Waypoint> waypoints) const {
        return waypoints.fill(navmesh_path_crossings, handle_, mesh, only_areas);
    }
    Result<Span<Vec3>> follow_ground(navmesh_mesh mesh, Buffer<Vec3> points) const {
        return points.fill(navmesh_path_follow_ground, handle_, mesh);
    }
    Result<float> cost(navmesh_mesh mesh, navmesh_filter filter = {}) const {
        return detail::get<float>(navmesh_path_cost, handle_, mesh, filter);
    }
    Result<bool> is_valid(navmesh_mesh mesh, navmesh_filter filter = {}) const {
        return detail::get<bool>(navmesh_path_is_valid, handle_, mesh, filter);
    }
    Result<PathStatus> pull_through(navmesh_mesh mesh, Span<const PolygonId> polygons, Vec3 start,
                                    Vec3 end) {
        return detail::get<PathStatus>(navmesh_path_pull_through, handle_, mesh, polygons.data(),
                                       polygons.size(), start, end);
    }
};

class Search : public Owner<Ref<navmesh_search>, navmesh_search_destroy> {
public:
    using Owner::Owner;

    static Result<Search> create() { return detail::make<Search>(navmesh_search_create); }
    Result<void> begin(navmesh_mesh mesh, Position from, Position to) {
        return navmesh_search_begin(handle_, mesh, from, to);
    }
    Result<void> begin_towards(navmesh_mesh mesh, Position from, Vec3 to,
                               navmesh_filter filter = {}) {
        return navmesh_search_begin_towards(handle_, mesh, from, to, filter);
    }
    Result<bool> advance(navmesh_mesh mesh, std::size_t budget, navmesh_filter filter = {}) {
        return detail::get<bool>(navmesh_search_advance, handle_, mesh, filter, budget);
    }
    Result<PathStatus> path(navmesh_mesh mesh, navmesh_path path, navmesh_filter filter = {}) {
        return detail::get<PathStatus>(navmesh_search_path, handle_, mesh, filter, path);
    }
    Result<void> cancel() { return navmesh_search_cancel(handle_); }
};

class CostField : public Owner<Ref<navmesh_cost_field>, navmesh_cost_field_destroy> {
public:
    using Owner::Owner;

    static Result<CostField> create() { return detail::make<CostField>(navmesh_cost_field_create); }
    Result<void> set_goals(navmesh_mesh mesh, Span<const Position> goals) {
        return navmesh_cost_field_set_goals(handle_, mesh, goals.data(), goals.size());
    }
    Result<float> cost_from(navmesh_mesh mesh, Position from, navmesh_filter filter = {}) {
        return detail::get<float>(navmesh_cost_field_cost_from, handle_, mesh, from, filter);
    }
    Result<std::size_t> find_path(navmesh_mesh mesh, Position from, navmesh_path path,
                                  navmesh_filter filter = {}) {
        return detail::get<std::size_t>(navmesh_cost_field_find_path, handle_, mesh, from, filter,
                                        path);
    }
};

class Curve : public Owner<Ref<navmesh_curve>, navmesh_curve_destroy> {
public:
    using Owner::Owner;

    static Result<Curve> create() { return detail::make<Curve>(navmesh_curve_create); }
    Result<float> length() const { return detail::get<float>(navmesh_curve_length, handle_); }
    Result<CurvePoint> sample(navmesh_mesh mesh, float distance) const {
        return detail::get<CurvePoint>(navmesh_curve_sample, handle_, mesh, distance);
    }
    Result<Span<Vec3>> follow_ground(navmesh_mesh mesh, Buffer<Vec3> points) const {
        return points.fill(navmesh_curve_follow_ground, handle_, mesh);
    }
};

class Exploration : public Owner<Ref<navmesh_exploration>, navmesh_exploration_destroy> {
public:
    using Owner::Owner;

    static Result<Exploration> create() {
        return detail::make<Exploration>(navmesh_exploration_create);
    }
    Result<void> within_circle(navmesh_mesh mesh, Position centre, float radius,
                               navmesh_filter filter = {}) {
        return navmesh_exploration_within_circle(handle_, mesh, centre, radius, filter);
    }
    Result<void> within_shape(navmesh_mesh mesh, Position start, Span<const Vec3> outline,
                              navmesh_filter filter = {}) {
        return navmesh_exploration_within_shape(handle_, mesh, start, outline.data(),
                                                outline.size(), filter);
    }
    Result<Span<Reached>> reached(Buffer<Reached> reached) const {
        return reached.fill(navmesh_exploration_reached, handle_);
    }
    Result<void> path_to(navmesh_mesh mesh, Position to, navmesh_path path) const {
        return navmesh_exploration_path_to(handle_, mesh, to, path);
    }
};

class Sampler : public Owner<Ref<navmesh_sampler>, navmesh_sampler_destroy> {
public:
    using Owner::Owner;

    static Result<Sampler> create() { return detail::make<Sampler>(navmesh_sampler_create); }
    Result<void> cover_mesh(navmesh_mesh mesh, navmesh_filter filter = {}) {
        return navmesh_sampler_cover_mesh(handle_, mesh, filter);
    }
    Result<void> cover_circle(navmesh_mesh mesh, Position centre, float radius,
                              navmesh_filter filter = {}) {
        return navmesh_sampler_cover_circle(handle_, mesh, centre, radius, filter);
    }
    // `random()` gives numbers that are even from 0 to 1.
    template <class Random>
    Result<void> sample(navmesh_mesh mesh, Random &&random, Span<Position> positions) const {
        auto draw = [&random] { return random(); };
        const auto next = [](void *user) -> float {
            return (*static_cast<decltype(draw) *>(user))();
        };
        return navmesh_sampler_sample(handle_, mesh, next, &draw, positions.data(),
                                      positions.size());
    }
};

class Corridor : public Owner<Ref<navmesh_corridor>, navmesh_corridor_destroy> {
public:
    using Owner::Owner;

    static Result<Corridor> create(Position position) {
        return detail::make<Corridor>(navmesh_corridor_create, position);
    }
    Result<void> reset(Position position) { return navmesh_corridor_reset(handle_, position); }
    Result<void> set_path(navmesh_mesh mesh, navmesh_path path) {
        return navmesh_corridor_set_path(handle_, mesh, path);
    }
    Result<Position> position() const {
        return detail::get<Position>(navmesh_corridor_position, handle_);
    }
    Result<Position> goal() const { return detail::get<Position>(navmesh_corridor_goal, handle_); }
    Result<Span<Waypoint>> corners(Span<Waypoint> corners) const {
        return Buffer<Waypoint>(corners).fill(navmesh_corridor_corners, handle_);
    }
    Result<Span<PolygonId>> polygons(Buffer<PolygonId> polygons) const {
        return polygons.fill(navmesh_corridor_polygons, handle_);
    }
    Result<Position> move_to(navmesh_mesh mesh, Vec3 point, navmesh_filter filter = {}) {
        return detail::get<Position>(navmesh_corridor_move_to, handle_, mesh, point, filter);
    }
    Result<Position> move_goal_to(navmesh_mesh mesh, Vec3 point, navmesh_filter filter = {}) {
        return detail::get<Position>(navmesh_corridor_move_goal_to, handle_, mesh, point, filter);
    }
    Result<PathLink> cross_link(navmesh_mesh mesh) {
        return detail::get<PathLink>(navmesh_corridor_cross_link, handle_, mesh);
    }
    Result<bool> is_valid(navmesh_mesh mesh, std::size_t ahead, navmesh_filter filter = {}) const {
        return detail::get<bool>(navmesh_corridor_is_valid, handle_, mesh, filter, ahead);
    }
    Result<bool> trim(navmesh_mesh mesh, navmesh_filter filter = {}) {
        return detail::get<bool>(navmesh_corridor_trim, handle_, mesh, filter);
    }
    Result<bool> shortcut_towards(navmesh_mesh mesh, Vec3 point, navmesh_filter filter = {}) {
        return detail::get<bool>(navmesh_corridor_shortcut_towards, handle_, mesh, point, filter);
    }
    Result<bool> replan_ahead(navmesh_mesh mesh, std::size_t ahead, navmesh_filter filter = {}) {
        return detail::get<bool>(navmesh_corridor_replan_ahead, handle_, mesh, ahead, filter);
    }
};

class Crowd : public Owner<Ref<navmesh_crowd>, navmesh_crowd_destroy> {
public:
    using Owner::Owner;

    static Result<Crowd> create(const CrowdSettings &settings = navmesh_crowd_settings_default()) {
        return detail::make<Crowd>(navmesh_crowd_create, &settings);
    }
    Result<Crowd> clone() const { return detail::make<Crowd>(navmesh_crowd_clone, handle_); }
    Result<Span<uint8_t>> to_bytes(Buffer<uint8_t> bytes) const {
        return bytes.fill(navmesh_crowd_to_bytes, handle_);
    }
    static Result<Crowd> from_bytes(Span<const uint8_t> bytes) {
        return detail::make<Crowd>(navmesh_crowd_from_bytes, bytes.data(), bytes.size());
    }
    Result<void> step(navmesh_mesh mesh, float seconds) {
        return navmesh_crowd_step(handle_, mesh, seconds);
    }
    Result<void> step_on(Span<const navmesh_mesh> meshes, float seconds) {
        return navmesh_crowd_step_on(handle_, meshes.data(), meshes.size(), seconds);
    }
    Result<void> mesh_replaced() { return navmesh_crowd_mesh_replaced(handle_); }
    Result<CrowdFilterId> add_filter(navmesh_filter filter) {
        return detail::get<CrowdFilterId>(navmesh_crowd_add_filter, handle_, filter);
    }
    Result<void> set_filter(CrowdFilterId id, navmesh_filter filter) {
        return navmesh_crowd_set_filter(handle_, id, filter);
    }
    Result<void> set_link_settings(navmesh_mesh mesh, LinkId link,
                                   const LinkSettings &settings = navmesh_link_settings_default()) {
        return navmesh_crowd_set_link_settings(handle_, mesh, link, &settings);
    }
    Result<void>
    set_area_link_settings(uint8_t area,
                           const LinkSettings &settings = navmesh_link_settings_default()) {
        return navmesh_crowd_set_area_link_settings(handle_, area, &settings);
    }
    Result<AgentId> add(navmesh_mesh mesh, Vec3 point,
                        const AgentSettings &settings = navmesh_agent_settings_default()) {
        return detail::get<AgentId>(navmesh_crowd_add, handle_, mesh, point, &settings);
    }
    Result<void> add_many(navmesh_mesh mesh, Span<const Vec3> points, Span<AgentId> ids,
                          const AgentSettings &settings = navmesh_agent_settings_default()) {
        if (ids.size() != points.size()) return detail::unequal_sizes();
        return navmesh_crowd_add_many(handle_, mesh, points.data(), points.size(), &settings,
                                      ids.data());
    }
    Result<void> remove(AgentId id) { return navmesh_crowd_remove(handle_, id); }
    Result<void> retune(navmesh_mesh mesh, AgentId id, const AgentSettings &settings) {
        return navmesh_crowd_retune(handle_, mesh, id, &settings);
    }
    Result<void> go_to(AgentId id, Vec3 point) { return navmesh_crowd_go_to(handle_, id, point); }
    Result<void> follow(AgentId id, AgentId leader) {
        return navmesh_crowd_follow(handle_, id, leader);
    }
    Result<void> move_at(AgentId id, Vec3 velocity) {
        return navmesh_crowd_move_at(handle_, id, velocity);
    }
    Result<void> stop(AgentId id) { return navmesh_crowd_stop(handle_, id); }
    Result<void> set_paused(AgentId id, bool paused) {
        return navmesh_crowd_set_paused(handle_, id, paused);
    }
    Result<void> teleport(navmesh_mesh mesh, AgentId id, Vec3 point) {
        return navmesh_crowd_teleport(handle_, mesh, id, point);
    }
    Result<void> set_heading(AgentId id, Vec3 direction) {
        return navmesh_crowd_set_heading(handle_, id, direction);
    }
    Result<void> face(AgentId id, Vec3 direction) {
        return navmesh_crowd_face(handle_, id, direction);
    }
    Result<void> set_point(AgentId id, Vec3 point) {
        return navmesh_crowd_set_point(handle_, id, point);
    }
    Result<void> finish_link(AgentId id) { return navmesh_crowd_finish_link(handle_, id); }
    Result<void> go_to_many(Span<const AgentId> ids, Span<const Vec3> points) {
        if (ids.size() != points.size()) return detail::unequal_sizes();
        return navmesh_crowd_go_to_many(handle_, ids.data(), points.data(), ids.size());
    }
    Result<void> move_at_many(Span<const AgentId> ids, Span<const Vec3> velocities) {
        if (ids.size() != velocities.size()) return detail::unequal_sizes();
        return navmesh_crowd_move_at_many(handle_, ids.data(), velocities.data(), ids.size());
    }
    Result<void> set_point_many(Span<const AgentId> ids, Span<const Vec3> points) {
        if (ids.size() != points.size()) return detail::unequal_sizes();
        return navmesh_crowd_set_point_many(handle_, ids.data(), points.data(), ids.size());
    }
    Result<void> go_together(Span<const AgentId> members, Vec3 point,
                             const Formation &formation = navmesh_formation_default()) {
        return navmesh_crowd_go_together(handle_, members.data(), members.size(), point,
                                         &formation);
    }
    Result<void> surround(Span<const AgentId> members, AgentId body) {
        return navmesh_crowd_surround(handle_, members.data(), members.size(), body);
    }
    Result<Span<Agent>> agents(Buffer<Agent> agents) const {
        return agents.fill(navmesh_crowd_agents, handle_);
    }
    Result<Agent> agent(AgentId id) const {
        return detail::get<Agent>(navmesh_crowd_agent, handle_, id);
    }
    Result<AgentDetails> agent_details(AgentId id) const {
        return detail::get<AgentDetails>(navmesh_crowd_agent_details, handle_, id);
    }
    Result<Span<Vec3>> agent_corners(AgentId id, Buffer<Vec3> corners) const {
        return corners.fill(navmesh_crowd_agent_corners, handle_, id);
    }
    Result<Span<PolygonId>> agent_corridor(AgentId id, Buffer<PolygonId> polygons) const {
        return polygons.fill(navmesh_crowd_agent_corridor, handle_, id);
    }
    Result<Span<Agent>> neighbours(AgentId id, Buffer<Agent> agents) const {
        return agents.fill(navmesh_crowd_neighbours, handle_, id);
    }
    Result<Span<Event>> events(Buffer<Event> events) const {
        return events.fill(navmesh_crowd_events, handle_);
    }
    Result<void> set_area_settings(uint8_t area,
                                   const AreaSettings &settings = navmesh_area_settings_default()) {
        return navmesh_crowd_set_area_settings(handle_, area, &settings);
    }
    Result<Span<AreaVisit>> area_visits(AgentId id, Buffer<AreaVisit> visits) const {
        return visits.fill(navmesh_crowd_area_visits, handle_, id);
    }
    Result<void> set_transform(uint8_t mesh, Vec3 translation, Quat rotation) {
        return navmesh_crowd_set_transform(handle_, mesh, translation, rotation);
    }
    Result<void> go_to_on(AgentId id, uint8_t mesh, Vec3 point) {
        return navmesh_crowd_go_to_on(handle_, id, mesh, point);
    }
    Result<DockId> add_dock(const Dock &dock) {
        return detail::get<DockId>(navmesh_crowd_add_dock, handle_, &dock);
    }
    Result<void> remove_dock(DockId id) { return navmesh_crowd_remove_dock(handle_, id); }
    Result<void> set_dock_locked(DockId id, bool locked) {
        return navmesh_crowd_set_dock_locked(handle_, id, locked);
    }
    Result<DockStatus> dock_status(DockId id) const {
        return detail::get<DockStatus>(navmesh_crowd_dock_status, handle_, id);
    }
};

class Drawing : public Owner<Ref<navmesh_drawing>, navmesh_drawing_destroy> {
public:
    using Owner::Owner;

    static Result<Drawing> create() { return detail::make<Drawing>(navmesh_drawing_create); }
    Result<void> clear() { return navmesh_drawing_clear(handle_); }
    Result<Span<Vertex>> triangles(Buffer<Vertex> corners) const {
        return corners.fill(navmesh_drawing_triangles, handle_);
    }
    Result<Span<Vertex>> lines(Buffer<Vertex> ends) const {
        return ends.fill(navmesh_drawing_lines, handle_);
    }
    Result<void> draw_mesh(navmesh_mesh mesh) { return navmesh_draw_mesh(handle_, mesh); }
    Result<void> draw_agents(navmesh_crowd crowd) { return navmesh_draw_agents(handle_, crowd); }
    Result<void> draw_intentions(navmesh_crowd crowd, navmesh_mesh mesh, AgentId id) {
        return navmesh_draw_intentions(handle_, crowd, mesh, id);
    }
    Result<void> draw_stage(navmesh_level level, const char *stage,
                            const Settings &settings = navmesh_settings_default()) {
        return navmesh_draw_stage(handle_, level, &settings, stage);
    }
};

class Level : public Owner<Ref<navmesh_level>, navmesh_level_destroy> {
public:
    using Owner::Owner;

    // Three numbers make a vertex, and three a triangle.
    static Result<Level> create(Span<const float> vertices = {},
                                Span<const uint32_t> triangles = {},
                                const LevelSettings &settings = navmesh_level_settings_default()) {
        if (vertices.size() % 3 != 0 || triangles.size() % 3 != 0)
            return {{NAVMESH_INVALID_VALUE, "the spans' sizes must be multiples of 3"}, Level()};
        return detail::make<Level>(navmesh_level_create, vertices.data(), vertices.size() / 3,
                                   triangles.data(), triangles.size() / 3, &settings);
    }
    static Result<Level> load(const char *path,
                              const LevelSettings &settings = navmesh_level_settings_default()) {
        return detail::make<Level>(navmesh_level_load, path, &settings);
    }
    Result<void> append(navmesh_level other, const Transform &transform = identity) {
        return navmesh_level_append(handle_, other, &transform);
    }
    Result<Box> bounds() const { return detail::get<Box>(navmesh_level_bounds, handle_); }
    Result<std::size_t> set_area(Selector selector, const char *pattern, uint8_t area) {
        return detail::get<std::size_t>(navmesh_level_set_area, handle_, selector, pattern, area);
    }
    Result<std::size_t> set_walkable(Selector selector, const char *pattern, bool walkable) {
        return detail::get<std::size_t>(navmesh_level_set_walkable, handle_, selector, pattern,
                                        walkable);
    }
    Result<std::size_t> set_solid(Selector selector, const char *pattern, bool solid) {
        return detail::get<std::size_t>(navmesh_level_set_solid, handle_, selector, pattern, solid);
    }
    static Result<Level> cuboid(Vec3 half_extents) {
        return detail::make<Level>(navmesh_level_cuboid, half_extents);
    }
    static Result<Level> sphere(float radius) {
        return detail::make<Level>(navmesh_level_sphere, radius);
    }
    static Result<Level> capsule(float radius, float half_height) {
        return detail::make<Level>(navmesh_level_capsule, radius, half_height);
    }
    static Result<Level> cylinder(float radius, float half_height) {
        return detail::make<Level>(navmesh_level_cylinder, radius, half_height);
    }
    static Result<Level> convex_hull(Span<const Vec3> points) {
        return detail::make<Level>(navmesh_level_convex_hull, points.data(), points.size());
    }
    static Result<Level> height_map(Span<const float> heights, std::size_t columns, float spacing_x,
                                    float spacing_z) {
        return detail::make<Level>(navmesh_level_height_map, heights.data(), heights.size(),
                                   columns, spacing_x, spacing_z);
    }
    static Result<Level> from_outlines(Span<const Outline> boundaries, Span<const Outline> holes) {
        return detail::make<Level>(navmesh_level_from_outlines, boundaries.data(),
                                   boundaries.size(), holes.data(), holes.size());
    }
    static Result<Level> from_grid(Span<const uint8_t> blocked, std::size_t columns,
                                   float cell_width, float cell_depth) {
        return detail::make<Level>(navmesh_level_from_grid, blocked.data(), blocked.size(), columns,
                                   cell_width, cell_depth);
    }
    Result<Mesh> bake(const Settings &settings = navmesh_settings_default()) const {
        return detail::make<Mesh>(navmesh_bake, handle_, &settings);
    }
    Result<void> bake_shard(uint32_t number, uint32_t count, const char *path,
                            const Settings &settings = navmesh_settings_default()) const {
        return navmesh_bake_shard(handle_, &settings, number, count, path);
    }
    Result<Span<char>> why(Vec3 point, Buffer<char> sentence,
                           const Settings &settings = navmesh_settings_default()) const {
        return sentence.fill(navmesh_why, handle_, &settings, point);
    }
    Result<Span<char>> why_between(Vec3 from, Vec3 to, Buffer<char> sentence,
                                   const Settings &settings = navmesh_settings_default()) const {
        return sentence.fill(navmesh_why_between, handle_, &settings, from, to);
    }
};

class SettingsFile : public Owner<Ref<navmesh_settings_file>, navmesh_settings_file_destroy> {
public:
    using Owner::Owner;

    static Result<SettingsFile> load(const char *path, const char *profile = nullptr) {
        return detail::make<SettingsFile>(navmesh_settings_file_load, path, profile);
    }
    Result<Settings> settings() const {
        return detail::get<Settings>(navmesh_settings_file_settings, handle_);
    }
    Result<Level> load_level() const {
        return detail::make<Level>(navmesh_settings_file_load_level, handle_);
    }
    Result<void> mark(navmesh_level level) const {
        return navmesh_settings_file_mark(handle_, level);
    }
};

class World : public Owner<Ref<navmesh_world>, navmesh_world_destroy> {
public:
    using Owner::Owner;

    static Result<World> create(navmesh_level level,
                                const Settings &settings = navmesh_settings_default()) {
        return detail::make<World>(navmesh_world_create, level, &settings);
    }
    static Result<World> create_unloaded(navmesh_level level,
                                         const Settings &settings = navmesh_settings_default()) {
        return detail::make<World>(navmesh_world_create_unloaded, level, &settings);
    }
    Result<World> clone() const { return detail::make<World>(navmesh_world_clone, handle_); }
    MeshRef mesh() const { return MeshRef(navmesh_world_mesh(handle_)); }
    Result<Mesh> pruned_mesh() const {
        return detail::make<Mesh>(navmesh_world_pruned_mesh, handle_);
    }
    Result<void> save(const char *path) const { return navmesh_world_save(handle_, path); }
    static Result<World> load(const char *path) {
        return detail::make<World>(navmesh_world_load, path);
    }
    Result<Span<uint8_t>> to_bytes(Buffer<uint8_t> bytes) const {
        return bytes.fill(navmesh_world_to_bytes, handle_);
    }
    static Result<World> from_bytes(Span<const uint8_t> bytes) {
        return detail::make<World>(navmesh_world_from_bytes, bytes.data(), bytes.size());
    }
    Result<WorldChanges> update() {
        return detail::get<WorldChanges>(navmesh_world_update, handle_);
    }
    Result<WorldChanges> update_some(std::size_t tiles) {
        return detail::get<WorldChanges>(navmesh_world_update_some, handle_, tiles);
    }
    Result<WorldChanges> reload(navmesh_level level,
                                const Settings &settings = navmesh_settings_default()) {
        return detail::get<WorldChanges>(navmesh_world_reload, handle_, level, &settings);
    }
    Result<WorldChanges> regenerate_links() {
        return detail::get<WorldChanges>(navmesh_world_regenerate_links, handle_);
    }
    Result<std::size_t> pending_tiles() const {
        return detail::get<std::size_t>(navmesh_world_pending_tiles, handle_);
    }
    Result<Span<TileKey>> failed_tiles(Buffer<TileKey> keys) const {
        return keys.fill(navmesh_world_failed_tiles, handle_);
    }
    Result<void> set_cache_limit(std::size_t bytes) {
        return navmesh_world_set_cache_limit(handle_, bytes);
    }
    Result<VolumeId> add_volume(const Volume &volume) {
        return detail::get<VolumeId>(navmesh_world_add_volume, handle_, &volume);
    }
    Result<void> move_volume(VolumeId id, const Volume &volume) {
        return navmesh_world_move_volume(handle_, id, &volume);
    }
    Result<void> remove_volume(VolumeId id) { return navmesh_world_remove_volume(handle_, id); }
    Result<Span<VolumeId>> volumes(Buffer<VolumeId> ids) const {
        return ids.fill(navmesh_world_volumes, handle_);
    }
    Result<GeometryId> add_geometry(navmesh_level geometry, const Transform &transform = identity) {
        return detail::get<GeometryId>(navmesh_world_add_geometry, handle_, geometry, &transform);
    }
    Result<void> move_geometry(GeometryId id, const Transform &transform = identity) {
        return navmesh_world_move_geometry(handle_, id, &transform);
    }
    Result<void> remove_geometry(GeometryId id) {
        return navmesh_world_remove_geometry(handle_, id);
    }
    Result<Span<TileKey>> tile_keys(Buffer<TileKey> keys) const {
        return keys.fill(navmesh_world_tile_keys, handle_);
    }
    Result<void> load_tiles(Span<const TileKey> keys) {
        return navmesh_world_load_tiles(handle_, keys.data(), keys.size());
    }
    Result<void> unload_tiles(Span<const TileKey> keys) {
        return navmesh_world_unload_tiles(handle_, keys.data(), keys.size());
    }
    Result<Span<navmesh_job>> take_jobs(Span<navmesh_job> jobs) {
        return Buffer<navmesh_job>(jobs).fill(navmesh_world_take_jobs, handle_);
    }
    Result<WorldChanges> apply(Span<const navmesh_job> jobs) {
        return detail::get<WorldChanges>(navmesh_world_apply, handle_, jobs.data(), jobs.size());
    }
};

} // namespace navmesh

#endif
