/* Tempi: a worker manager for Brood War bots. Link with the library tempi_mining.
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
 * Lists. A function that fills an array takes its `capacity`, fills in as many entries as fit, and
 * gives the `count` of them all. Set the `size` of the first entry. An array with no entries, or
 * no room for any, may be null.
 *
 * Wishes. What you tell the manager about a unit may come before any frame has listed that unit.
 * An id that is negative, or known as that of another kind of unit, is refused.
 *
 * Threads. Any thread may use a manager or a practice game, but only one at a time.
 *
 * Generated from the library's source. To write it again:
 * TEMPI_REGENERATE=1 cargo test -p tempi-ffi header
 */

#ifndef TEMPI_H
#define TEMPI_H

#include <stdint.h>

#ifdef _WIN32
#define TEMPI_CALL __cdecl
#else
#define TEMPI_CALL
#endif

#pragma pack(push, 8)

/**
 * The most purchases in one list.
 */
#define TEMPI_MAX_PURCHASES 256

/**
 * The manager was not asked to record.
 */
#define TEMPI_RECORDING_OFF 0

/**
 * It is recording.
 */
#define TEMPI_RECORDING_ON 1

/**
 * The recording was stopped, and all of it is written.
 */
#define TEMPI_RECORDING_FINISHED 2

/**
 * The recording has stopped at its limit of 64 MB.
 */
#define TEMPI_RECORDING_FULL 3

/**
 * The recording has stopped because a write failed. The manager plays on.
 */
#define TEMPI_RECORDING_FAILED 4

/**
 * In place of a number of gas workers: each that adds at least 30% of what the first brings. That
 * makes three at most geysers, and four at badly placed ones.
 */
#define TEMPI_AS_MANY_AS_PAY -2

/**
 * Mine the patch if it belongs to a base, or as a far-off patch. This is the default.
 */
#define TEMPI_PATCH_MINE 0

/**
 * Send no worker to the patch.
 */
#define TEMPI_PATCH_AVOID 1

/**
 * Send one worker to mine the patch until it is gone. If that worker is lost, another goes.
 */
#define TEMPI_PATCH_CLEAR 2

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
 * An SCV, Probe or Drone that the manager may command. List a worker to hand it over, and leave it
 * out to take it back. Keep it listed while it is inside a refinery.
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
 * A finished Refinery, Assimilator or Extractor of yours.
 */
#define TEMPI_REFINERY 5

/**
 * A worker of yours that the manager must not command. It has a worker's fields.
 */
#define TEMPI_OTHER_WORKER 6

/**
 * An egg, whoever owns it. It has an obstacle's fields. Larvae are not listed at all.
 */
#define TEMPI_EGG 7

/**
 * What a worker carries: nothing.
 */
#define TEMPI_CARRYING_NOTHING 0

/**
 * `isCarryingMinerals`.
 */
#define TEMPI_CARRYING_MINERALS 1

/**
 * `isCarryingGas`.
 */
#define TEMPI_CARRYING_GAS 2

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
 * There is no work within the worker's reach. Later releases may add jobs.
 */
#define TEMPI_JOB_IDLE 0

/**
 * It mines at a base.
 */
#define TEMPI_JOB_MINERALS 1

/**
 * It gathers gas.
 */
#define TEMPI_JOB_GAS 2

/**
 * It mines a patch that is far from every depot.
 */
#define TEMPI_JOB_FAR_MINING 3

/**
 * It mines a blocking patch away.
 */
#define TEMPI_JOB_CLEARING 4

/**
 * It is on a walk, or waits at its end.
 */
#define TEMPI_JOB_WALKING 5

/**
 * Runs all of a player's workers, at all bases, for one match.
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
 * Something that you mean to buy, and what that does to your workers. Leave at 0 what does not apply.
 *
 * In a list of purchases, the first has the first claim on the money. Each is paid as soon as it can
 * be without delaying any that is listed before it. List a worker that is in training first, with no
 * price and the frames that it has left.
 */
typedef struct TempiPurchase {
  /**
   * `sizeof(TempiPurchase)`.
   */
  uint32_t size;
  /**
   * Its price in minerals.
   */
  int32_t minerals;
  /**
   * Its price in gas.
   */
  int32_t gas;
  /**
   * It is not paid before this frame.
   */
  int32_t earliest;
  /**
   * 1 if it also waits until the purchase listed just before it is paid, as in a build order.
   */
  int32_t after_previous;
  /**
   * Frames from its payment until it is finished.
   */
  int32_t duration;
  /**
   * 1 if it keeps a building busy.
   */
  int32_t has_producer;
  /**
   * The id of that building, which makes nothing else meanwhile. New workers start there.
   */
  int32_t producer;
  /**
   * The workers that it adds once it is finished. If negative, those that it uses up when it is
   * paid: -1 for a Zerg building.
   */
  int32_t workers;
  /**
   * Frames from its payment for which one worker does not mine, as an SCV that builds it.
   */
  int32_t builder_away;
  /**
   * For a refinery, the workers that go from minerals to gas once it is finished.
   */
  int32_t gas_workers;
} TempiPurchase;

/**
 * The bank on some frame.
 */
typedef struct TempiForecast {
  /**
   * `sizeof(TempiForecast)`.
   */
  uint32_t size;
  /**
   * The minerals that are left after all that is paid by then.
   */
  int32_t minerals;
  /**
   * The gas that is left.
   */
  int32_t gas;
  /**
   * The minerals that are delivered from now to then.
   */
  int32_t mineral_income;
  /**
   * The gas that is delivered from now to then.
   */
  int32_t gas_income;
} TempiForecast;

/**
 * A building that needs a builder.
 */
typedef struct TempiBuilding {
  /**
   * `sizeof(TempiBuilding)`.
   */
  uint32_t size;
  /**
   * Its centre, in pixels.
   */
  int32_t x;
  /**
   * See `x`.
   */
  int32_t y;
  /**
   * Its price in minerals.
   */
  int32_t minerals;
  /**
   * Its price in gas.
   */
  int32_t gas;
} TempiBuilding;

/**
 * A worker that can be on a spot just as the money is there. Every field is `TEMPI_NONE` if the money
 * never comes, or no worker can walk there.
 */
typedef struct TempiBuilder {
  /**
   * `sizeof(TempiBuilder)`.
   */
  uint32_t size;
  /**
   * Who is to go, as things stand. Until it is time, the choice may change from frame to frame.
   */
  int32_t worker;
  /**
   * The frame on which to give it the move command. It is the present frame once it is time.
   */
  int32_t leaves;
  /**
   * The frame on which it gets there.
   */
  int32_t arrives;
  /**
   * The frame on which the money is there, without that worker's mining.
   */
  int32_t affordable;
} TempiBuilder;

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
   * `TEMPI_WORKER`, `TEMPI_DEPOT`, `TEMPI_PATCH`, `TEMPI_OBSTACLE`, `TEMPI_REFINERY`,
   * `TEMPI_OTHER_WORKER` or `TEMPI_EGG`.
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
   * Depot and refinery: `TEMPI_ZERG`, `TEMPI_TERRAN` or `TEMPI_PROTOSS`.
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
   * Worker: `TEMPI_CARRYING_NOTHING`, `TEMPI_CARRYING_MINERALS` or `TEMPI_CARRYING_GAS`.
   */
  int32_t carrying;
  /**
   * Patch and refinery: `getResources`.
   */
  int32_t resources;
  /**
   * Patch and refinery: `isBeingGathered`, as 0 or 1.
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
 * How one worker stands.
 */
typedef struct TempiWorkerStatus {
  /**
   * `sizeof(TempiWorkerStatus)`.
   */
  uint32_t size;
  /**
   * The worker's id.
   */
  int32_t worker;
  /**
   * One of the `TEMPI_JOB_` numbers, or `TEMPI_NONE` if the manager does not have the worker.
   */
  int32_t job;
  /**
   * The depot of the base that it works at or is walking to, or `TEMPI_NONE`.
   */
  int32_t base;
  /**
   * The patch or refinery that it is meant to go to next, or `TEMPI_NONE`.
   */
  int32_t target;
  /**
   * 1 if it has reached the place of its job.
   */
  int32_t has_arrived;
  /**
   * 1 if it is pinned to a base.
   */
  int32_t is_pinned;
  /**
   * 1 if it cannot get to its work, as when it is walled in. It goes back to work by itself once
   * the way is free.
   */
  int32_t is_stuck;
} TempiWorkerStatus;

/**
 * How one base stands.
 */
typedef struct TempiBaseStatus {
  /**
   * `sizeof(TempiBaseStatus)`.
   */
  uint32_t size;
  /**
   * The id of the depot, which names the base.
   */
  int32_t depot;
  /**
   * Its patches that are not mined out.
   */
  int32_t patches;
  /**
   * The minerals in them, as last seen.
   */
  int32_t minerals_left;
  /**
   * Its miners, with those on their way to it.
   */
  int32_t workers;
  /**
   * How many more miners it can use. Negative if it has too many.
   */
  int32_t workers_wanted;
  /**
   * The workers at its refineries, with those on their way there.
   */
  int32_t gas_workers;
  /**
   * 1 if it is closed.
   */
  int32_t is_closed;
} TempiBaseStatus;

/**
 * How one refinery stands.
 */
typedef struct TempiRefineryStatus {
  /**
   * `sizeof(TempiRefineryStatus)`.
   */
  uint32_t size;
  /**
   * The refinery's id.
   */
  int32_t refinery;
  /**
   * The depot that takes its gas, or `TEMPI_NONE` if none is near enough.
   */
  int32_t base;
  /**
   * The gas left in it. At 0 it goes on giving 2 gas a trip.
   */
  int32_t gas_left;
  /**
   * Its workers, with those on their way to it.
   */
  int32_t workers;
  /**
   * The workers that it is to have.
   */
  int32_t quota;
} TempiRefineryStatus;

/**
 * A patch that the manager knows of, in sight or not.
 */
typedef struct TempiPatch {
  /**
   * `sizeof(TempiPatch)`.
   */
  uint32_t size;
  /**
   * Its id.
   */
  int32_t patch;
  /**
   * Its centre, in pixels.
   */
  int32_t x;
  /**
   * See `x`.
   */
  int32_t y;
} TempiPatch;

/**
 * A worker for a job.
 */
typedef struct TempiCandidate {
  /**
   * `sizeof(TempiCandidate)`.
   */
  uint32_t size;
  /**
   * Its id, or `TEMPI_NONE` if no worker can walk there.
   */
  int32_t worker;
  /**
   * Frames from a move command given now until it is there, the latency included.
   */
  int32_t travel_frames;
} TempiCandidate;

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

/**
 * A file cannot be made, or one of another kind is in its place.
 */
#define TEMPI_ERROR_FILE 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The bank on `frame`, if you buy `purchases` and nothing else.
 */
TempiStatus TEMPI_CALL tempi_manager_forecast(struct TempiManager *manager,
                                              const struct TempiPurchase *purchases,
                                              uint32_t purchase_count,
                                              int32_t frame,
                                              struct TempiForecast *forecast);

/**
 * The frame on which each of `purchases` is paid, or `TEMPI_NONE` for one that never is. `frames` has
 * room for as many numbers as there are purchases.
 */
TempiStatus TEMPI_CALL tempi_manager_schedule(struct TempiManager *manager,
                                              const struct TempiPurchase *purchases,
                                              uint32_t purchase_count,
                                              int32_t *frames);

/**
 * The minerals and the gas that the present workers bring in one frame, on average.
 */
TempiStatus TEMPI_CALL tempi_manager_income_rate(struct TempiManager *manager, double *minerals, double *gas);

/**
 * Who is to leave for `building`, and on which frame, to be there just as it can be paid for.
 * `purchases` have the first claim on the money, and the workers in `excluded` are passed over.
 *
 * Ask on every frame. Once `leaves` is the present frame, release the worker and move it there.
 */
TempiStatus TEMPI_CALL tempi_manager_plan_builder(struct TempiManager *manager,
                                                  const struct TempiBuilding *building,
                                                  const struct TempiPurchase *purchases,
                                                  uint32_t purchase_count,
                                                  const int32_t *excluded,
                                                  uint32_t excluded_count,
                                                  struct TempiBuilder *builder);

/**
 * The library's version, such as "0.1.0".
 */
const char *TEMPI_CALL tempi_version(void);

/**
 * The name of a technique, counting from 0, or null past the last. "tempi" mines the most.
 */
const char *TEMPI_CALL tempi_technique_name(uint32_t index);

/**
 * Makes a manager for a map of `width` by `height` tiles. This takes some tens of milliseconds.
 *
 * Both arrays run row by row. `walkable` has `isWalkable`, as 0 or 1, for each of the
 * 4 `width` x 4 `height` walk cells. `ground_height` has `getGroundHeight` for each tile.
 * On failure `*manager` is null.
 */
TempiStatus TEMPI_CALL tempi_manager_new(const char *technique,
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
void TEMPI_CALL tempi_manager_free(struct TempiManager *manager);

/**
 * Shows the manager one frame, and counts the commands that it gives. Call it on every frame from
 * frame 0, the only one on which BWAPI shows all patches.
 *
 * The units may be in any order; `units` may be null if there are none. The same frame again, as
 * in a paused game, gives no commands. An earlier frame is refused.
 */
TempiStatus TEMPI_CALL tempi_manager_step(struct TempiManager *manager,
                                          const struct TempiFrame *frame,
                                          const struct TempiUnit *units,
                                          uint32_t unit_count,
                                          uint32_t *command_count);

/**
 * Shows the manager your `gas`, which it takes for the bank of every later step. Only forecasts
 * need it. Less than 0, which latency compensation can show, counts as 0.
 */
TempiStatus TEMPI_CALL tempi_manager_show_gas(struct TempiManager *manager, int32_t gas);

/**
 * One of the last step's commands, counting from 0. Send them in this order.
 */
TempiStatus TEMPI_CALL tempi_manager_command(struct TempiManager *manager,
                                             uint32_t index,
                                             struct TempiCommand *command);

/**
 * Reports that BWAPI refused one of the last step's commands. The manager then gives it again at
 * once if it still matters, and does not wait for it to land.
 */
TempiStatus TEMPI_CALL tempi_manager_command_refused(struct TempiManager *manager, uint32_t index);

/**
 * The commands that have been reported as refused so far.
 */
TempiStatus TEMPI_CALL tempi_manager_commands_refused(struct TempiManager *manager, uint32_t *count);

/**
 * The frames from one sending of commands to the next, as worked out from how `latency` changes.
 * It is 1 where commands leave on every frame.
 */
TempiStatus TEMPI_CALL tempi_manager_turn_size(struct TempiManager *manager, uint32_t *frames);

/**
 * The id of the worker that costs the least mining to send to the pixel `x`, `y`, or `TEMPI_NONE`
 * if none can walk there. To take it, release it and leave it out of later frames.
 */
TempiStatus TEMPI_CALL tempi_manager_cheapest_worker(struct TempiManager *manager,
                                                     int32_t x,
                                                     int32_t y,
                                                     int32_t *worker);

/**
 * Forgets a worker at once, so that this frame's answers no longer count it. It is handed over
 * anew by the next frame that lists it. A worker that the manager does not have is no error.
 */
TempiStatus TEMPI_CALL tempi_manager_release(struct TempiManager *manager, int32_t worker);

/**
 * How the base of the depot with the id `depot` stands. It is all 0 unless the last frame listed
 * that depot.
 */
TempiStatus TEMPI_CALL tempi_manager_base(struct TempiManager *manager, int32_t depot, struct TempiBase *base);

/**
 * The first frame on which the bank will hold `minerals`, or `TEMPI_NONE` if it never will,
 * supposing that nothing is spent and the workers stay the same.
 */
TempiStatus TEMPI_CALL tempi_manager_frame_when(struct TempiManager *manager,
                                                int32_t minerals,
                                                int32_t *frame);

/**
 * The bank on `frame`, supposing that nothing is spent and the workers stay the same.
 */
TempiStatus TEMPI_CALL tempi_manager_bank_at(struct TempiManager *manager, int32_t frame, int32_t *minerals);

/**
 * With 1, the default, workers are sent to other bases where that pays. With 0 each works at the
 * base nearest to where it was handed over, for as long as that base lasts.
 */
TempiStatus TEMPI_CALL tempi_manager_set_spreading(struct TempiManager *manager, int32_t spreads);

/**
 * Limits the technique `tempi`, over all bases: its thinking in one frame, counted in simulated
 * frames of one worker, and its commands in one frame. `TEMPI_NONE` leaves a limit as it is.
 */
TempiStatus TEMPI_CALL tempi_manager_set_budget(struct TempiManager *manager,
                                                int32_t work_per_frame,
                                                int32_t commands_per_frame);

/**
 * What the manager has done so far.
 */
TempiStatus TEMPI_CALL tempi_manager_statistics(struct TempiManager *manager,
                                                struct TempiStatistics *statistics);

/**
 * Starts a practice game with idle workers and an empty bank. `base` is a bundled base's name, such
 * as "python_start1", or the path of a map file in UTF-8. On failure `*practice` is null.
 */
TempiStatus TEMPI_CALL tempi_practice_new(const char *base,
                                          const struct TempiPracticeSetup *setup,
                                          struct TempiPractice **practice);

/**
 * As `tempi_practice_new`, with a finished refinery on the base's first geyser.
 */
TempiStatus TEMPI_CALL tempi_practice_new_with_refinery(const char *base,
                                                        const struct TempiPracticeSetup *setup,
                                                        struct TempiPractice **practice);

/**
 * Frees a practice game. Null is allowed.
 */
void TEMPI_CALL tempi_practice_free(struct TempiPractice *practice);

/**
 * The game's map, as `tempi_manager_new` takes it. The arrays last as long as the game.
 */
TempiStatus TEMPI_CALL tempi_practice_map(struct TempiPractice *practice,
                                          uint32_t *width,
                                          uint32_t *height,
                                          const uint8_t **walkable,
                                          const uint8_t **ground_height);

/**
 * The current frame, as `tempi_manager_step` takes it. `units` has room for `capacity` of them,
 * and the first has its `size` set. Too little room is an error.
 */
TempiStatus TEMPI_CALL tempi_practice_observe(struct TempiPractice *practice,
                                              struct TempiFrame *frame,
                                              struct TempiUnit *units,
                                              uint32_t capacity,
                                              uint32_t *unit_count);

/**
 * The gas in the bank on the current frame.
 */
TempiStatus TEMPI_CALL tempi_practice_gas(struct TempiPractice *practice, int32_t *gas);

/**
 * Gives a command on the current frame. As in the game, one that makes no sense has no effect.
 */
TempiStatus TEMPI_CALL tempi_practice_send(struct TempiPractice *practice, const struct TempiCommand *command);

/**
 * Plays one frame.
 */
TempiStatus TEMPI_CALL tempi_practice_advance(struct TempiPractice *practice);

/**
 * Records all that the manager sees, is told and sends to the file at `path`, in UTF-8, for
 * `tempi broodwar review`. Call it before the first step. It replaces an older recording, but no
 * other kind of file. The file is written once every 24 frames, and when the manager is freed.
 */
TempiStatus TEMPI_CALL tempi_manager_record(struct TempiManager *manager, const char *path);

/**
 * Ends the recording, if there is one, and writes the rest of it.
 */
TempiStatus TEMPI_CALL tempi_manager_stop_recording(struct TempiManager *manager);

/**
 * Gives one of the `TEMPI_RECORDING_` numbers.
 */
TempiStatus TEMPI_CALL tempi_manager_recording_status(struct TempiManager *manager, int32_t *status);

/**
 * Sets the workers for each refinery that has no number of its own: from 0, the default, to 200, or
 * `TEMPI_AS_MANY_AS_PAY`. Once its geyser is depleted, such a refinery keeps only the workers that
 * no patch has a use for.
 */
TempiStatus TEMPI_CALL tempi_manager_set_gas_workers(struct TempiManager *manager, int32_t workers);

/**
 * Gives one refinery a number of its own, or with `TEMPI_NONE` takes that back. An exact number
 * holds even when the geyser is depleted.
 */
TempiStatus TEMPI_CALL tempi_manager_set_refinery_workers(struct TempiManager *manager,
                                                          int32_t refinery,
                                                          int32_t workers);

/**
 * With 1, workers mine the nearest patches that belong to no base while every open base is mined
 * out. With 0, the default, they do not.
 */
TempiStatus TEMPI_CALL tempi_manager_set_far_mining(struct TempiManager *manager, int32_t mines_far);

/**
 * Closes a base, as when it is under attack. Its workers leave at once for other bases, and none is
 * sent to it. If no other base has work for them they are listed as idle and get no commands.
 */
TempiStatus TEMPI_CALL tempi_manager_close_base(struct TempiManager *manager, int32_t depot);

/**
 * Opens a base again. Workers return as far as that pays or, if they do not spread, all that left.
 */
TempiStatus TEMPI_CALL tempi_manager_reopen_base(struct TempiManager *manager, int32_t depot);

/**
 * Keeps a worker at the base of `depot`, or with `TEMPI_NONE` frees it. While that base is closed,
 * mined out or not there, the worker is like any other.
 */
TempiStatus TEMPI_CALL tempi_manager_pin(struct TempiManager *manager, int32_t worker, int32_t depot);

/**
 * Says what is to be done with a patch: `TEMPI_PATCH_MINE`, `TEMPI_PATCH_AVOID` or
 * `TEMPI_PATCH_CLEAR`.
 */
TempiStatus TEMPI_CALL tempi_manager_set_patch_use(struct TempiManager *manager, int32_t patch, int32_t usage);

/**
 * Walks a worker to the pixel `x`, `y` through any crowd, by a click on the patch in sight whose way
 * passes nearest to it. From there, or if no patch lies that way, it walks as usual. The next frame
 * must list the worker. It then waits there until it is taken back, or its walk is ended.
 */
TempiStatus TEMPI_CALL tempi_manager_walk(struct TempiManager *manager,
                                          int32_t worker,
                                          int32_t x,
                                          int32_t y);

/**
 * Sends a worker that is on a walk, or at its end, back to work. For any other this does nothing.
 */
TempiStatus TEMPI_CALL tempi_manager_end_walk(struct TempiManager *manager, int32_t worker);

/**
 * What was wrong with this thread's last call that failed, in UTF-8. Never null. The text lasts
 * until another call fails on this thread.
 */
const char *TEMPI_CALL tempi_last_error(void);

/**
 * Lists every worker that the manager has, in order of id.
 */
TempiStatus TEMPI_CALL tempi_manager_workers(struct TempiManager *manager,
                                             struct TempiWorkerStatus *workers,
                                             uint32_t capacity,
                                             uint32_t *count);

/**
 * How the worker with the id `worker` stands.
 */
TempiStatus TEMPI_CALL tempi_manager_worker(struct TempiManager *manager,
                                            int32_t worker,
                                            struct TempiWorkerStatus *status);

/**
 * Lists the base of every depot of the last frame, in order of id.
 */
TempiStatus TEMPI_CALL tempi_manager_bases(struct TempiManager *manager,
                                           struct TempiBaseStatus *bases,
                                           uint32_t capacity,
                                           uint32_t *count);

/**
 * Lists every refinery of the last frame, in order of id.
 */
TempiStatus TEMPI_CALL tempi_manager_refineries(struct TempiManager *manager,
                                                struct TempiRefineryStatus *refineries,
                                                uint32_t capacity,
                                                uint32_t *count);

/**
 * Lists the patches that held at most one load when they were first seen, and are not known to be
 * gone. Map makers use them as walls. They are mined only under `TEMPI_PATCH_CLEAR`.
 */
TempiStatus TEMPI_CALL tempi_manager_blocking_patches(struct TempiManager *manager,
                                                      struct TempiPatch *patches,
                                                      uint32_t capacity,
                                                      uint32_t *count);

/**
 * The worker that costs the least mining to send to the pixel `x`, `y`, with its travel time round
 * all the buildings that are known. The workers whose ids are in `excluded` are passed over, as are
 * those that are stuck, inside a refinery, clearing a patch or on a walk.
 */
TempiStatus TEMPI_CALL tempi_manager_find_worker(struct TempiManager *manager,
                                                 int32_t x,
                                                 int32_t y,
                                                 const int32_t *excluded,
                                                 uint32_t excluded_count,
                                                 struct TempiCandidate *candidate);

/**
 * Frames from a move command given now until a worker that stands on one pixel is on another, or
 * `TEMPI_NONE` if it would not get there.
 */
TempiStatus TEMPI_CALL tempi_manager_travel_frames(struct TempiManager *manager,
                                                   int32_t from_x,
                                                   int32_t from_y,
                                                   int32_t to_x,
                                                   int32_t to_y,
                                                   int32_t *frames);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#pragma pack(pop)

#endif  /* TEMPI_H */
