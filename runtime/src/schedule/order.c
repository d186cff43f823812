/* Run order: group by group, always the first listed system that waits for no other. */
#include "base/scope.h"
#include "base/suggest.h"
#include "schedule/plan.h"

/* So that messages about an absurdly long list stay quick to make. */
enum {
    MAX_LOOP_NAMES = 32,
    MAX_CANDIDATES = 1000
};

typedef struct constraint {
    uint32_t first;
    uint32_t then;
    const char *at;
} constraint;

typedef struct node {
    DC__LIST(constraint) incoming;
    DC__LIST(uint32_t) followers;
    uint32_t waiting; /**< for this many that are not placed */
    bool placed;
    uint32_t passed; /**< incoming constraints that are known to be met */
    uint32_t search; /**< the latest search for a loop that came by */
} node;

typedef struct ordering {
    dc__scope *scope;
    const dc__system_configs *configs;
    const dc__manifest *manifest;
    node *nodes;
    uint32_t *order;
    uint32_t placed;
    uint32_t next; /**< no system before this one is ready */
} ordering;

static const char *name_of(const ordering *self, uint32_t index) {
    return self->configs->items[index].name.text;
}

static uint32_t find_config(const ordering *self, dc__name name) {
    const dc__map_entry *found = dc__map_find_text(&self->configs->indices, name.text);
    if (found) {
        return (uint32_t)found->number;
    }
    dc__suggestion suggestion = {.name = name.text};
    for (uint32_t i = 0; i < self->configs->count && i < MAX_CANDIDATES; i++) {
        dc__suggestion_offer(&suggestion, name_of(self, i));
    }
    dc__error(self->scope, DC_UNKNOWN_SYSTEM, name.at, "\"%s\" is not one of the \"systems\"%s",
              name.text, dc__did_you_mean(self->scope, suggestion.best));
    return DC__NONE;
}

static void constrain(ordering *self, constraint rule) {
    if (rule.first == DC__NONE || rule.then == DC__NONE) {
        return;
    }
    const uint32_t first_group = self->configs->items[rule.first].group;
    const uint32_t then_group = self->configs->items[rule.then].group;
    if (first_group == then_group) {
        DC__PUSH(&self->scope->arena, &self->nodes[rule.then].incoming, rule);
        DC__PUSH(&self->scope->arena, &self->nodes[rule.first].followers, rule.then);
        self->nodes[rule.then].waiting++;
    } else if (first_group > then_group && first_group != DC__NONE) {
        const dc__name *groups = self->manifest->groups.items;
        dc__error(self->scope, DC_CYCLE, rule.at,
                  "\"%s\" cannot run before \"%s\", since its group \"%s\" comes after \"%s\"",
                  name_of(self, rule.first), name_of(self, rule.then), groups[first_group].text,
                  groups[then_group].text);
    }
}

static void add_constraints(ordering *self, uint32_t index) {
    const dc__system_config *config = &self->configs->items[index];
    for (uint32_t i = 0; i < config->after.count; i++) {
        const dc__name name = config->after.items[i];
        constrain(self, (constraint){find_config(self, name), index, name.at});
    }
    for (uint32_t i = 0; i < config->before.count; i++) {
        const dc__name name = config->before.items[i];
        constrain(self, (constraint){index, find_config(self, name), name.at});
    }
}

static void place(ordering *self, uint32_t index) {
    node *placed = &self->nodes[index];
    placed->placed = true;
    self->order[self->placed++] = index;
    for (uint32_t i = 0; i < placed->followers.count; i++) {
        const uint32_t follower = placed->followers.items[i];
        if (--self->nodes[follower].waiting == 0 && follower < self->next) {
            self->next = follower;
        }
    }
}

/* A constraint that holds up a system which is waiting. */
static constraint obstacle(const ordering *self, uint32_t index) {
    node *waiting = &self->nodes[index];
    while (self->nodes[waiting->incoming.items[waiting->passed].first].placed) {
        waiting->passed++;
    }
    return waiting->incoming.items[waiting->passed];
}

/* When every system that is left waits, going from each to its obstacle ends in a loop. */
static uint32_t find_loop(const ordering *self) {
    uint32_t index = 0;
    while (self->nodes[index].placed) {
        index++;
    }
    const uint32_t search = self->placed + 1;
    while (self->nodes[index].search != search) {
        self->nodes[index].search = search;
        index = obstacle(self, index).first;
    }
    return index;
}

/* Reports a loop and places its members, so that the rest can go on. */
static void break_loop(ordering *self) {
    dc__arena *arena = &self->scope->arena;
    const uint32_t start = find_loop(self);
    DC__LIST(uint32_t) members = {0};
    constraint earliest = obstacle(self, start);
    uint32_t index = start;
    do {
        const constraint rule = obstacle(self, index);
        earliest = rule.at < earliest.at ? rule : earliest;
        DC__PUSH(arena, &members, index);
        index = rule.first;
    } while (index != start);

    index = earliest.then;
    const char *loop = dc__arena_format(arena, "\"%s\"", name_of(self, index));
    for (uint32_t i = 0; i < members.count && i < MAX_LOOP_NAMES; i++) {
        index = obstacle(self, index).first;
        loop = dc__arena_format(arena, "%s after \"%s\"", loop, name_of(self, index));
    }
    dc__error(self->scope, DC_CYCLE, earliest.at, "these systems wait for each other: %s%s", loop,
              members.count > MAX_LOOP_NAMES ? " ..." : "");
    for (uint32_t i = 0; i < members.count; i++) {
        place(self, members.items[i]);
    }
}

/* Keeps the order within each group. Systems whose group is in error go last. */
static const uint32_t *sort_by_group(const ordering *self) {
    const uint32_t last = self->manifest->groups.count;
    uint32_t *starts = DC__NEW_ARRAY(&self->scope->arena, uint32_t, last + 2);
    uint32_t *sorted = DC__NEW_ARRAY(&self->scope->arena, uint32_t, self->placed);
    for (uint32_t i = 0; i < self->placed; i++) {
        const uint32_t group = self->configs->items[i].group;
        starts[(group < last ? group : last) + 1]++;
    }
    for (uint32_t group = 0; group < last; group++) {
        starts[group + 1] += starts[group];
    }
    for (uint32_t i = 0; i < self->placed; i++) {
        const uint32_t group = self->configs->items[self->order[i]].group;
        sorted[starts[group < last ? group : last]++] = self->order[i];
    }
    return sorted;
}

const uint32_t *dc__system_configs_order(dc__scope *scope, const dc__system_configs *configs,
                                         const dc__manifest *manifest) {
    ordering self = {.scope = scope, .configs = configs, .manifest = manifest};
    self.nodes = DC__NEW_ARRAY(&scope->arena, node, configs->count);
    self.order = DC__NEW_ARRAY(&scope->arena, uint32_t, configs->count);
    for (uint32_t i = 0; i < configs->count; i++) {
        add_constraints(&self, i);
    }
    while (self.placed < configs->count) {
        if (self.next == configs->count) {
            break_loop(&self);
        } else if (!self.nodes[self.next].placed && self.nodes[self.next].waiting == 0) {
            place(&self, self.next);
        } else {
            self.next++;
        }
    }
    return sort_by_group(&self);
}
