// The shapes that the server sends. It decides every rule; these only carry its answers.

/**
 * @typedef {[number, number]} Coord
 * @typedef {{x: number, y: number}} Point
 * @typedef {string} Seat A colour, such as "blue".
 *
 * @typedef {object} Unit
 * @property {Coord} hex
 * @property {string} kind
 * @property {Seat} owner
 * @property {number} quantity
 * @property {"ready" | "second" | "done"} stage
 * @property {number} capture_left
 *
 * @typedef {object} Side
 * @property {Seat} seat
 * @property {string | null} out Why it plays no more.
 * @property {number | null} credits Hidden from others until the game ends.
 * @property {number} income
 * @property {number} bases
 * @property {number} units
 * @property {number} army What its units are worth.
 * @property {boolean} peace
 *
 * @typedef {{winner: Seat | null}} Ending
 *
 * @typedef {object} Patch What changed.
 * @property {number} round
 * @property {Seat} current
 * @property {Ending} [ending]
 * @property {Unit[]} [units]
 * @property {Coord[]} [gone]
 * @property {[Coord, Seat][]} [owners]
 * @property {Side[]} [sides]
 *
 * @typedef {{do: "move" | "capture", from: Coord, to: Coord}
 *   | {do: "attack", from: Coord, to: Coord, target: Coord}
 *   | {do: "repair", at: Coord}
 *   | {do: "build", at: Coord, unit: string}
 *   | {do: "end_turn"}} Action
 *
 * @typedef {object} Step One event of a game.
 * @property {Seat} seat
 * @property {string} says
 * @property {Action} [action]
 * @property {{dealt: number, taken: number, answered: boolean}} [battle]
 * @property {Coord[]} [path]
 * @property {Patch} patch
 *
 * @typedef {{first: number, start: Patch, steps: Step[]}} History
 *
 * @typedef {object} UnitFacts
 * @property {string} class
 * @property {number} cost
 * @property {number} mobility
 * @property {number} defence
 * @property {string} range
 * @property {Record<string, number>} attack By the class of the target.
 * @property {string[]} notes
 *
 * @typedef {Record<string, {cost: number, attack: number, defence: number}>} TerrainFacts
 *   By each class that can enter.
 *
 * @typedef {object} Facts
 * @property {string[]} classes
 * @property {Record<string, UnitFacts>} units
 * @property {Record<string, TerrainFacts>} terrains
 * @property {number} capture_turns
 * @property {string} capturing_class What every unit counts as while it captures.
 * @property {number} capturing_defence
 *
 * @typedef {{seat: Seat, name: string, faces_left: boolean, per_base: number}} Player
 *
 * @typedef {object} Scene
 * @property {[number, number, string, string | null][]} tiles Place, terrain, bridge direction.
 * @property {Player[]} players
 * @property {number | null} round_limit
 * @property {Facts} facts
 * @property {History | null} history The page of a finished game asks for it apart.
 *
 * @typedef {object} Loss What one side of a battle stands to lose.
 * @property {number} likely
 * @property {number} least
 * @property {number} most
 * @property {number} kill
 * @property {number[]} chances
 *
 * @typedef {object} Attack
 * @property {Coord} to
 * @property {Coord} target
 * @property {Loss} dealt
 * @property {Loss | null} taken
 * @property {number} gang_up
 *
 * @typedef {{to: Coord, path: Coord[], moves: Action[], capture: boolean, threatened: boolean}} Stop
 *
 * @typedef {object} Options What can be done from one hex.
 * @property {boolean} mine Whether the viewer can give it an order now.
 * @property {Stop[]} stops The unit's own hex comes first.
 * @property {Attack[]} attacks The most promising come first.
 * @property {Coord[]} reach If it is not `mine`, where it could go in its next turn.
 * @property {Coord[]} range Every hex that it could fire on.
 * @property {number} repair
 * @property {{unit: string, refusal: string | null}[]} builds
 *
 * @typedef {{turns: Coord[][], barred: boolean, moves: Action[]}} Route
 *
 * @typedef {object} Highlights
 * @property {Coord[]} ready The viewer's units that can still act.
 * @property {Coord[]} factories The viewer's buildings that can build now.
 * @property {Coord[]} threat
 *
 * @typedef {{add: Action[]} | {confirm: Action[]} | "take_back" | "dismiss"} Edit A change to the draft.
 * @typedef {{id: number, seat: Seat, name: string, text: string}} ChatLine
 *
 * @typedef {object} News
 * @property {string} stamp Changes whenever anything here does.
 * @property {string} seating Changes when a seat is taken or the game begins.
 * @property {"lobby" | "running" | "finished"} phase
 * @property {Seat | null} me
 * @property {Seat | null} turn
 * @property {number} pace
 * @property {number | null} seconds_left
 * @property {ChatLine[]} chat
 * @property {number} chat_lines How many have been written.
 * @property {number[]} removed_chat
 * @property {number} first The number of the first step.
 * @property {Step[]} steps
 * @property {number} version Grows with every change to the steps or the draft.
 * @property {number} basis Grows when the board that the viewer gives orders on changes.
 * @property {Step[]} draft The viewer's orders that can still be taken back.
 * @property {{action: Action, why: string}[]} dropped Those that no longer held.
 * @property {Highlights} highlights
 * @property {string | null} outcome Why the game ended.
 * @property {number | null} rating_change
 * @property {boolean} can_cancel
 * @property {object} [attempt] In a lesson: all that has happened, which the server does not keep.
 *
 * @typedef {object} Progress What the news of a lesson holds besides.
 * @property {number | null} tip Its index. Null if all that is left is to end the turn.
 * @property {"solved" | "failed" | null} verdict
 * @property {string | null} comment What to say about the verdict.
 *
 * @typedef {object} Line One way to play a turn. Damage is in credits' worth of units.
 * @property {History} history
 * @property {number} by_choices The chance to win that it left, without the luck of its battles.
 * @property {number} dealt
 * @property {number} taken
 * @property {number} exposed What the others' answer gains.
 * @property {number} captures
 * @property {number} spent
 *
 * @typedef {object} ReviewedTurn
 * @property {number} round
 * @property {number} after How many of the game's steps came before it.
 * @property {Line} played
 * @property {number | null} as_rolled The chance that it left with its dice, if it rolled any.
 * @property {Line} bots
 * @property {{reasons: string[]}[]} reasons For each of the bot's orders.
 *
 * @typedef {{chances: [number, number][], battles: number, luck: number}} Overview
 * @typedef {{progress: number, overview: Overview, turns: ReviewedTurn[] | null}} Report
 *
 * @typedef {object} Attention What waits for the viewer in all of their games.
 * @property {{game: number, name: string, invitation: boolean, since: number, pace: number,
 *   seconds_left: number | null}[]} waiting
 * @property {{game: number, lines: number}[]} unread
 */

export {};
