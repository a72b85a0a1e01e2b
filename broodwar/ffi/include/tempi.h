/* Tempi: mineral gathering for Brood War bots. Link with the library tempi_mining.
 *
 * Make a manager at the start of a match. On every frame, give it the units that you see and send
 * the commands that it gives back. examples/mine.c is a whole program.
 *
 * Errors. A function that can fail returns TEMPI_OK or the code of an error, and then
 * tempi_last_error() says what was wrong. A call that is refused changes nothing.
 *
 * Pointers. A null pointer is refused. Any other must point to as much as its type, its `size` and
 * its count say, and a text must end with a zero. None is kept after the call.
 *
 * Structures. Each begins with its `size`. Zero the structure and set that to its sizeof, also
 * where the library is to fill it in. Later releases only add fields at the end, so a program built
 * with this header keeps working with them.
 *
 * Threads. Any thread may use a manager or a practice game, but only one at a time.
 *
 * Generated from the library's source. To write it again:
 * TEMPI_REGENERATE=1 cargo test -p tempi-ffi header
 */

#ifndef TEMPI_H
#define TEMPI_H

#include <stdint.h>

/**
 * No unit, or no such frame.
 */
#define TEMPI_NONE -1

/**
 * The most units in one frame. The game has room for 1700.
 */
#define TEMPI_MAX_UNITS 10000

/**
 * The most depots in one frame.
 */
#define TEMPI_MAX_DEPOTS 256

/**
 * An SCV, Probe or Drone that is to gather minerals. List a worker to hand it over, and leave it
 * out to take it back.
 */
#define TEMPI_WORKER 1

/**
 * A depot of yours that takes minerals: finished, and on the ground.
 */
#define TEMPI_DEPOT 2

/**
 * A mineral patch in sight. The manager remembers the others.
 */
#define TEMPI_PATCH 3

/**
 * Any other building on the ground, or a geyser, whoever owns it.
 */
#define TEMPI_OBSTACLE 4

/**
 * The races have BWAPI's numbers.
 */
#define TEMPI_ZERG 0

/**
 * BWAPI's number for Terran.
 */
#define TEMPI_TERRAN 1

/**
 * BWAPI's number for Protoss.
 */
#define TEMPI_PROTOSS 2

/**
 * `move(x, y)`. The actions have BWAPI's numbers for types of command.
 */
#define TEMPI_MOVE 10

/**
 * `stop()`.
 */
#define TEMPI_STOP 13

/**
 * `gather(target)`.
 */
#define TEMPI_GATHER 15

/**
 * `returnCargo()`.
 */
#define TEMPI_RETURN_CARGO 16

/**
 * `rightClick(target)`. It acts a frame sooner than a gather, so do not send one for the other.
 */
#define TEMPI_RIGHT_CLICK 31

/**
 * Gathers minerals at all of a player's bases, for one match.
 */
typedef struct TempiManager TempiManager;

/**
 * A simulated game of one base, with which to try a binding where there is no Brood War.
 */
typedef struct TempiPractice TempiPractice;

/**
 * `TEMPI_OK`, or one of the `TEMPI_ERROR_` codes. Later releases may add codes.
 */
typedef int32_t TempiStatus;

/**
 * What a frame shows, besides units.
 */
typedef struct TempiFrame {
  /**
   * `sizeof(TempiFrame)`.
   */
  uint32_t size;
  /**
   * `getFrameCount`.
   */
  int32_t frame;
  /**
   * `getRemainingLatencyFrames`, up to 255.
   */
  int32_t latency;
  /**
   * `isLatComEnabled`, as 0 or 1.
   */
  int32_t latency_compensation;
  /**
   * Your `minerals`. Less than 0, which latency compensation can show, counts as 0.
   */
  int32_t minerals;
} TempiFrame;

/**
 * A unit. Fields that are not for its kind are ignored.
 */
typedef struct TempiUnit {
  /**
   * `sizeof(TempiUnit)`.
   */
  uint32_t size;
  /**
   * `TEMPI_WORKER`, `TEMPI_DEPOT`, `TEMPI_PATCH` or `TEMPI_OBSTACLE`.
   */
  int32_t kind;
  /**
   * `getID`: not negative, and not used again within the match.
   */
  int32_t id;
  /**
   * `getPosition().x`: its centre, in pixels, on the map.
   */
  int32_t x;
  /**
   * `getPosition().y`.
   */
  int32_t y;
  /**
   * Depot: `TEMPI_ZERG`, `TEMPI_TERRAN` or `TEMPI_PROTOSS`.
   */
  int32_t race;
  /**
   * Worker: `getAngle`, in radians clockwise from east.
   */
  double angle;
  /**
   * Worker: `getVelocityX`, in pixels a frame.
   */
  double velocity_x;
  /**
   * Worker: `getVelocityY`.
   */
  double velocity_y;
  /**
   * Worker: the number of `getOrder`.
   */
  int32_t order;
  /**
   * Worker: the id of `getOrderTarget`, which is not `getTarget`, or `TEMPI_NONE`.
   */
  int32_t order_target;
  /**
   * Worker: `getOrderTimer`.
   */
  int32_t order_timer;
  /**
   * Worker: `isCarryingMinerals`, as 0 or 1.
   */
  int32_t carrying;
  /**
   * Patch: `getResources`.
   */
  int32_t resources;
  /**
   * Patch: `isBeingGathered`, as 0 or 1.
   */
  int32_t being_gathered;
  /**
   * Obstacle: `getLeft`.
   */
  int32_t left;
  /**
   * Obstacle: `getTop`.
   */
  int32_t top;
  /**
   * Obstacle: `getRight`.
   */
  int32_t right;
  /**
   * Obstacle: `getBottom`.
   */
  int32_t bottom;
} TempiUnit;

/**
 * A command to one worker. Send it on the frame on which it was given, and never shift-queued.
 */
typedef struct TempiCommand {
  /**
   * `sizeof(TempiCommand)`.
   */
  uint32_t size;
  /**
   * The worker's id.
   */
  int32_t worker;
  /**
   * `TEMPI_GATHER`, `TEMPI_RIGHT_CLICK`, `TEMPI_RETURN_CARGO`, `TEMPI_MOVE` or `TEMPI_STOP`.
   */
  int32_t action;
  /**
   * The id to gather from or click on, or `TEMPI_NONE`.
   */
  int32_t target;
  /**
   * Where to move, in pixels.
   */
  int32_t x;
  /**
   * See `x`.
   */
  int32_t y;
} TempiCommand;

/**
 * How one base stands.
 */
typedef struct TempiBase {
  /**
   * `sizeof(TempiBase)`.
   */
  uint32_t size;
  /**
   * Its patches that are not mined out.
   */
  uint32_t patches;
  /**
   * The minerals in them, as last seen.
   */
  uint32_t minerals_left;
  /**
   * Its workers, with those on their way to it.
   */
  uint32_t workers;
  /**
   * How many more it can use. Negative if it has too many.
   */
  int32_t workers_wanted;
} TempiBase;

/**
 * What a manager has done so far.
 */
typedef struct TempiStatistics {
  /**
   * `sizeof(TempiStatistics)`.
   */
  uint32_t size;
  /**
   * Commands given.
   */
  uint32_t commands;
  /**
   * Commands that were not seen to have any effect.
   */
  uint32_t commands_dropped;
  /**
   * Loads seen delivered.
   */
  uint32_t trips;
  /**
   * Predictions that were held against the game. Only the technique `tempi` makes any.
   */
  uint32_t predictions;
  /**
   * How many of those came true.
   */
  uint32_t predictions_held;
  /**
   * Times that a worker was put under Mineral Lock because the planner had lost it.
   */
  uint32_t fallbacks;
} TempiStatistics;

/**
 * The conditions of a practice game.
 */
typedef struct TempiPracticeSetup {
  /**
   * `sizeof(TempiPracticeSetup)`.
   */
  uint32_t size;
  /**
   * Which base of a map file, counting from 0 in the order of `tempi broodwar bases`.
   */
  uint32_t base;
  /**
   * `TEMPI_ZERG`, `TEMPI_TERRAN` or `TEMPI_PROTOSS`.
   */
  int32_t race;
  /**
   * From 1 to 200.
   */
  uint32_t workers;
  /**
   * From 1 to 24.
   */
  uint32_t latency;
  /**
   * Decides the workers' headings and timers.
   */
  uint32_t seed;
} TempiPracticeSetup;

/**
 * The call succeeded.
 */
#define TEMPI_OK 0

/**
 * A pointer is null.
 */
#define TEMPI_ERROR_NULL 1

/**
 * A structure's `size` is not set.
 */
#define TEMPI_ERROR_SIZE 2

/**
 * A value is not one that the game can have, or an index is past the end.
 */
#define TEMPI_ERROR_VALUE 3

/**
 * No technique has that name.
 */
#define TEMPI_ERROR_TECHNIQUE 4

/**
 * The map is not one that the game allows, or cannot be read.
 */
#define TEMPI_ERROR_MAP 5

/**
 * A fault in Tempi. The manager refuses all further calls: free it and make another.
 */
#define TEMPI_ERROR_INTERNAL 6

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0".
 */
const char *tempi_version(void);

/**
 * The name of a technique, counting from 0, or null past the last. "tempi" mines the most.
 */
const char *tempi_technique_name(uint32_t index);

/**
 * Makes a manager for a map of `width` by `height` tiles. This takes some tens of milliseconds.
 *
 * Both arrays run row by row. `walkable` has `isWalkable`, as 0 or 1, for each of the
 * 4 `width` x 4 `height` walk cells. `ground_height` has `getGroundHeight` for each tile.
 * On failure `*manager` is null.
 */
TempiStatus tempi_manager_new(const char *technique,
                              uint32_t width,
                              uint32_t height,
                              const uint8_t *walkable,
                              uint32_t walkable_count,
                              const uint8_t *ground_height,
                              uint32_t ground_height_count,
                              struct TempiManager **manager);

/**
 * Frees a manager. Null is allowed.
 */
void tempi_manager_free(struct TempiManager *manager);

/**
 * Shows the manager one frame, and counts the commands that it gives. Call it on every frame from
 * frame 0, the only one on which BWAPI shows all patches.
 *
 * The units may be in any order; `units` may be null if there are none. The same frame again, as
 * in a paused game, gives no commands. An earlier frame is refused.
 */
TempiStatus tempi_manager_step(struct TempiManager *manager,
                               const struct TempiFrame *frame,
                               const struct TempiUnit *units,
                               uint32_t unit_count,
                               uint32_t *command_count);

/**
 * One of the last step's commands, counting from 0. Send them in this order.
 */
TempiStatus tempi_manager_command(struct TempiManager *manager,
                                  uint32_t index,
                                  struct TempiCommand *command);

/**
 * The id of the worker that costs the least mining to send to the pixel `x`, `y`, or `TEMPI_NONE`
 * if none can walk there. To take it, release it and leave it out of later frames.
 */
TempiStatus tempi_manager_cheapest_worker(struct TempiManager *manager,
                                          int32_t x,
                                          int32_t y,
                                          int32_t *worker);

/**
 * Forgets a worker at once, so that this frame's answers no longer count it. It is handed over
 * anew by the next frame that lists it. A worker that the manager does not have is no error.
 */
TempiStatus tempi_manager_release(struct TempiManager *manager, int32_t worker);

/**
 * How the base of the depot with the id `depot` stands. It is all 0 unless the last frame listed
 * that depot.
 */
TempiStatus tempi_manager_base(struct TempiManager *manager, int32_t depot, struct TempiBase *base);

/**
 * The first frame on which the bank will hold `minerals`, or `TEMPI_NONE` if it never will,
 * supposing that nothing is spent and the workers stay the same.
 */
TempiStatus tempi_manager_frame_when(struct TempiManager *manager,
                                     int32_t minerals,
                                     int32_t *frame);

/**
 * The bank on `frame`, supposing that nothing is spent and the workers stay the same.
 */
TempiStatus tempi_manager_bank_at(struct TempiManager *manager, int32_t frame, int32_t *minerals);

/**
 * With 1, the default, workers are sent to other bases where that pays. With 0 each works at the
 * base nearest to where it was handed over, for as long as that base lasts.
 */
TempiStatus tempi_manager_set_spreading(struct TempiManager *manager, int32_t spreads);

/**
 * Limits the technique `tempi`, over all bases: its thinking in one frame, counted in simulated
 * frames of one worker, and its commands in one frame. `TEMPI_NONE` leaves a limit as it is.
 */
TempiStatus tempi_manager_set_budget(struct TempiManager *manager,
                                     int32_t work_per_frame,
                                     int32_t commands_per_frame);

/**
 * What the manager has done so far.
 */
TempiStatus tempi_manager_statistics(struct TempiManager *manager,
                                     struct TempiStatistics *statistics);

/**
 * Starts a practice game with idle workers and an empty bank. `base` is a bundled base's name, such
 * as "python_start1", or the path of a map file in UTF-8. On failure `*practice` is null.
 */
TempiStatus tempi_practice_new(const char *base,
                               const struct TempiPracticeSetup *setup,
                               struct TempiPractice **practice);

/**
 * Frees a practice game. Null is allowed.
 */
void tempi_practice_free(struct TempiPractice *practice);

/**
 * The game's map, as `tempi_manager_new` takes it. The arrays last as long as the game.
 */
TempiStatus tempi_practice_map(struct TempiPractice *practice,
                               uint32_t *width,
                               uint32_t *height,
                               const uint8_t **walkable,
                               const uint8_t **ground_height);

/**
 * The current frame, as `tempi_manager_step` takes it. `units` has room for `capacity` of them,
 * and the first has its `size` set. Too little room is an error.
 */
TempiStatus tempi_practice_observe(struct TempiPractice *practice,
                                   struct TempiFrame *frame,
                                   struct TempiUnit *units,
                                   uint32_t capacity,
                                   uint32_t *unit_count);

/**
 * Gives a command on the current frame. As in the game, one that makes no sense has no effect.
 */
TempiStatus tempi_practice_send(struct TempiPractice *practice, const struct TempiCommand *command);

/**
 * Plays one frame.
 */
TempiStatus tempi_practice_advance(struct TempiPractice *practice);

/**
 * What was wrong with this thread's last call that failed, in UTF-8. Never null. The text lasts
 * until another call fails on this thread.
 */
const char *tempi_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TEMPI_H */
