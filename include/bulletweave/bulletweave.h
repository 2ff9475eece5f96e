// The whole of the core library.
#ifndef BULLETWEAVE_BULLETWEAVE_H
#define BULLETWEAVE_BULLETWEAVE_H

#include <bulletweave/aim.h>
#include <bulletweave/attacks.h>
#include <bulletweave/base.h>
#include <bulletweave/beams.h>
#include <bulletweave/bullet_types.h>
#include <bulletweave/bullets.h>
#include <bulletweave/changes.h>
#include <bulletweave/crowd.h>
#include <bulletweave/debug.h>
#include <bulletweave/definitions.h>
#include <bulletweave/emitters.h>
#include <bulletweave/events.h>
#include <bulletweave/fields.h>
#include <bulletweave/forecast.h>
#include <bulletweave/hooks.h>
#include <bulletweave/instances.h>
#include <bulletweave/layers.h>
#include <bulletweave/queries.h>
#include <bulletweave/shapes.h>
#include <bulletweave/snapshot.h>
#include <bulletweave/targets.h>
#include <bulletweave/trails.h>
#include <bulletweave/world.h>

#endif
