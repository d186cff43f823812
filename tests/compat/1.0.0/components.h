/* This project's components, written by `diecast export header`. Edit the schemas instead.
 *
 * It compiles as C11 and as C++, alone or beside Diecast's headers. A system passes a
 * component's _LAYOUT to have its struct checked against the schemas at each load. */
#ifndef DIECAST_EXPORTED_COMPONENTS_H
#define DIECAST_EXPORTED_COMPONENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef DC_HANDLES_DEFINED
#define DC_HANDLES_DEFINED
typedef struct dc_entity {
    uint64_t bits;
} dc_entity;
typedef struct dc_prefab {
    uint32_t id;
} dc_prefab;
#endif

#ifndef DC_VALUES_DEFINED
#define DC_VALUES_DEFINED
typedef struct dc_string {
    const void *block;
} dc_string;
typedef struct dc_list {
    const void *block;
} dc_list;
typedef struct dc_map {
    const void *block;
} dc_map;
#endif

#ifdef __cplusplus
#define DC_CHECK_LAYOUT(holds) static_assert(holds, "not laid out as Diecast stores it")
#else
#define DC_CHECK_LAYOUT(holds) _Static_assert(holds, "not laid out as Diecast stores it")
#endif

typedef struct Census {
    int32_t count;
    int32_t turns;
} Census;
DC_CHECK_LAYOUT(sizeof(Census) == 8);
DC_CHECK_LAYOUT(offsetof(Census, turns) == 4);
#define Census_NAME "Census"
#define Census_LAYOUT 0x9958375cf8fdc6b9ULL

typedef struct Foe Foe; /* a label */
#define Foe_NAME "Foe"
#define Foe_LAYOUT 0x14723ef20bb018bfULL

typedef struct Friend Friend; /* a label */
#define Friend_NAME "Friend"
#define Friend_LAYOUT 0x14723ef20bb018bfULL

typedef struct Frozen Frozen; /* a label */
#define Frozen_NAME "Frozen"
#define Frozen_LAYOUT 0x14723ef20bb018bfULL

typedef struct Health {
    int32_t max;
    int32_t current;
    int32_t born;
    int32_t handle;
} Health;
DC_CHECK_LAYOUT(sizeof(Health) == 16);
DC_CHECK_LAYOUT(offsetof(Health, current) == 4);
DC_CHECK_LAYOUT(offsetof(Health, born) == 8);
DC_CHECK_LAYOUT(offsetof(Health, handle) == 12);
#define Health_NAME "Health"
#define Health_LAYOUT 0xa077d69eb19b957aULL

typedef enum Kit_element {
    Kit_element_fire,
    Kit_element_ice,
    Kit_element_storm,
} Kit_element;
DC_CHECK_LAYOUT(sizeof(Kit_element) == 4);

typedef struct Kit_size {
    float w;
    float h;
    float d;
} Kit_size;
DC_CHECK_LAYOUT(sizeof(Kit_size) == 12);
DC_CHECK_LAYOUT(offsetof(Kit_size, h) == 4);
DC_CHECK_LAYOUT(offsetof(Kit_size, d) == 8);

typedef struct Kit_boxes {
    float w;
    float h;
} Kit_boxes;
DC_CHECK_LAYOUT(sizeof(Kit_boxes) == 8);
DC_CHECK_LAYOUT(offsetof(Kit_boxes, h) == 4);

typedef struct Kit_rooms {
    float w;
    float h;
} Kit_rooms;
DC_CHECK_LAYOUT(sizeof(Kit_rooms) == 8);
DC_CHECK_LAYOUT(offsetof(Kit_rooms, h) == 4);

typedef struct Kit_tree {
    int32_t n;
    dc_list below; /* of dc_string holding JSON */
} Kit_tree;
DC_CHECK_LAYOUT(sizeof(Kit_tree) == 16);
DC_CHECK_LAYOUT(offsetof(Kit_tree, below) == 8);

/** One of each type that is no number. */
typedef struct Kit {
    dc_string title;
    Kit_element element;
    dc_prefab ammo;
    dc_entity target;
    dc_list allies; /* of dc_entity */
    float color[3];
    dc_list tags;   /* of dc_string */
    dc_list levels; /* of int32_t */
    Kit_size size;
    dc_list boxes; /* of Kit_boxes */
    dc_map odds;   /* of float */
    dc_map rooms;  /* of Kit_rooms */
    Kit_tree tree;
    dc_string extra; /* holding JSON */
} Kit;
DC_CHECK_LAYOUT(sizeof(Kit) == 128);
DC_CHECK_LAYOUT(offsetof(Kit, element) == 8);
DC_CHECK_LAYOUT(offsetof(Kit, ammo) == 12);
DC_CHECK_LAYOUT(offsetof(Kit, target) == 16);
DC_CHECK_LAYOUT(offsetof(Kit, allies) == 24);
DC_CHECK_LAYOUT(offsetof(Kit, color) == 32);
DC_CHECK_LAYOUT(offsetof(Kit, tags) == 48);
DC_CHECK_LAYOUT(offsetof(Kit, levels) == 56);
DC_CHECK_LAYOUT(offsetof(Kit, size) == 64);
DC_CHECK_LAYOUT(offsetof(Kit, boxes) == 80);
DC_CHECK_LAYOUT(offsetof(Kit, odds) == 88);
DC_CHECK_LAYOUT(offsetof(Kit, rooms) == 96);
DC_CHECK_LAYOUT(offsetof(Kit, tree) == 104);
DC_CHECK_LAYOUT(offsetof(Kit, extra) == 120);
#define Kit_NAME "Kit"
#define Kit_LAYOUT 0x4ac130c542743985ULL

typedef struct Lifetime {
    float seconds;
} Lifetime;
DC_CHECK_LAYOUT(sizeof(Lifetime) == 4);
#define Lifetime_NAME "Lifetime"
#define Lifetime_LAYOUT 0x0be80b931c029390ULL

typedef struct Marked Marked; /* a label */
#define Marked_NAME "Marked"
#define Marked_LAYOUT 0x14723ef20bb018bfULL

typedef struct Numbers {
    bool flag;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} Numbers;
DC_CHECK_LAYOUT(sizeof(Numbers) == 48);
DC_CHECK_LAYOUT(offsetof(Numbers, i8) == 1);
DC_CHECK_LAYOUT(offsetof(Numbers, i16) == 2);
DC_CHECK_LAYOUT(offsetof(Numbers, i32) == 4);
DC_CHECK_LAYOUT(offsetof(Numbers, i64) == 8);
DC_CHECK_LAYOUT(offsetof(Numbers, u8) == 16);
DC_CHECK_LAYOUT(offsetof(Numbers, u16) == 18);
DC_CHECK_LAYOUT(offsetof(Numbers, u32) == 20);
DC_CHECK_LAYOUT(offsetof(Numbers, u64) == 24);
DC_CHECK_LAYOUT(offsetof(Numbers, f32) == 32);
DC_CHECK_LAYOUT(offsetof(Numbers, f64) == 40);
#define Numbers_NAME "Numbers"
#define Numbers_LAYOUT 0x645c942bbb0e9ee4ULL

typedef struct Position {
    float x;
    float y;
    float z;
} Position;
DC_CHECK_LAYOUT(sizeof(Position) == 12);
DC_CHECK_LAYOUT(offsetof(Position, y) == 4);
DC_CHECK_LAYOUT(offsetof(Position, z) == 8);
#define Position_NAME "Position"
#define Position_LAYOUT 0x23f04278df140c38ULL

typedef struct Rotation {
    float x;
    float y;
    float z;
    float w;
} Rotation;
DC_CHECK_LAYOUT(sizeof(Rotation) == 16);
DC_CHECK_LAYOUT(offsetof(Rotation, y) == 4);
DC_CHECK_LAYOUT(offsetof(Rotation, z) == 8);
DC_CHECK_LAYOUT(offsetof(Rotation, w) == 12);
#define Rotation_NAME "Rotation"
#define Rotation_LAYOUT 0x10da8ebae7562bf0ULL

typedef struct Rules {
    dc_string code;
    float closed;
    float open;
    int32_t even;
    dc_list set;      /* of int32_t */
    dc_string tuple;  /* holding JSON */
    dc_string draft7; /* holding JSON */
    dc_string bag;    /* holding JSON */
    dc_string one;    /* holding JSON */
    dc_string any;    /* holding JSON */
    dc_string all;    /* holding JSON */
    dc_string branch; /* holding JSON */
} Rules;
DC_CHECK_LAYOUT(sizeof(Rules) == 88);
DC_CHECK_LAYOUT(offsetof(Rules, closed) == 8);
DC_CHECK_LAYOUT(offsetof(Rules, open) == 12);
DC_CHECK_LAYOUT(offsetof(Rules, even) == 16);
DC_CHECK_LAYOUT(offsetof(Rules, set) == 24);
DC_CHECK_LAYOUT(offsetof(Rules, tuple) == 32);
DC_CHECK_LAYOUT(offsetof(Rules, draft7) == 40);
DC_CHECK_LAYOUT(offsetof(Rules, bag) == 48);
DC_CHECK_LAYOUT(offsetof(Rules, one) == 56);
DC_CHECK_LAYOUT(offsetof(Rules, any) == 64);
DC_CHECK_LAYOUT(offsetof(Rules, all) == 72);
DC_CHECK_LAYOUT(offsetof(Rules, branch) == 80);
#define Rules_NAME "Rules"
#define Rules_LAYOUT 0xca29d569bdc5f8eeULL

typedef struct Scale {
    float x;
    float y;
    float z;
} Scale;
DC_CHECK_LAYOUT(sizeof(Scale) == 12);
DC_CHECK_LAYOUT(offsetof(Scale, y) == 4);
DC_CHECK_LAYOUT(offsetof(Scale, z) == 8);
#define Scale_NAME "Scale"
#define Scale_LAYOUT 0x23f04278df140c38ULL

typedef struct Script {
    dc_list names; /* of dc_string */
} Script;
DC_CHECK_LAYOUT(sizeof(Script) == 8);
#define Script_NAME "Script"
#define Script_LAYOUT 0x00b8ebdfc80572edULL

typedef struct Spawner {
    dc_prefab prefab;
    float interval;
    float timer;
} Spawner;
DC_CHECK_LAYOUT(sizeof(Spawner) == 12);
DC_CHECK_LAYOUT(offsetof(Spawner, interval) == 4);
DC_CHECK_LAYOUT(offsetof(Spawner, timer) == 8);
#define Spawner_NAME "Spawner"
#define Spawner_LAYOUT 0xc3039ea597e6d5fdULL

typedef struct Velocity {
    float x;
    float y;
    float z;
} Velocity;
DC_CHECK_LAYOUT(sizeof(Velocity) == 12);
DC_CHECK_LAYOUT(offsetof(Velocity, y) == 4);
DC_CHECK_LAYOUT(offsetof(Velocity, z) == 8);
#define Velocity_NAME "Velocity"
#define Velocity_LAYOUT 0x23f04278df140c38ULL

typedef struct WorldTransform {
    float matrix[16];
} WorldTransform;
DC_CHECK_LAYOUT(sizeof(WorldTransform) == 64);
#define WorldTransform_NAME "WorldTransform"
#define WorldTransform_LAYOUT 0xdc9b0474bbc3b99eULL

#undef DC_CHECK_LAYOUT

#endif
