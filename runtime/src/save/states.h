/* Choices in a save, as {"mood": "angry"}. */
#ifndef DIECAST_SAVE_STATES_H
#define DIECAST_SAVE_STATES_H

#include "shape/shape.h"
#include "json/writer.h"

/** Each writes the member "states", unless it would be empty. */
void dc__save_write_selection(dc__writer *writer, dc__selection selection);
void dc__save_write_choices(dc__writer *writer, const dc__shape *shape);

/** From an object that may have that member. The names are borrowed. */
dc__selection dc__save_read_selection(dc__arena *arena, const dc_json *object);

/** Gives an unsealed shape one set for each choice that it was in. */
void dc__save_read_choices(dc__arena *arena, const dc_json *object, dc__shape *shape);

#endif
