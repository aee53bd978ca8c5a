// Short ways to run a crowd on the yard.

#ifndef CROWD_SCENE_H
#define CROWD_SCENE_H

#include "scene.h"

static inline void with_a_crowd(navmesh_mesh mesh, void (*test)(navmesh_mesh, navmesh_crowd)) {
    navmesh_mesh clone;
    navmesh_crowd crowd;
    OK(navmesh_mesh_clone(mesh, &clone));
    OK(navmesh_crowd_create(NULL, &crowd));
    test(clone, crowd);
    OK(navmesh_mesh_destroy(clone));
    OK(navmesh_crowd_destroy(crowd));
}

static inline navmesh_agent_settings small(void) {
    navmesh_agent_settings settings = navmesh_agent_settings_default();
    settings.radius = 0.5F;
    return settings;
}

static inline navmesh_agent_id add(navmesh_crowd crowd, navmesh_mesh mesh, navmesh_vec3 point,
                                   navmesh_agent_settings settings) {
    navmesh_agent_id id;
    OK(navmesh_crowd_add(crowd, mesh, point, &settings, &id));
    return id;
}

static inline navmesh_agent agent_of(navmesh_crowd crowd, navmesh_agent_id id) {
    navmesh_agent agent;
    OK(navmesh_crowd_agent(crowd, id, &agent));
    return agent;
}

static inline navmesh_agent_details details_of(navmesh_crowd crowd, navmesh_agent_id id) {
    navmesh_agent_details details;
    OK(navmesh_crowd_agent_details(crowd, id, &details));
    return details;
}

static inline void run_for(navmesh_crowd crowd, navmesh_mesh mesh, int seconds) {
    for (int step = 0; step < 20 * seconds; step++) OK(navmesh_crowd_step(crowd, mesh, 0.05F));
}

// Fails if the event takes over a minute.
static inline navmesh_event run_until(navmesh_crowd crowd, navmesh_mesh mesh,
                                      navmesh_event_kind kind) {
    for (int step = 0;; step++) {
        navmesh_event events[64];
        size_t count;
        EXPECT(step < 1200);
        OK(navmesh_crowd_step(crowd, mesh, 0.05F));
        OK(navmesh_crowd_events(crowd, events, 64, &count));
        for (size_t index = 0; index < count; index++)
            if (events[index].kind == kind) return events[index];
    }
}

#endif
