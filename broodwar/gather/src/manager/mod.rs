//! One manager for a whole game.
//!
//! On each frame it takes in the [`layout`] and the workers, gives every worker a task ([`spread`],
//! [`gas`], [`far`]), [`lead`]s those that are on their way, and lets each [`site`]'s technique
//! command the rest. The bot's wishes are in [`settings`], and the answers to its questions in
//! [`status`], [`pick`] and [`forecast`].

mod crowd;
mod far;
mod forecast;
mod gas;
mod income;
mod layout;
mod lead;
mod member;
mod minerals;
mod outlook;
mod pick;
mod rates;
mod record;
mod route;
mod settings;
mod site;
mod snapshot;
mod spread;
mod status;
mod stuck;
mod unmask;
mod walks;

use std::fmt;

pub use self::forecast::{Forecast, IncomeRate, Purchase, Resources};
use self::layout::{Layout, by_id};
use self::member::{Member, Task};
pub use self::pick::{Builder, Candidate};
use self::record::Recorder;
pub use self::record::{
    BaseCounts, RecordedFrame, RecordedWorker, Recording, RecordingError, RecordingStatus, Replay,
};
use self::settings::Settings;
pub use self::settings::{GasWorkers, ManagerError, PatchUse};
use self::site::Site;
pub use self::snapshot::Snapshot;
pub use self::status::{BaseStatus, Job, RefineryStatus, WorkerStatus};
use crate::roster::Roster;
use crate::{Budget, Command, GasWorker, Latency, Map, Statistics, Technique, UnitId, Worker};

/// Frames from one transfer between bases to the next.
const SPREAD_EVERY: u32 = 8;
/// A base that is closed keeps what its technique has learnt for this long, about a minute.
const KEEP_CLOSED: u32 = 1440;

/// Runs all of a player's workers, at all bases, for one match.
///
/// ```
/// use tempi_gather::*;
///
/// let map = Map::new(64, 64, &vec![true; 256 * 256], &vec![0; 64 * 64])?;
/// let mut manager = Manager::new(Technique::Lock, &map);
///
/// // On every frame, fill in what the game shows, and send what comes back.
/// let mut game = Snapshot::default();
/// game.depots.push(Depot::new(UnitId(0), Point::new(640, 656), Race::Terran));
/// game.patches.push(Patch::new(UnitId(1), Point::new(448, 656), 1500));
/// game.workers.push(Worker::new(UnitId(2), Point::new(592, 712)));
/// assert_eq!(manager.step(&game), [Command::new(UnitId(2), Action::Gather(UnitId(1)))]);
///
/// assert_eq!(manager.cheapest_worker(Point::new(900, 900)), Some(UnitId(2)));
/// assert_eq!(manager.bases()[0].workers_wanted, 2);
/// assert!(manager.frame_when(50).is_some_and(|frame| frame < 1200));
/// # Ok::<(), MapError>(())
/// ```
///
/// It runs one [`Gatherer`](crate::Gatherer) at each depot. It remembers patches that are out of
/// sight, leads workers from base to base, and undoes BWAPI's latency compensation. It gathers gas
/// once it is told [how many workers](Self::set_gas_workers) to use.
pub struct Manager {
    technique: Technique,
    settings: Settings,
    /// The last frame played.
    frame: Option<u32>,
    latency: Latency,
    bank: Resources,
    layout: Layout,
    /// Each in order of id.
    sites: Vec<Site>,
    members: Roster<Member>,
    commands: Vec<Command>,
    commands_given: u64,
    commands_dropped: u64,
    commands_refused: u64,
    /// The counts of bases that are lost.
    past: Statistics,
    recorder: Recorder,
}

impl Manager {
    /// A manager for a new match, with the default [`Budget`].
    pub fn new(technique: Technique, map: &Map) -> Self {
        Self {
            technique,
            settings: Settings::default(),
            frame: None,
            latency: Latency::default(),
            bank: Resources::default(),
            layout: Layout::new(map),
            sites: Vec::new(),
            members: Roster::default(),
            commands: Vec::new(),
            commands_given: 0,
            commands_dropped: 0,
            commands_refused: 0,
            past: Statistics::default(),
            recorder: Recorder::default(),
        }
    }

    /// The commands to send on the frame of `game`. Call it on every frame from frame 0, the only
    /// one on which BWAPI shows all patches.
    ///
    /// A frame that is no later than the last, as in a paused game, gives no commands. Units that
    /// are off the map are passed over.
    pub fn step(&mut self, game: &Snapshot) -> &[Command] {
        self.commands.clear();
        if self.frame >= Some(game.frame) {
            return &self.commands;
        }
        self.recorder.snapshot(game);
        self.frame = Some(game.frame);
        self.bank = Resources::new(game.minerals, game.gas);
        self.latency.observe(game.frame, game.latency);
        let area = self.layout.terrain().area();
        let workers =
            by_id(&game.workers, |worker| area.contains(worker.position).then_some(worker.id));
        let has_changed = self.layout.observe(game, &workers, &self.settings.patches);
        self.update_sites(has_changed);
        self.update_members(workers, game);
        self.start_walks();
        self.find_stuck_workers(has_changed);
        self.assign_bases();
        self.staff_refineries();
        self.staff_far_patches();
        if self.settings.spreads && game.frame.is_multiple_of(SPREAD_EVERY) {
            self.spread();
        }
        self.lead_travellers();
        self.run_techniques(game);
        self.commands_given += self.commands.len() as u64;
        self.record_outcome();
        &self.commands
    }

    fn update_sites(&mut self, has_changed: bool) {
        let depots = self.layout.depots();
        if has_changed {
            for lost in self.sites.extract_if(.., |site| !depots.contains(&site.seen.depot)) {
                self.past += lost.statistics();
                let crew = self.members.iter_mut().filter(|member| member.base == Some(lost.id()));
                crew.for_each(|member| member.assign(Task::Minerals, None));
            }
            for depot in depots {
                if let Err(place) = self.sites.binary_search_by_key(&depot.id, Site::id) {
                    self.sites.insert(place, Site::new(*depot, self.layout.terrain()));
                }
            }
        }
        let now = self.frame();
        for site in &mut self.sites {
            let is_closed = self.settings.closed.contains(&site.id());
            site.closed_since = is_closed.then(|| site.closed_since.unwrap_or(now));
            site.survey(&self.layout, has_changed, self.technique);
        }
    }

    fn update_members(&mut self, workers: Vec<Worker>, game: &Snapshot) {
        self.members.update(workers.iter(), |&worker| Member::new(worker, game.frame));
        for (member, mut worker) in self.members.iter_mut().zip(workers) {
            if game.latency_compensation {
                worker.order = unmask::true_order(member, &worker, game.frame, &self.layout);
            }
            if member.worker.has_cargo()
                && !worker.has_cargo()
                && let Some(site) = self.sites.iter_mut().find(|site| member.has_arrived_at(site))
                && let Some(last) = member.delivered.replace(game.frame)
            {
                let frames = game.frame - last;
                site.record_trip(member.task, frames);
                member.trip = Some(member.trip.unwrap_or(frames as f32).midpoint(frames as f32));
            }
            self.commands_dropped += member.observe(worker, game.frame) as u64;
        }
    }

    fn run_techniques(&mut self, game: &Snapshot) {
        let is_at_work = |member: &&Member| member.base.is_some() && member.has_arrived();
        let at_work = self.members.iter().filter(is_at_work).count();
        let landing = self.landing();
        for site in &mut self.sites {
            site.observe(game);
            for member in self.members.iter() {
                match member.task {
                    _ if !member.has_arrived_at(site) => site.note_other(member.worker),
                    Task::Gas(id) => site.seen.gas_workers.push(GasWorker::new(member.worker, id)),
                    _ => site.seen.workers.push(member.worker),
                }
            }
            let crew = (site.seen.workers.len() + site.seen.gas_workers.len()) as u64;
            let is_long_closed = site.closed_since.is_some_and(|at| game.frame - at > KEEP_CLOSED);
            if crew == 0 && (site.seen.patches.is_empty() || is_long_closed) {
                site.drop_technique();
            } else if crew > 0 {
                site.start_technique(self.technique, self.layout.terrain());
            }
            let share = |all: u32| (u64::from(all) * crew).div_ceil(at_work.max(1) as u64) as u32;
            let mut budget = self.settings.budget;
            budget.work_per_frame = share(budget.work_per_frame);
            budget.commands_per_frame = share(budget.commands_per_frame);
            for command in site.step(budget) {
                if let Ok(index) = self.members.binary_search_by_key(&command.worker, Member::id)
                    && let member = &mut self.members[index]
                    && !member.worker.is_inside()
                    && let Some(action) = member.within_sight(command.action, &self.layout.minerals)
                {
                    self.commands.push(member.send(action, landing));
                }
            }
        }
    }

    /// The limits for all bases together.
    pub fn budget(&self) -> Budget {
        self.settings.budget
    }

    /// The technique in use.
    pub fn technique(&self) -> Technique {
        self.technique
    }

    /// What it has done so far, at all bases.
    pub fn statistics(&self) -> Statistics {
        let mut total = self.past;
        self.sites.iter().for_each(|site| total += site.statistics());
        Statistics { commands: self.commands_given, ..total }
    }

    /// The commands that were not seen to have any effect. Each was given again if it still mattered.
    pub fn commands_dropped(&self) -> u64 {
        self.commands_dropped
    }

    /// The commands that the bot reported as [refused](Self::command_refused).
    pub fn commands_refused(&self) -> u64 {
        self.commands_refused
    }

    /// The frames from one sending of commands to the next, as worked out from the latency that the
    /// snapshots report. It is 1 where commands leave on every frame.
    pub fn turn_size(&self) -> u32 {
        self.latency.turn_size()
    }

    fn frame(&self) -> u32 {
        self.frame.unwrap_or(0)
    }

    /// The frame on which a command lands if it is given now.
    fn landing(&self) -> u32 {
        self.latency.landing(self.frame())
    }

    fn site(&self, depot: UnitId) -> Option<&Site> {
        self.sites.iter().find(|site| site.id() == depot)
    }

    fn member_index(&self, worker: UnitId) -> Option<usize> {
        self.members.binary_search_by_key(&worker, Member::id).ok()
    }

    /// The miners of `site`, with those on their way there.
    fn miners<'a>(&'a self, site: &'a Site) -> impl Iterator<Item = &'a Member> {
        self.members.iter().filter(|member| member.mines_for(site))
    }

    /// The workers that have `task`, and are able to do it.
    fn crew(&self, task: Task) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.task == task && !member.watch.is_stuck())
    }
}

impl fmt::Debug for Manager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manager").field("technique", &self.technique).finish_non_exhaustive()
    }
}
