// Checks that stop the program and say where.

#ifndef CHECK_H
#define CHECK_H

#include <navmesh.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_at(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, what, navmesh_error_message());
    abort();
}

static inline void near_at(double value, double wanted, double slack, const char *file, int line) {
    if (fabs(value - wanted) <= slack) return;
    fprintf(stderr, "%s:%d: %g is not within %g of %g\n", file, line, value, slack, wanted);
    abort();
}

#define EXPECT(condition) check_at(condition, #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == NAVMESH_OK)
// The call fails with this code, and its message has this text.
#define FAILS(call, code, text) EXPECT((call) == (code) && strstr(navmesh_error_message(), text))
#define NEAR(value, wanted, slack) near_at(value, wanted, slack, __FILE__, __LINE__)

static inline navmesh_vec3 vec3(float x, float y, float z) {
    navmesh_vec3 point = {x, y, z};
    return point;
}

#endif
